package browsertest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// rapidDefaults makes property tests repeatable, and keeps them from writing files.
var rapidDefaults = map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"}

// Property runs a property test on the same few hundred inputs every time. The flags -rapid.seed and -rapid.checks
// choose other inputs.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range rapidDefaults {
		setting := flag.Lookup(name)
		if setting.Value.String() != setting.DefValue {
			continue
		}
		if err := setting.Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
