package recipe

import "testing"

func TestAPlanInsertsOnlyItsOwnNames(t *testing.T) {
	reader := &planReader{names: []string{"row"}}
	scope := func(_, column string) (string, error) { return "<" + column + ">", nil }
	for text, want := range map[string]string{
		"a ${row.Tea} b ${row}":     "a <Tea> b <>",
		"`${n + 1} ${other.x} ${`":  "`${n + 1} ${other.x} ${`",
		"$${price} $${row.Tea} end": "$${price} ${row.Tea} end",
		"${row.Tea":                 "${row.Tea",
		"":                          "",
	} {
		if got, _ := reader.readText(text).expand(scope, false); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
