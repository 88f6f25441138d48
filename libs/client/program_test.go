//go:build unix

package client

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAProgramIsFoundThroughALinkToItsNeighbour(t *testing.T) {
	installed, err := filepath.EvalSymlinks(t.TempDir())
	link := filepath.Join(t.TempDir(), "gw-act")
	host := filepath.Join(installed, "gw-host")
	err = errors.Join(err,
		os.WriteFile(host, nil, 0o755),
		os.WriteFile(filepath.Join(installed, "gw-act"), nil, 0o755),
		os.Symlink(filepath.Join(installed, "gw-act"), link))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := programBeside(link, "gw-host"); got != host {
		t.Errorf("found %q, %v; want %q", got, err, host)
	}
}
