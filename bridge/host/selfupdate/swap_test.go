package selfupdate

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFiles(t *testing.T, folder string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		must(t, writeFile(filepath.Join(folder, name), strings.NewReader(content), 0o755))
	}
}

// readFiles returns the content of each file under a folder, and "link" for a symbolic link.
func readFiles(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			files[name] = "link"
			return nil
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func checkFiles(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	if got := readFiles(t, folder); !maps.Equal(got, want) {
		t.Errorf("the files are\n%q, want\n%q", got, want)
	}
}

func TestSwappingOneByOneReplacesAllOrNone(t *testing.T) {
	old := map[string]string{"gw-act": "old", "gw-host": "old"}
	released := map[string]string{"gw-act": "new", "gw-added": "new", "gw-host": "new"}
	// The release has no gw-last, so replacing it fails after the others have been replaced.
	for names, want := range map[string]map[string]string{
		"gw-act gw-added gw-host":         released,
		"gw-act gw-added gw-host gw-last": old,
	} {
		folder := t.TempDir()
		writeFiles(t, folder, old)
		writeFiles(t, filepath.Join(folder, workFolder, newFolder, "bin"), released)
		err := swapOneByOne(folder, strings.Fields(names))
		if shouldFail := strings.Contains(names, "gw-last"); shouldFail != (err != nil) {
			t.Errorf("%s: got %v", names, err)
		}
		must(t, finishSwap(folder))
		checkFiles(t, folder, want)
	}
}

func TestPackageManagersAreKnownByTheirFolders(t *testing.T) {
	for folder, want := range map[string]string{
		"/usr/lib/node_modules/@owner/gateway/bin":                     "npm",
		`C:\Users\ada\AppData\Roaming\npm\node_modules\@o\gateway\bin`: "npm",
		"/opt/homebrew/Cellar/gateway/1.0.0/bin":                       "Homebrew",
		"/nix/store/abc-gateway-1.0.0/bin":                             "Nix",
		`C:\Users\ada\Scoop\apps\gateway\current\bin`:                  "Scoop",
		"/usr/bin":             "the system's package manager",
		"/usr/local/bin":       "",
		"/home/ada/.local/bin": "",
		"/home/ada/snap/bin":   "",
		"/opt/gateway/bin":     "",
		`C:\Tools\gateway\bin`: "",
	} {
		if got, _ := managerOf(folder); got.name != want {
			t.Errorf("%s belongs to %q, want %q", folder, got.name, want)
		}
	}
}
