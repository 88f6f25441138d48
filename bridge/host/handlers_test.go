package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// These tests call the tools that need no browser, through the host's own wiring.

// testCaller makes calls from a working folder of its own.
type testCaller struct {
	t    *testing.T
	host *host
	call tools.Call
}

func newTestCaller(t *testing.T) *testCaller {
	h := newTestHost(t)
	s := h.sessions.Manager.Session(policy.Caller{Session: "agent"})
	return &testCaller{t, h, tools.Call{Session: s, Folders: policy.Folders{Work: t.TempDir()}}}
}

func (c *testCaller) writeFile(name, content string) {
	if err := os.WriteFile(filepath.Join(c.call.Folders.Work, name), []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
}

// exchange is a call, as a tool's name and its arguments, with a regular expression for the reply or the error.
type exchange struct{ call, want string }

func (c *testCaller) expect(exchanges ...exchange) {
	c.t.Helper()
	for _, e := range exchanges {
		name, args, _ := strings.Cut(e.call, " ")
		var result catalog.Result
		tool, err := catalog.Lookup(name)
		if err == nil {
			result, err = c.host.api.Dispatcher.Dispatch(c.t.Context(), c.call, tool, []byte(args))
		} else if handler := c.host.api.PersonCalls[name]; handler != nil {
			result, err = handler(c.t.Context(), c.call, []byte(args))
		}
		var got string
		if err != nil {
			got = problem.From(err).Text()
		} else {
			// A result without a text form is matched as JSON.
			data, _ := json.Marshal(result)
			got = strings.Join(append([]string{cmp.Or(result.Text(), string(data))}, result.Outcome().Notices...), "\n")
		}
		if !regexp.MustCompile("(?s)" + e.want).MatchString(got) {
			c.t.Errorf("%s gave:\n%s\nwant a match of %s", e.call, got, e.want)
		}
	}
}

func TestExtractingFromASavedPage(t *testing.T) {
	c := newTestCaller(t)
	c.writeFile("shop.html", `<table><tr><th>Item<th>Price<tr><td>Tea<td>3<tr><td>Jam<td>4<tr><td>Oil<td>9</table>
<script type="application/ld+json">{"@context": "https://schema.org", "@type": "Product", "name": "Tea"}</script>`)
	c.expect(
		exchange{
			`extract {"file": "shop.html", "kind": "table", "format": "csv"}`,
			`^Item,Price\nTea,3\nJam,4\nOil,9$`,
		},
		exchange{
			`extract {"file": "shop.html", "kind": "tables", "limit": 1}`,
			`Tea.*has 3 rows, and these are the first 1`,
		},
		exchange{`extract {"file": "shop.html", "kind": "schema_org"}`, `"name":"Tea"`},
		exchange{
			`extract {"file": "shop.html", "kind": "schema_org", "type": "Event"}`,
			`NO_TARGET.*the page has Product`,
		},
		exchange{`extract {"file": "shop.html", "kind": "schema_org", "format": "csv"}`, `cannot be written as csv`},
		exchange{`extract {"file": "../shop.html", "kind": "table"}`, `OUTSIDE_FOLDERS`},
	)
}

func TestReadingFiles(t *testing.T) {
	c := newTestCaller(t)
	c.writeFile("stock.csv", "item,count\ntea,3\njam,4\n")
	c.expect(
		exchange{`read_download {"filename": "stock.csv", "format": "csv"}`, `^item,count\ntea,3\njam,4$`},
		exchange{`read_download {"filename": "stock.csv", "sheet": "1"}`, `tea`},
		exchange{`read_download {"filename": "stock.csv", "sheet": "2"}`, `there is no sheet "2"`},
		exchange{`read_download {"filename": "other.csv"}`, `there is no download "other.csv"`},
		exchange{`query_json_data {"source": "inline_json", "json_string": "{\"a\": [5, 6]}", "path": "a[1]"}`, `^6$`},
		exchange{`query_json_data {"source": "inline_json", "json_string": "<html>"}`, `json_string is not JSON`},
		exchange{`query_json_data {}`, `has had no JSON response`},
	)
}

func TestSavedScripts(t *testing.T) {
	newTestCaller(t).expect(
		exchange{`save_script {"name": "a-total", "description": "sums", "code": "prices.length"}`, `saved a-total`},
		exchange{`save_script {"name": "prices", "description": "sums", "code": "1", "tags": ["shop"]}`, `saved`},
		exchange{`save_script {"name": "blank", "description": "sums", "code": " "}`, `code is empty`},
		exchange{`list_scripts {"query": "prices"}`, `^prices.*a-total`},
		exchange{`list_scripts {"tag": "shop"}`, `^prices[^\n]*$`},
		exchange{`delete_script {"name": "prices"}`, `deleted`},
		exchange{`list_scripts {}`, `^a-total[^\n]*$`},
	)
}

func TestSavingAndCheckingRecipes(t *testing.T) {
	c := newTestCaller(t)
	c.writeFile("stock.csv", "item,count\ntea,3\n")
	c.writeFile("notes.yaml", "shopping: [tea]\n")
	c.writeFile("edited.yaml", "steps:\r\n  - an edit by hand\r\n")
	c.expect(
		exchange{`recipe {"action": "save", "name": "stock"}`, `has no steps to save`},
		exchange{`read_download {"filename": "stock.csv"}`, `tea`},
		exchange{`recipe {"action": "save", "name": "stock"}`, `saved 1 step`},
		exchange{`recipe {"action": "save", "name": "notes.yaml"}`, `FORBIDDEN.*not an earlier output`},
		exchange{`recipe {"action": "save", "name": "edited.yaml"}`, `what the file had before is in`},
		exchange{`recipe {"action": "check", "name": "edited.yaml"}`, `is a recipe of 1 step`},
		exchange{`recipe {"action": "run", "name": "stock", "from": 2}`, `from is 2, and stock has 1 step`},
		exchange{`recipe {"action": "run", "name": "stock", "output": "notes.yaml"}`, `FORBIDDEN`},
		exchange{`recipe {"action": "run", "name": "stock", "output": "no/out.json"}`, `cannot write no/out.json`},
		exchange{`recipe {"action": "delete", "name": "edited.yaml"}`, `only stored recipes are deleted`},
	)
	saved, err := os.ReadFile(filepath.Join(c.call.Folders.Work, "edited.yaml"))
	if err != nil || bytes.Count(saved, []byte("\r\n")) != bytes.Count(saved, []byte("\n")) {
		t.Errorf("the recipe has lost its Windows line ends: %q, %v", saved, err)
	}
}

func TestAnIsolatedSessionIsKeptFromTheMemory(t *testing.T) {
	c := newTestCaller(t)
	c.call.Session = c.host.sessions.Manager.Session(policy.Caller{Session: "agent", Isolated: true})
	c.expect(
		exchange{catalog.Recall.Name + ` {"query": "tea"}`, `no access to the memory`},
		exchange{catalog.ListBookmarks.Name + ` {}`, `no access to the memory`},
	)
	if _, err := c.host.hud.Registry.ForHUD()[catalog.ListBookmarks.Name](t.Context(), c.call, nil); err != nil {
		t.Errorf("the person cannot list bookmarks while the HUD shows an isolated session: %v", err)
	}
}

func TestPausingASession(t *testing.T) {
	newTestCaller(t).expect(
		exchange{`hold {}`, `was not paused`},
		exchange{`hold {"mode": "` + catalog.Paused + `"}`, `^paused the session agent$`},
		exchange{`navigate_to {"url": "about:blank"}`, `HUMAN_IN_PROGRESS.*paused this session`},
		exchange{`hold {}`, `^handed back the session agent$`},
		exchange{`answer {"id": "h1"}`, `no request "h1" is open`},
	)
}

func TestRankingCandidates(t *testing.T) {
	rank := func(line string) string { return catalog.Rank.Name + ` {"line": ` + strconv.Quote(line) + `}` }
	const candidates = `[{"mark": "a", "tag": "a", "text": "Help"}, ` +
		`{"mark": "b", "tag": "button", "text": "Check out"}]`
	newTestCaller(t).expect(
		exchange{rank(`{"goal": "check out", "history": "one\ntwo", "candidates": ` + candidates + `}`), `"mark":"b"`},
		exchange{rank(`{"goal": " ", "candidates": ` + candidates + `}`), `needs a goal`},
		exchange{rank(`{"goal": "pay", "candidates": [{"text": "Pay"}]}`), `has no mark`},
		exchange{rank(`{"goal": 7}`), `BAD_REQUEST.*number into Goal`},
	)
}
