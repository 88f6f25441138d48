package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gateway/libs/home"
)

// write creates an executable file in the user's folder, and returns its path.
func (u *user) write(name, content string) string {
	u.Helper()
	path := filepath.Join(u.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		u.Fatal(err)
	}
	return path
}

// read returns the content of a file. A relative path starts at the user's folder.
func (u *user) read(path string) string {
	u.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(u.folder, path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func (u *user) makeFolders(names ...string) {
	u.Helper()
	for _, name := range names {
		if err := os.MkdirAll(filepath.Join(u.folder, name), 0o755); err != nil {
			u.Fatal(err)
		}
	}
}

// symlink creates a symbolic link to target in the user's folder.
func (u *user) symlink(target, name string) {
	u.Helper()
	if err := os.Symlink(target, filepath.Join(u.folder, name)); err != nil {
		u.Fatal(err)
	}
}

// configure replaces the config.toml in the user's state folder.
func (u *user) configure(text string) {
	if err := os.MkdirAll(u.home, 0o700); err != nil {
		u.Fatal(err)
	}
	if err := home.WriteFile(filepath.Join(u.home, home.ConfigFile), []byte(text)); err != nil {
		u.Fatal(err)
	}
}

// writeRecipe writes the recipe r.yaml. It adds the version line, and replaces SITE with the URL of the site.
func (u *user) writeRecipe(steps string) {
	u.write("r.yaml", "version: 1\n"+strings.ReplaceAll(steps, "SITE", u.site.URL))
}

// stateFilesContaining lists the files of the state folder that contain a text, in UTF-8 or in UTF-16.
func (u *user) stateFilesContaining(text string) (paths []string) {
	utf16 := strings.Join(strings.Split(text, ""), "\x00")
	_ = filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			if bytes.Contains(data, []byte(text)) || bytes.Contains(data, []byte(utf16)) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}
