package chosen

import (
	"bytes"
	"mime/multipart"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"gateway/libs/problem"
)

// formOf returns a form with a file for each path, whose content is that path.
func formOf(t *testing.T, paths ...string) *multipart.Reader {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, path := range paths {
		if err := form.WriteField(url.PathEscape(path), path); err != nil {
			t.Fatal(err)
		}
	}
	if err := form.Close(); err != nil {
		t.Fatal(err)
	}
	return multipart.NewReader(&body, form.Boundary())
}

func TestCopiesKeepTheirNamesUntilTheStoreCloses(t *testing.T) {
	var store Store
	parent := t.TempDir()
	paths := []string{"Fotos/Größe 100%.txt", "Fotos/old/Größe 100%.txt"}
	id, err := store.Save(parent, formOf(t, paths...))
	if err != nil {
		t.Fatal(err)
	}
	choice, err := store.Take(id)
	if err != nil || len(choice.Files) != len(paths) || filepath.Base(choice.Paths(true)[0]) != "Fotos" {
		t.Fatalf("took %+v, %v; want two files in the folder Fotos", choice, err)
	}
	for i, file := range choice.Paths(false) {
		content, err := os.ReadFile(file)
		if string(content) != paths[i] || filepath.Base(file) != "Größe 100%.txt" {
			t.Errorf("%s has %q, %v; want %q", file, content, err, paths[i])
		}
	}
	if _, err := store.Take(id); !problem.Is(err, problem.NotFound) {
		t.Errorf("taking the choice again: %v, want %s", err, problem.NotFound)
	}
	store.Close()
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}

func TestARefusedChoiceLeavesNothing(t *testing.T) {
	for _, paths := range [][]string{{}, {"a.txt"}, {"0/a.txt", "0/../../b.txt"}, {"/0/a.txt"}} {
		var store Store
		parent := t.TempDir()
		_, err := store.Save(parent, formOf(t, paths...))
		left, _ := os.ReadDir(filepath.Join(parent, FolderName))
		if !problem.Is(err, problem.BadRequest) || len(left) > 0 {
			t.Errorf("%q: %v with %v left, want %s and nothing", paths, err, left, problem.BadRequest)
		}
	}
}
