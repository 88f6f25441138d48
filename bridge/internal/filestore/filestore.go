// Package filestore stores items that users name, such as recipes and vaults, as private files in a folder of GW_HOME.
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

const maxNameBytes = 100

var (
	validName = regexp.MustCompile(`^[\pL\pN_](?:[\pL\pM\pN_.@+ -]*[\pL\pM\pN_])?$`)
	// DeviceName matches the file names that Windows reserves for devices, with any extension.
	DeviceName = regexp.MustCompile(`(?i)^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)`)
)

// Store is a folder that has one file for each item.
type Store struct {
	Home home.Dir
	// Kind is the word for an item in error messages, such as "recipe".
	Kind string
	// Folder is the name of the folder inside Home.
	Folder string
	// Extension follows an item's name in its file name, and includes the dot.
	Extension string
}

// Path returns the path of an item's file, which need not exist. It rejects names that could lead out of the folder.
func (s Store) Path(name string) (string, error) {
	if !validName.MatchString(name) || len(name) > maxNameBytes || DeviceName.MatchString(name) {
		return "", problem.New(problem.BadRequest, "%.120q cannot be the name of a %s", name, s.Kind).
			Try("use letters and digits, with spaces or . _ - @ + between them, in at most %d bytes", maxNameBytes)
	}
	return s.Home.Path(s.Folder, name+s.Extension), nil
}

// Names returns the names of the stored items, sorted by file name.
func (s Store) Names() (names []string) {
	entries, _ := os.ReadDir(s.Home.Path(s.Folder)) // There is no folder until an item is saved.
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), s.Extension); ok {
			names = append(names, name)
		}
	}
	return names
}

// Read returns an item's content. It fails with NOT_FOUND if there is no such item.
func (s Store) Read(name string) ([]byte, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return data, s.explainMissing(name, err)
}

// Write creates or atomically replaces an item, and returns the path of its file.
func (s Store) Write(name string, data []byte) (string, error) {
	path, err := s.Path(name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, home.WriteFile(path, data)
}

// Delete removes an item, and returns the reply for a tool that deletes. It fails with NOT_FOUND if there is no such
// item.
func (s Store) Delete(name string) (*catalog.Deleted, error) {
	path, err := s.Path(name)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		return nil, s.explainMissing(name, err)
	}
	return &catalog.Deleted{Deleted: true, MessageResult: catalog.MessageResult{Message: "deleted " + name}}, nil
}

// explainMissing turns a missing file into a NOT_FOUND that suggests similar names. Other errors pass through.
func (s Store) explainMissing(name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	missing := problem.New(problem.NotFound, "there is no %s %q", s.Kind, name)
	if names := s.Names(); len(names) > 0 {
		return missing.Try("%s", spelling.Suggest(name, names))
	}
	return missing.Try("none has been saved")
}

// Unreadable returns the error for an item whose file exists but cannot be used. The reason follows the item's name
// in a sentence, as "is damaged" does.
func (s Store) Unreadable(name, reason string) *problem.Error {
	return problem.New(problem.Unreadable, "the %s %q %s", s.Kind, name, reason).
		Try("its file is unchanged, at %s; use another name, or delete it", s.Home.Path(s.Folder, name+s.Extension))
}
