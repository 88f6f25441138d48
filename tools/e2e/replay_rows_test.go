package e2e

import (
	"net/http"
	"regexp"
	"sync/atomic"
	"testing"
)

const rowsRecipe = `vars: {first_name: , city: Oslo}
steps:
  - open: SITE/rows
  - fill: {name: Name, text: "${first_name}"}
  - select: {name: City, text: "${city}"}
  - click: Send
    then: {says: Sent}
  - get_element: p
    as: answer
`

// serveRows serves the form for rowsRecipe, and writes the recipe. The server answers each submitted name only after
// wait has returned.
func (u *user) serveRows(wait func(name string)) {
	u.site.Serve("/rows",
		`<input id=n aria-label=Name><select id=c aria-label=City><option>Oslo<option>Bergen</select><p id=p></p>
		<button onclick="fetch('/report?e=' + n.value).then(() => fetch('/take?n=' + n.value)).then(() =>
			p.textContent = (n.value === 'Bad' ? 'Refused ' : 'Sent ') + n.value + ' ' + c.value)">Send</button>`)
	u.site.Mux.HandleFunc("/take", func(_ http.ResponseWriter, r *http.Request) { wait(r.FormValue("n")) })
	u.writeRecipe(rowsRecipe)
}

func TestRowsOfADataFile(t *testing.T) {
	u := newUser(t)
	u.serveRows(func(string) {})
	cases := map[string]string{
		"name,town\nAda,Oslo":                       "no column",
		"city\nOslo":                                "the variable first_name",
		"first_name,citi\nAda,Bergen":               `a column "citi"`,
		"first_name,First Name\nAda,Eve":            "two columns",
		"first_name,city\nAda,Oslo\nLee, Ann,Oslo":  "row 2",
		"first_name,city\n":                         "no rows",
		"first_name,ctiy\nAda,Bergen":               `a column "ctiy"`,
		"first_name,city\n(given),(town)\nAda,Oslo": "units",
		"first_name,city\nAda,Oslo\nTotal,1":        "a total",
		"":                                          "is empty",
	}
	for data, want := range cases {
		u.has(u.refused("BAD_REQUEST", "record replay r.yaml --data", u.write("rows.csv", data)), want)
	}
	u.write("rows.csv",
		"\ufeffFirst Name;CITY;Remark\r\nAda;Bergen;\"a;b\"\r\n;;\r\n\r\nZoë;Oslo;\r\nBad;Oslo;\r\nEve;Paris;\r\n")
	got := u.refused("ROWS_FAILED",
		"record replay r.yaml --data rows.csv --parallel 2 --timeout 1s --junit report.xml -o out.csv")
	u.has(got, `row 2 "Zoë": ok`, `row 3 "Bad": failed`, "NO_OPTION: step 3", "2 of 4 rows ok, 2 failed", "left open: ")
	for _, left := range regexp.MustCompile(`in the session (\S+)`).FindAllStringSubmatch(got, -1) {
		u.with("GW_SESSION=" + left[1]).do("browser close")
	}
	u.equal(u.read("out.csv"), "row,answer\n1,Sent Ada Bergen\n2,Sent Zoë Oslo")
	u.has(u.read("report.xml"), `tests="4" failures="2"`)

	// The file is reordered and corrected. Only the row that had submitted nothing runs again.
	u.write("rows.csv", "first_name,city\nEve,Oslo\nBad,Oslo\nZoë,Oslo\nAda,Bergen\n")
	u.has(u.refused("ROWS_FAILED", "record replay r.yaml --data rows.csv --resume"),
		`row 1 "Eve": ok`, `row 2 "Bad": failed in an earlier run`, "| 4 | Sent Ada Bergen |")
	u.equal(u.sortedEvents(), "Ada Bad Eve Zoë")
}

func TestRowsAfterACrash(t *testing.T) {
	u := newHostOwner(t)
	var crashed atomic.Bool
	u.serveRows(func(name string) {
		if name == "Bo" && !crashed.Swap(true) {
			u.killHost()
		}
	})
	u.write("rows.csv", "first_name\nAda\nBo\nCy\n")
	u.refused("NO_HOST", "record replay r.yaml --data rows.csv")
	u.has(u.refused("ROWS_FAILED", "record replay r.yaml --data rows.csv --resume"),
		`row 1 "Ada": ok in an earlier run`, `row 2 "Bo": cut short`, `row 3 "Cy": ok`)
	u.equal(u.sortedEvents(), "Ada Bo Cy")
	u.has(u.refused("BAD_REQUEST", "record replay r.yaml --data rows.csv --resume --var city=Bergen"),
		"another value for city")
	u.write("copy.csv", "city,first_name\nOslo,Ada\nOslo,Cy\n")
	u.has(u.do("record replay r.yaml --data copy.csv --resume"), `row 2 "Cy": ok in an earlier run`)
	u.has(u.do("record replay r.yaml --data rows.csv --retry"), "3 of 3 rows ok")
	u.equal(u.sortedEvents(), "Ada Bo Bo Cy")
}
