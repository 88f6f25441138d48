package browsertest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks one on the same few hundred cases each time, unless -rapid.seed or -rapid.checks says otherwise.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if setting := flag.Lookup(name); setting.Value.String() == setting.DefValue {
			_ = setting.Value.Set(value) // Each is valid.
		}
	}
	rapid.Check(t, property)
}
