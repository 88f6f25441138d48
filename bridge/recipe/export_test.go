package recipe

import (
	"strings"
	"testing"
)

func TestExportedCommands(t *testing.T) {
	for _, c := range []struct{ step, want string }{
		{`click: "It's #1"`, `gw-act click --name 'It'\''s #1' --strict >&2`},
		{`dialog: false`, `gw-act dialog -- dismiss >&2`},
		{`open: "https://a.test/${v}"`, `gw-browser open -- https://a.test/"$(escaped "${var_v}")" >&2`},
		{`open: ./a.html`, `gw-browser open -- '/my folder'/a.html >&2`},
		{`type: "${pin}"`, `enter pin "${var_pin}" gw-act type >&2`},
		{`{hover: A, optional: true}`, `optional gw-act hover --name A --strict --wait-ms 1000 >&2 || :`},
		{
			`expect: "${v}"`,
			`gw-browser call expect '{"conditions":[{"text":""}]}' --set conditions.0.text="${var_v}" >&2`,
		},
		{
			`run_script: {name: s, args: {a.b: "${v}"}}`,
			`gw-browser call run_script '{"name":"s","args":{"a.b":""}}' --set 'args.a\.b'="${var_v}" >&2`,
		},
	} {
		r, err := Parse("r", "/my folder", "version: 1\nvars: {v: a, pin: {secret: true}}\nsteps:\n- "+c.step)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSpace(r.Script(false)), "\n")
		if got := lines[len(lines)-1]; got != c.want {
			t.Errorf("%s is exported as\n%s\nwant\n%s", c.step, got, c.want)
		}
	}
}
