// Package home lays out GW_HOME, the folder that holds all of Gateway's state.
package home

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gateway/libs/problem"
)

// Dir is the absolute path of a state folder.
type Dir string

// The names that more than one program knows.
const (
	// ConfigFile is in the base folder, for all profiles.
	ConfigFile     = "config.toml"
	PersonKeyFile  = "person.key"
	ResumeFile     = "resume.age"
	CountersFile   = "sessions.json"
	ProfilesFolder = "profiles"
	IsolatedFolder = "isolated"
)

// profile is the one that GW_PROFILE names, or "" for the default one.
func profile() string {
	if name := os.Getenv("GW_PROFILE"); name != "default" {
		return name
	}
	return ""
}

// Base returns the folder that holds all profiles, for one that Find has returned.
func (d Dir) Base() Dir {
	if profile() == "" {
		return d
	}
	return Dir(filepath.Dir(filepath.Dir(string(d))))
}

// Find returns the profile's folder in GW_HOME, or else in the platform's per-user folder. It creates nothing.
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
		if len(name) > 64 || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || name[0] == '.' {
			return "", problem.New(problem.BadRequest, "%.80q cannot be the name of a profile", name).
				Try("use a word such as work")
		}
		path = filepath.Join(path, ProfilesFolder, name)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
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

// WriteJSON replaces a state file.
func (d Dir) WriteJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return replace(d.Path(name), bytes.NewReader(append(data, '\n')), false)
}

// WriteFile replaces a file with a private one, which is on the disk before the old one goes.
func WriteFile(path string, data []byte) error { return replace(path, bytes.NewReader(data), true) }

// WriteOften is WriteFile without the wait for the disk, for a file that only a power cut may cost.
func WriteOften(path string, data []byte) error { return replace(path, bytes.NewReader(data), false) }

// SweepDrafts removes what writes that were cut short have left. The caller must hold the host's lock.
func (d Dir) SweepDrafts() {
	for _, pattern := range []string{draftName, "*/" + draftName} {
		drafts, _ := fs.Glob(os.DirFS(string(d)), pattern) // The patterns are valid.
		for _, draft := range drafts {
			_ = os.Remove(d.Path(draft)) // It only takes room.
		}
	}
}

const draftName = ".draft-*"

// Draft makes a private file that lasts at most until the next host starts.
func (d Dir) Draft() (*os.File, error) { return os.CreateTemp(string(d), draftName) }

// WriteStream is WriteFile for more than should be held in memory.
func WriteStream(path string, data io.Reader) error { return replace(path, data, true) }

// replace works in one step, so that no reader sees half of a file and a failure leaves the old one.
func replace(path string, data io.Reader, lasting bool) error {
	draft, err := os.CreateTemp(filepath.Dir(path), draftName)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, data)
	if err == nil && lasting {
		err = draft.Sync()
	}
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// AttachmentFile says which browser is used in the place of the host's own.
const AttachmentFile = "attachment.json"

// ForgetSessions makes the next host start with its own browser and no tabs, and with its numbers at 1.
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

// HostLock is held by the host for as long as it lives.
func (d Dir) HostLock() *flock.Flock { return flock.New(d.Path("host.lock")) }

// HostAlive reports whether a host holds the lock. Unlike a request, this neither takes a busy
// host for dead nor takes a stranger on a dead host's port for the host.
func (d Dir) HostAlive() bool {
	lock := d.HostLock()
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
