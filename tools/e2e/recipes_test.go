package e2e

import (
	"path/filepath"
	"testing"
)

func TestDemo(t *testing.T) {
	u := newUser(t)
	script, _ := filepath.Abs("../../recipes/demo.sh")
	if got := u.finish(u.command("sh", script), ""); got.status != 0 {
		t.Errorf("it exited with %d", got.status)
	} else {
		u.has(got.stdout, "+ status: Thank you, Ada. Sencha will go to Portugal, gift wrapped.", "PASS")
	}
}
