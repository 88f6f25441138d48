package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestDemo(t *testing.T) {
	u := newUser(t)
	script, _ := filepath.Abs("../../recipes/demo.sh")
	got := u.finish(u.command("sh", script), "")
	if got.status != 0 {
		t.Fatalf("it exited with %d", got.status)
	}
	u.has(got.stdout, "+ status: Thank you, Ada. Sencha will go to Portugal, gift wrapped.", "PASS")
}

func TestExamples(t *testing.T) {
	type example struct{ vars, want, not string }
	examples := map[string]example{
		"cheapest-flights": {"city=Porto code=OPO", "HT 422|HT 205|HT 101", "HT 318|HT 540"},
		"download-report":  {"password=harbour-demo month=October", "Assam|120|Sencha|85", "harbour-demo"},
		"orders-to-csv":    {"", "1001|1011|1025", ""},
		"add-customer":     {"name=O'Neil$(id) email=o@example.com country=Spain", "Added O'Neil$(id), of Spain.", ""},
		"watch-ship":       {"", "In port", ""},
		"ask-manual":       {"site=SITE", "75 degrees", ""},
		"cheapest-teas":    {"", "In your basket: Rooibos, Assam.", ""},
	}
	folder, _ := filepath.Abs("../../recipes")
	files, _ := filepath.Glob(folder + "/*.yaml")
	if len(files) != len(examples) {
		t.Errorf("not all of %v are run", files)
	}
	each(t, examples, func(u *user, c example) {
		u.site.Mux.Handle("/manual/", http.FileServer(http.Dir(folder)))
		var vars []string
		for pair := range strings.FieldsSeq(c.vars) {
			vars = append(vars, "--var", strings.Replace(pair, "SITE", u.site.URL, 1))
		}
		name := filepath.Join(folder, filepath.Base(u.Name()))
		runs := []outcome{
			u.try("record replay --format json "+name+".yaml", vars...),
			u.finish(u.command("sh", append([]string{name + ".sh"}, vars...)...), ""),
		}
		for _, got := range runs {
			rest := got.stdout
			for part := range strings.SplitSeq(c.want, "|") {
				u.has(rest, part)
				_, rest, _ = strings.Cut(rest, part)
			}
			u.equal(fmt.Sprint(got.status), "0")
			if c.not != "" {
				u.lacks(got.stdout, strings.Split(c.not, "|")...)
			}
		}
	})
}
