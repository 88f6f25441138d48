package rows

import (
	"testing"

	"gateway/bridge/extract/dom"
)

func FuzzRows(f *testing.F) {
	f.Add(`<table><tr><th colspan=2>A<tr><td rowspan=0>1<td aria-colindex=9>2<tr><td><table><tr><td>3</table></table>`)
	f.Add(
		`<dl><dt class=a>$1<sup>99</sup><dd>x<dt class=a>2 €<dd>y<dt class=a>z</dl><div role=grid><p role=row aria-rowindex=2><i role=cell>1`,
	)
	f.Fuzz(func(t *testing.T, markup string) {
		p, err := dom.Parse([]byte(markup), "")
		if err != nil {
			return
		}
		if set, err := Find(p, Wanted{}); err == nil {
			table := set.Table()
			names := map[string]bool{"": true}
			for _, name := range table.Headers {
				if names[name] {
					t.Errorf("the headers are %q", table.Headers)
				}
				names[name] = true
			}
		}
	})
}
