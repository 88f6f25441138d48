package logfile

import (
	"os"
	"path/filepath"
	"testing"

	"gateway/bridge/browsertest"
)

func TestLogsRotate(t *testing.T) {
	folder := t.TempDir()
	log := Open(filepath.Join(folder, "host.log"))
	defer log.Close()
	for range 5 * maxSizeMiB {
		if _, err := log.Write(make([]byte, 1<<20)); err != nil {
			t.Fatal(err)
		}
	}
	browsertest.Eventually(t, "the oldest logs are deleted", func() bool {
		files, _ := os.ReadDir(folder)
		return len(files) == maxBackups || len(files) == maxBackups+1
	})
}
