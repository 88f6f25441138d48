// Package home lays out GW_HOME, the folder that holds all of Gateway's state.
package home

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gateway/libs/problem"
)

// Dir is the absolute path of a state folder.
type Dir string

// The files and folders that more than one program uses.
const (
	// ConfigFile is in the base folder, for all profiles.
	ConfigFile     = "config.toml"
	PersonKeyFile  = "person.key"
	ResumeFile     = "resume.age"
	CountersFile   = "sessions.json"
	ProfilesFolder = "profiles"
	IsolatedFolder = "isolated"
)

// profile returns the name in GW_PROFILE, or "" for the default profile.
func profile() string {
	if name := os.Getenv("GW_PROFILE"); name != "default" {
		return name
	}
	return ""
}

// Base returns GW_HOME itself, which holds what all profiles share. d must come from Find.
func (d Dir) Base() Dir {
	if profile() == "" {
		return d
	}
	return Dir(filepath.Dir(filepath.Dir(string(d))))
}

// Find returns the current profile's state folder, under GW_HOME or else under the platform's per-user folder.
// It creates nothing.
func Find() (Dir, error) {
	path := os.Getenv("GW_HOME")
	if path == "" {
		base, err := userStateDir()
		if err != nil {
			return "", problem.New(problem.NoHost, "no folder for Gateway's state: %v", err).Try("set GW_HOME")
		}
		path = filepath.Join(base, "gateway")
	}
	if name := profile(); name != "" {
		if !isFolderName(name) {
			return "", problem.New(problem.BadRequest, "%.80q cannot be the name of a profile", name).
				Try("use a word such as work")
		}
		path = filepath.Join(path, ProfilesFolder, name)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// isFolderName reports whether a name that is not empty can be one visible folder on every platform.
func isFolderName(name string) bool {
	return len(name) <= 64 && filepath.IsLocal(name) && !strings.ContainsAny(name, `/\:`) && name[0] != '.'
}

// Path joins names onto the folder.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Make creates a private subfolder, or with no names the folder itself, and returns its path.
func (d Dir) Make(names ...string) (string, error) {
	path := d.Path(names...)
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", problem.New(problem.NoHost, "cannot create the state folder: %v", err).
			Try("set GW_HOME to a folder that you can write")
	}
	return path, nil
}

// ReadJSON decodes a state file.
func (d Dir) ReadJSON(name string, value any) error {
	data, err := os.ReadFile(d.Path(name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", d.Path(name), err)
	}
	return nil
}

// WriteJSON replaces a state file atomically, without waiting for the disk.
func (d Dir) WriteJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replace(d.Path(name), bytes.NewReader(append(data, '\n')), false)
}

// AttachmentFile names the browser that the host attaches to, instead of launching its own.
const AttachmentFile = "attachment.json"

// ForgetSessions makes the next host start with its own browser and no tabs, and number tabs and marks from 1.
func (d Dir) ForgetSessions() {
	for _, name := range []string{ResumeFile, CountersFile, AttachmentFile} {
		_ = os.Remove(d.Path(name)) // There may be none.
	}
	_ = os.RemoveAll(d.Path(isolatedNamesFolder)) // A mark that stays only keeps a session isolated.
}

// HostFile is the name of the file that holds a Host.
const HostFile = "host.json"

// Host tells clients where the running host is.
type Host struct {
	PID     int    `json:"pid"`
	URL     string `json:"url"`
	Token   string `json:"token"`
	Version string `json:"version"`
}

// HostLock returns the file lock that the host holds for as long as it runs.
func (d Dir) HostLock() *flock.Flock { return flock.New(d.Path("host.lock")) }

// HostAlive reports whether a host holds the lock. A test request would mistake a busy host
// for a dead one, and another program on a dead host's port for the host.
func (d Dir) HostAlive() bool {
	lock := d.HostLock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
