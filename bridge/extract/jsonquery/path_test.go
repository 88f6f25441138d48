package jsonquery

import (
	"testing"

	"gateway/libs/problem"
)

func FuzzQueries(f *testing.F) {
	f.Add("rows[?price < 300].id", "id == 'a' && b")
	f.Add("rows[0..2]['a b']", "")
	root, _ := Decode([]byte(`{"rows": [{"id": "a", "price": 1}]}`))
	f.Fuzz(func(t *testing.T, path, filter string) {
		_, err := Run(root, Query{Path: path, Filter: filter})
		if err != nil && problem.From(err).Code == problem.Internal {
			t.Errorf("%q, %q: %v", path, filter, err)
		}
	})
}
