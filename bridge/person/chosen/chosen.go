// Package chosen keeps the files that the person has chosen in the HUD for a page. The HUD may run on another machine,
// so it sends copies. The browser reads a file only when the page uses it, so the copies stay until the host ends.
package chosen

import (
	"crypto/rand"
	"errors"
	"io"
	"mime/multipart"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gateway/libs/problem"
)

// FolderName names the folder of the copies.
const FolderName = "chosen-files"

// Store holds the copies. Its zero value is ready, and it is safe for concurrent use.
type Store struct {
	mu sync.Mutex
	// roots holds the folders that have copies.
	roots map[string]bool
	// choices holds the choices that no page has been given yet, by their IDs.
	choices map[string]Choice
}

// Choice is what the person has chosen at one time.
type Choice struct {
	// Files has the path of each copy.
	Files []string
	// Folder is the path of the topmost folder of the first file. It is the chosen folder, if a folder was chosen.
	Folder string
}

// Paths returns the paths for a control that takes either files or one folder.
func (c Choice) Paths(takesFolder bool) []string {
	if takesFolder {
		return []string{c.Folder}
	}
	return c.Files
}

// Save copies the parts of a form into a new folder under parent, and returns the ID for Take. Each part's name is the
// file's relative path, percent-encoded, and begins with a folder. If Save fails, nothing is kept.
func (s *Store) Save(parent string, form *multipart.Reader) (id string, err error) {
	id = rand.Text()
	folder := filepath.Join(s.useRoot(parent), id)
	choice, err := saveParts(folder, form)
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choices[id] = choice
	return id, nil
}

// useRoot returns the folder of the copies under parent. At its first use, it deletes what a killed host has left there.
func (s *Store) useRoot(parent string) string {
	root := filepath.Join(parent, FolderName)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.roots == nil {
		s.roots = map[string]bool{}
		s.choices = map[string]Choice{}
	}
	if !s.roots[root] {
		s.roots[root] = true
		_ = os.RemoveAll(root) // Close tries again.
	}
	return root
}

func saveParts(folder string, form *multipart.Reader) (choice Choice, err error) {
	for {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) && len(choice.Files) > 0 {
			return choice, nil
		}
		if errors.Is(err, io.EOF) {
			return choice, problem.New(problem.BadRequest, "no file was chosen").Try("choose one")
		}
		if err != nil {
			return choice, err
		}
		name, _ := url.PathUnescape(part.FormName()) // A wrong encoding gives "", which is refused below.
		topFolder, _, hasFolder := strings.Cut(name, "/")
		local, err := filepath.Localize(name)
		if err != nil || !hasFolder {
			return choice, problem.New(problem.BadRequest, "a file cannot be named %.200q on Gateway's machine", name).
				Try("rename it")
		}
		path := filepath.Join(folder, local)
		if err := saveFile(path, part); err != nil {
			return choice, err
		}
		if len(choice.Files) == 0 {
			choice.Folder = filepath.Join(folder, topFolder)
		}
		choice.Files = append(choice.Files, path)
	}
}

func saveFile(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// Take returns the choice that Save has stored under an ID. An ID works once.
func (s *Store) Take(id string) (Choice, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	choice, exists := s.choices[id]
	delete(s.choices, id)
	if !exists {
		return choice, problem.New(problem.NotFound, "the chosen files have not arrived").Try("choose them again")
	}
	return choice, nil
}

// Close deletes all copies.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for root := range s.roots {
		_ = os.RemoveAll(root) // The next host tries again.
	}
}
