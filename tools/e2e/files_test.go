package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// MCP tools cannot use a dot file, even through a link or a frame. The shell commands can.
func TestHiddenFilesAreOnlyForThePerson(t *testing.T) {
	u := newUser(t)
	u.write(".draft.html", "Private words")
	u.symlink(filepath.Join(u.folder, ".draft.html"), "plain.html")
	u.write("page.html", `<input type=file aria-label=File><iframe src=".draft.html"></iframe>`)
	c := u.connectMCP()
	u.lacks(c.mustCall("navigate_to", args{"url": "./page.html"}), "Private words")
	for _, path := range []string{"./.draft.html", "./plain.html"} {
		c.refuses("FORBIDDEN", "read_download", args{"filename": path})
		c.refuses("FORBIDDEN", "extract", args{"file": path})
		c.refuses("FORBIDDEN", "navigate_to", args{"url": path})
		c.refuses("FORBIDDEN", "act", args{"action": "upload", "name": "File", "files": []string{path}})
	}
	c.refuses("FORBIDDEN", "export_har", args{"path": ".profile"})
	u.has(u.do("browser open ./.draft.html"), "Private words")
}

// An MCP tool overwrites a file only if that tool wrote it and nobody has changed it. A shell command keeps a copy.
func TestAToolReplacesOnlyItsOwnOutput(t *testing.T) {
	u := newUser(t)
	const thesis = "%PDF-1.4 the only copy"
	u.write("thesis.pdf", thesis)
	c := u.connectMCP()
	c.mustCall("navigate_to", args{"url": u.site.Page("Hello")})
	c.refuses("FORBIDDEN", "save_pdf", args{"path": "thesis.pdf"})
	c.refuses("FORBIDDEN", "recipe", args{"action": "save", "name": "./thesis.pdf"})
	u.equal(u.read("thesis.pdf"), thesis)

	c.mustCall("save_pdf", args{"path": "page.pdf"})
	c.mustCall("save_pdf", args{"path": "page.pdf"})
	c.refuses("FORBIDDEN", "export_har", args{"path": "page.pdf"})
	u.write("page.pdf", u.read("page.pdf")+"signed")
	c.refuses("FORBIDDEN", "save_pdf", args{"path": "page.pdf"})

	u.open("Hello")
	copied := regexp.MustCompile(`is kept in (\S+)`).FindStringSubmatch(u.try("observe pdf thesis.pdf").String())
	if copied == nil {
		t.Fatal("no copy is named")
	}
	u.equal(u.read(copied[1]), thesis)
	u.lacks(u.read("thesis.pdf"), "only copy")
}

func TestForgettingEverythingMustBeAskedFor(t *testing.T) {
	u := newHostOwner(t)
	u.run(`{"url": "https://a.example/", "title": "Tides", "text": "High water"}`, "memory", "add")
	c := u.connectMCP()
	for _, arguments := range []args{{}, {"url": nil}, {"all": false}, {"all": true, "domain": "b.example"}} {
		c.refuses("BAD_REQUEST", "browsing_history_clear", arguments)
	}
	u.has(u.do("memory history"), "a.example")
	c.mustCall("browsing_history_clear", args{"all": true})
	u.lacks(u.do("memory history"), "a.example")
}

func TestALongBatchKeepsToTheBudget(t *testing.T) {
	u := newUser(t)
	long := u.site.Page(strings.Repeat("<p>"+strings.Repeat("word ", 50), 400))
	const page = `<input aria-label=Note oninput="this.value = this.value.toUpperCase()"><a href=%q>Next</a>`
	u.open(fmt.Sprintf(page, long))
	var steps []string
	for range 45 {
		steps = append(steps, "fill --name Note "+strings.Repeat("a", 301))
	}
	reply := u.do("act batch", append(steps, "click --name Next")...)
	u.has(reply, "more lines of steps that were done", `clicked [#2 "Next"]`, "word word")
	if len([]rune(reply)) > catalog.DefaultBudget {
		t.Errorf("the reply has %d characters", len([]rune(reply)))
	}
}
