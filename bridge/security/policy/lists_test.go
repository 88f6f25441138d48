package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func configOf(t *testing.T, text string) *Config {
	t.Helper()
	config, err := parseConfig(text)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// guards reports whether a control with this name needs confirmation.
func guards(config *Config, name string) bool {
	return hasAnyPhrase(name, config.Confirm.Controls)
}

func TestControlsAsPeopleWriteThem(t *testing.T) {
	for _, entry := range []string{
		`pay, place order`, `pay,place order,`, `pay; place order`, `"pay", "place order"`, `'pay' 'place order'`,
		`“pay”, “place order”`, `„pay“ «place order»`, `pay "place order"`, `pay | place order`, `pay / place order`,
		`pay, or place order`, `"pay" and "place order"`, `["pay", "place order"]`, `controls = ['pay', 'place order']`,
		"- pay\n- place order", "1. Pay\n2. Place  Order.", "pay # money\nplace-order", `pay，place order`,
		`"pay, place order`, "`pay`, `place order`",
	} {
		written := fmt.Sprintf("[confirm]\ncontrols = [%q]", entry)
		var lines []any
		for line := range strings.SplitSeq(entry, "\n") {
			lines = append(lines, line)
		}
		saved, err := withSettings("", map[string]any{"confirm.controls": lines}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{written, saved} {
			config := configOf(t, text)
			for name, want := range map[string]bool{
				"Pay now": true, "Place order": true, "Payments": false,
				"Order history": false, "Terms and more": false,
			} {
				if guards(config, name) != want {
					t.Errorf("%s\nguards %q: %v", text, name, !want)
				}
			}
		}
	}
}

func TestWhichNamesAPhraseCovers(t *testing.T) {
	for _, c := range []struct {
		entry, name string
		want        bool
	}{
		{`"Yes, delete"`, "Yes, delete it", true},
		{`"Yes, delete"`, "Yes", false},
		{`pay 1,000`, "Pay 1,000 now", true},
		{`pay 1,000`, "Pay 1", false},
		{`don't save, won't fix`, "Don’t save", true},
		{`don't save, won't fix`, "Save", false},
		{`save and pay`, "Save", false},
		{`place order`, "placeOrder", true},
		{`place order`, "Place\u00a0order", true},
		{`bestellen`, "Be\u00adstellen", true},
		{`bestätigen`, "Besta\u0308tigen", true},
		{`delete*`, "Deleted items", true},
		{`支付、删除`, "立即支付", true},
		{`€`, "Send 5 €", true},
		{`…`, "…", true},
		{``, "Step 1", false},
	} {
		saved, err := withSettings("", map[string]any{"confirm.controls": []any{c.entry}}, nil)
		if err != nil || guards(configOf(t, saved), c.name) != c.want {
			t.Errorf("%q guards %q: %v, %v", c.entry, c.name, !c.want, err)
		}
	}
}

func TestOtherListsAsPeopleWriteThem(t *testing.T) {
	for _, entry := range []string{
		"a.example, b.example", "a.example b.example", `"a.example"; "b.example"`, "a.example, https://b.example/",
		`["a.example", "b.example"]`,
	} {
		const format = "domains.allow = [%q]\ndomains.deny = [%[1]q]\n" +
			"confirm.domains = [%[1]q]\nmemory.exclude = [%[1]q]"
		c := configOf(t, fmt.Sprintf(format, entry))
		for _, list := range [][]Domain{c.Domains.Allow, c.Domains.Deny, c.Confirm.Domains, c.Memory.Exclude} {
			if got := fmt.Sprint(list); got != "[a.example b.example]" {
				t.Errorf("%s is read as %s", entry, got)
			}
		}
	}
	root := t.TempDir()
	in := filepath.Join(root, "in box")
	out := filepath.Join(root, "out")
	odd := filepath.Join(root, "Smith, Ada")
	if err := os.Mkdir(odd, 0o700); err != nil {
		t.Fatal(err)
	}
	config := configOf(t, fmt.Sprintf(`folders = ['%s, "%s"', '%s']
		confirm.tools = ['cookies, "storage"']
		terminal.command = ['agent --name "my shop"']`, in, out, odd))
	for _, c := range [][2][]string{
		{config.Folders, {in, out, odd}},
		{config.Confirm.Tools, {"cookies", "storage"}},
		{config.Terminal.Command, {"agent", "--name", "my shop"}},
	} {
		if !slices.Equal(c[0], c[1]) {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestSavingKeepsWhatWasChangedElsewhere(t *testing.T) {
	for _, c := range []struct {
		name, file    string
		shown, edited []any
		want          string
	}{
		{"added on both sides", "['a', 'b']", []any{"a"}, []any{"a", "c"}, "['a', 'b', 'c']"},
		{"removed here", "['a', 'b']", []any{"a"}, []any{}, "['b']"},
		{"removed elsewhere", "['b']", []any{"a", "b"}, []any{"a", "b", "c"}, "['b', 'c']"},
		{"the same on both sides", "['a']", []any{}, []any{"a"}, "['a']"},
		{"several in an entry", "['a, b', 'c']", []any{"a, b"}, []any{"a"}, "['a', 'c']"},
		{
			"comments", "[\n  # banks\n  'a', # mine\n  'b', # old\n] # end", []any{"a", "b"}, []any{"a", "c"},
			"[\n  # banks\n  'a', # mine\n  'c',\n] # end",
		},
	} {
		const key, start = "domains.deny", "[domains]\ndeny = "
		got, err := withSettings(start+c.file, map[string]any{key: c.edited}, map[string]any{key: c.shown})
		if err != nil || got != start+c.want+"\n" {
			t.Errorf("%s: got %q, %v; want the list %q", c.name, got, err, c.want)
		}
	}
	const key = "domains.allow"
	edited, shown := map[string]any{key: []any{"b"}}, map[string]any{key: []any{"a", "b"}}
	if got, err := withSettings(key+" = ['a']", edited, shown); err == nil {
		t.Errorf("two removals have allowed every site: %s", got)
	}
}
