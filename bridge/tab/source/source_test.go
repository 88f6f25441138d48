package source

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"
	"testing"
)

const site = "http://shop.test"

// fakeFiles has one script at every URL, and a server that answers some paths.
type fakeFiles struct {
	script string
	served map[string]string
}

func (f *fakeFiles) Script(_ context.Context, position Position) (*File, error) {
	return &File{URL: position.URL, Text: f.script, MapURL: FindMapURL(f.script)}, nil
}

func (f *fakeFiles) Fetch(_ context.Context, url string) ([]byte, error) {
	if text, exists := f.served[strings.TrimPrefix(url, site)]; exists {
		return []byte(text), nil
	}
	return nil, errors.New("404")
}

func (*fakeFiles) Close() {}

func TestPositionsGoThroughSourceMaps(t *testing.T) {
	const code = "let a;\nrun(a);\nrun(b);\n"
	const linked = code + "//# sourceMappingURL=app.js.map\n"
	// The second served line is the third of the source, from its third column. The third line is not mapped.
	const entries = `"mappings": "AAAA;AAEE;;AACA"`
	const withText = `{"version": 3, "sources": ["../src/cart.ts"], "sourcesContent": ["\n\n  run(cart);\n"], ` + entries + `}`
	mapWith := func(fields string) map[string]string {
		return map[string]string{"/assets/app.js.map": `{"version": 3, ` + fields + `}`}
	}
	serving := func(text string) map[string]string { return map[string]string{"/assets/app.js.map": text} }
	const mapped, served = "src/cart.ts:3:3|run(cart);|", "assets/app.js:2:1|run(a);|"
	for name, c := range map[string]struct {
		script string
		served map[string]string
		line   int
		// want is the place, the line's text and the end of the note.
		want string
	}{
		"linked": {linked, serving(withText), 1, mapped},
		"inline": {
			code + "//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(withText)) +
				"\n//# sourceURL=app.js", nil, 1, mapped,
		},
		"a style sheet's comment": {code + "/*# sourceMappingURL=app.js.map*/", serving(withText), 1, mapped},
		"a guard and a BOM":       {linked, serving("\uFEFF)]}'\n" + withText), 1, mapped},
		"an index map": {
			linked, mapWith(`"sections": [{"offset": {"line": 0, "column": 4}, "map": ` + withText + `},
				{"offset": {"line": 1, "column": 9}, "map": {"mappings": ""}}]`), 1, mapped,
		},
		"webpack's names": {linked, mapWith(`"sources": ["webpack://shop/./src/a.js"], ` + entries), 1, "src/a.js:3:3||"},
		"a source root":   {linked, mapWith(`"sourceRoot": "/lib", "sources": ["a.js"], ` + entries), 1, "lib/a.js:3:3||"},
		"a source on the server": {
			linked, map[string]string{"/assets/app.js.map": `{"sources": ["/a.ts"], ` + entries + `}`, "/a.ts": "\n\nrun(x)"},
			1, "a.ts:3:3|run(x)|",
		},
		"the app's page for a source": {
			linked,
			map[string]string{"/assets/app.js.map": `{"sources": ["/a.ts"], ` + entries + `}`, "/a.ts": "<!doctype html>\n\n<p>"},
			1, "a.ts:3:3||",
		},
		"no map":                 {code, nil, 1, served},
		"a comment in a string":  {code + `"//# sourceMappingURL=app.js.map";`, serving(withText), 1, served},
		"a missing map":          {linked, nil, 1, served + "cannot be read: 404"},
		"a page for the map":     {linked, serving("<!DOCTYPE html>"), 1, served + "answers with a page"},
		"cut short":              {linked, serving(withText[:40]), 1, served + "is malformed"},
		"bad mappings":           {linked, mapWith(`"sources": ["a"], "mappings": 7`), 1, served + "is malformed"},
		"an index out of range":  {linked, mapWith(`"sources": [], ` + entries), 1, served + "is malformed"},
		"a line without entries": {linked, serving(withText), 2, "assets/app.js:3:1|run(b);|no entry for this place"},
		"built again": {
			linked, map[string]string{"/assets/app.js.map": withText, "/assets/app.js": "let c;\n" + linked},
			1, served + "does not fit",
		},
	} {
		resolver := NewResolver(&fakeFiles{script: c.script, served: c.served}, site+"/")
		got := resolver.InScript(t.Context(), Position{URL: site + "/assets/app.js", Line: c.line})
		want := strings.Split(c.want, "|")
		hasRightNote := strings.HasSuffix(got.Note, want[2]) && (got.Note == "") == (want[2] == "")
		if got.String() != want[0] || got.Text != want[1] || !hasRightNote {
			t.Errorf("%s: got %s|%s|%s, want %s", name, got, got.Text, got.Note, c.want)
		}
	}
}

func TestALongLineIsCutAroundItsColumn(t *testing.T) {
	line := strings.Repeat("😀", 300) + "throw here" + strings.Repeat(";", 300)
	want := "…" + strings.Repeat("😀", 20) + "throw here" + strings.Repeat(";", 70) + "…"
	if got := excerpt("first\n"+line, 1, 600); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAStackShowsTheDevelopersOwnFrames(t *testing.T) {
	own := Frame{Function: "total", Position: Position{URL: site + "/cart.js?t=17"}}
	library := Frame{Function: "commit", Position: Position{URL: site + "/node_modules/react.js"}}
	for want, c := range map[string]struct {
		frames  []Frame
		isWhole bool
	}{
		"at total (cart.js:1:1)\n  1 | run()\n… 2 more frames":               {frames: []Frame{library, own, library}},
		"at commit (node_modules/react.js:1:1)\n  1 | run()\n… 1 more frame": {frames: []Frame{library, library}},
		"at commit (node_modules/react.js:1:1)\nat Array.map (<anonymous>)\nat total (cart.js:1:1)\n  1 | run()": {
			frames: []Frame{library, {Unparsed: "Array.map (<anonymous>)"}, own}, isWhole: true,
		},
	} {
		resolver := NewResolver(&fakeFiles{script: "run()"}, site+"/")
		if got := resolver.Stack(t.Context(), c.frames, c.isWhole).String(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}
