package catalog

import (
	"testing"

	"gateway/libs/problem"
)

func FuzzArguments(f *testing.F) {
	f.Add(`{"args": "{\"markId\": \"3\", \"steps\": null, \"await_conditions\": {\"text\": 1}}"}`)
	f.Add(`{"steps": [{"action": "fill", "name": "a", "value": 2}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		args, err := Act.Decode([]byte(raw))
		hasSteps := err == nil && len(args.Steps) > 0
		if !hasSteps && !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q gives %v, %v", raw, args, err)
		}
	})
}
