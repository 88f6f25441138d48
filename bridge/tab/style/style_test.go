package style

import (
	"context"
	"slices"
	"testing"

	"gateway/libs/catalog"
)

func TestLogicalProperties(t *testing.T) {
	for _, test := range []struct{ mode, direction, logical, want string }{
		{"horizontal-tb", "ltr", "margin-inline-start", "margin-left"},
		{"horizontal-tb", "rtl", "border-inline-end-color", "border-left-color"},
		{"horizontal-tb", "rtl", "inset-block-end", "bottom"},
		{"horizontal-tb", "rtl", "border-start-end-radius", "border-top-left-radius"},
		{"horizontal-tb", "ltr", "max-inline-size", "max-width"},
		{"horizontal-tb", "ltr", "grid-column-start", "grid-column-start"},
		{"horizontal-tb", "ltr", "--gap-inline-start", "--gap-inline-start"},
		{"vertical-rl", "ltr", "padding-block-start", "padding-right"},
		{"vertical-rl", "ltr", "border-start-end-radius", "border-bottom-right-radius"},
		{"vertical-lr", "ltr", "inline-size", "height"},
		{"vertical-lr", "ltr", "overflow-block", "overflow-x"},
		{"sideways-lr", "ltr", "margin-inline-start", "margin-bottom"},
	} {
		if got := (flow{test.mode, test.direction}).physical(test.logical); got != test.want {
			t.Errorf("%s in %s %s is %s, want %s", test.logical, test.mode, test.direction, got, test.want)
		}
	}
}

func TestPropertyNames(t *testing.T) {
	got := propertyNames([]string{"width, COLOR", "fontSize", "var(--Brand)", "width"})
	if want := []string{"width", "color", "font-size", "--Brand"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestViteLinesWithoutASourceMap(t *testing.T) {
	const module = `export default ".a {\n  top: 0;\n}\n.b {\n    top: 0;\n}\n"`
	fetch := func(_ context.Context, url string) ([]byte, error) {
		if url != "http://app/base/src/a.css?raw&import" {
			t.Errorf("fetched %s", url)
		}
		return []byte(module), nil
	}
	server := findViteServer("http://app/base/@vite/client", []string{"http://app/base/src/a.css?t=1"})
	for name, test := range map[string]struct {
		injected string
		line     int
		want     string
		hasNote  bool
	}{
		"renamed selectors": {"._a_1 {\n  top: 0;\n}\n._b_1 {\n  top: 0;\n}\n", 5, "src/a.css:5:5", false},
		"after an import":   {".i {\n  top: 0;\n}\n.a {\n  top: 0;\n}\n.b {\n  top: 0;\n}\n", 5, "src/a.css:2:3", false},
		"from an import":    {".i {\n  top: 0;\n}\n.a {\n  top: 0;\n}\n.b {\n  top: 0;\n}\n", 2, "src/a.css:2:3", true},
	} {
		location := catalog.SourceLocation{Line: test.line, Column: 3}
		server.file("/project/src/a.css").correct(t.Context(), &location, test.injected, fetch)
		if location.String() != test.want || (location.Note != "") != test.hasNote {
			t.Errorf("%s: got %s with the note %q, want %s", name, location, location.Note, test.want)
		}
	}
}
