// Package filestore keeps named things as private files in one folder of GW_HOME.
package filestore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

const longestName = 100

var (
	validName = regexp.MustCompile(`^[\pL\pN_](?:[\pL\pM\pN_.@+ -]*[\pL\pM\pN_])?$`)
	// Device matches the file names that Windows takes for devices, whatever follows the dot.
	Device = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)
)

// Shelf is a folder with a file for each name.
type Shelf struct {
	Home home.Dir
	// Kind is what one thing is called, in messages.
	Kind, Folder, Ending string
}

// Path returns a name's file. No name can lead out of the folder.
func (s Shelf) Path(name string) (string, error) {
	if !validName.MatchString(name) || len(name) > longestName || Device.MatchString(name) {
		return "", problem.New(problem.BadRequest, "%.120q cannot be the name of a %s", name, s.Kind).
			Try("use letters and digits, with spaces or . _ - @ + between them, in at most %d bytes", longestName)
	}
	return s.Home.Path(s.Folder, name+s.Ending), nil
}

// Names lists what is there, in order.
func (s Shelf) Names() (names []string) {
	entries, _ := os.ReadDir(s.Home.Path(s.Folder)) // There is no folder until something is saved.
	for _, entry := range entries {
		if name, isOurs := strings.CutSuffix(entry.Name(), s.Ending); isOurs {
			names = append(names, name)
		}
	}
	return names
}

// Read returns a name's content.
func (s Shelf) Read(name string) ([]byte, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return data, s.explain(name, err)
}

// Write replaces a name's content in one step, and returns its path.
func (s Shelf) Write(name string, data []byte) (string, error) {
	path, err := s.Path(name)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return "", err
	}
	return path, home.WriteFile(path, data)
}

// Delete removes a name.
func (s Shelf) Delete(name string) (*catalog.Deleted, error) {
	path, err := s.Path(name)
	if err == nil {
		err = s.explain(name, os.Remove(path))
	}
	if err != nil {
		return nil, err
	}
	return &catalog.Deleted{Deleted: true, Said: catalog.Said{Message: "deleted " + name}}, nil
}

func (s Shelf) explain(name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	missing := problem.New(problem.NotFound, "there is no %s %q", s.Kind, name)
	if names := s.Names(); len(names) > 0 {
		return missing.Try("%s", spelling.Suggest(name, names))
	}
	return missing.Try("none has been saved")
}

// Unreadable is the failure for a file that is there but cannot be used.
func (s Shelf) Unreadable(name, why string) *problem.Error {
	return problem.New(problem.Unreadable, "the %s %q %s", s.Kind, name, why).
		Try("its file is kept, at %s; use another name, or delete it", s.Home.Path(s.Folder, name+s.Ending))
}
