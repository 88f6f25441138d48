package recipe

import (
	"testing"

	"gateway/libs/catalog"
)

func TestUpdate(t *testing.T) {
	type target = catalog.Target
	const head = "version: 1\nvars:\n  v: a\nsteps:\n  - "
	for _, c := range []struct {
		name, step string
		now        target
		want       string
	}{
		{"shorthand", "click: Save # mine", target{Role: "link", Name: "Keep"}, "click: Keep # mine"},
		{"shorthand without a new name", "click: Save", target{Role: "button"}, "click: Save"},
		{"new role", "click: {name: Save}", target{Role: "tab", Name: "Save"}, "click: {name: Save, role: tab}"},
		{"lost role", "click: {role: button, name: Save}", target{Name: "Save"}, "click: {name: Save}"},
		{"variable", `click: {name: "${v}"}`, target{Role: "button", Name: "Keep"}, `click: {name: "${v}"}`},
	} {
		r, err := Parse("r", "", head+c.step)
		if err != nil {
			t.Fatal(err)
		}
		changed := r.Update(r.Steps[0], catalog.Moved{Was: catalog.Target{Role: "button", Name: "Save"}, Now: c.now})
		text, err := r.Text()
		if err != nil || string(text) != head+c.want+"\n" || changed != (c.want != c.step) {
			t.Errorf("%s: got %q, changed = %v, error %v; want the step %q", c.name, text, changed, err, c.want)
		}
	}
}
