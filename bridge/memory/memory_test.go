package memory

import (
	"strings"
	"testing"
)

func TestAPanicWhileStoringLosesOnlyThatEntry(t *testing.T) {
	laterStored := false
	m := &Memory{queue: []func() error{
		func() error { panic("a parser's fault") },
		func() error { laterStored = true; return nil },
	}}
	m.drain()
	if backgroundErr := strings.Join(
		m.TakeTrouble(),
		"",
	); !laterStored ||
		!strings.Contains(backgroundErr, "a parser's fault") {
		t.Errorf("the later entry was stored: %v; the trouble is %q", laterStored, backgroundErr)
	}
}
