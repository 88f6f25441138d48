package filestore

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gateway/libs/home"
	"gateway/libs/problem"
)

func newStore(t *testing.T) Store {
	return Store{Home: home.Dir(t.TempDir()), Kind: "note", Folder: "notes", Extension: ".txt"}
}

func TestNames(t *testing.T) {
	store := newStore(t)
	for _, c := range []struct {
		name  string
		valid bool
	}{
		{"shop", true},
		{"ada@shop.test + 2", true},
		{"Bücher", true},
		{"console", true},
		{strings.Repeat("a", maxNameBytes), true},
		{strings.Repeat("a", maxNameBytes+1), false},
		{"", false},
		{"..", false},
		{"../shop", false},
		{"a/b", false},
		{`a\b`, false},
		{".hidden", false},
		{"shop.", false},
		{"CON", false},
		{"com1.old", false},
	} {
		_, err := store.Path(c.name)
		if problem.Is(err, problem.BadRequest) == c.valid {
			t.Errorf("Path(%q) gives error %v, want valid = %v", c.name, err, c.valid)
		}
	}
}

func TestWriteReadListDelete(t *testing.T) {
	store := newStore(t)
	for _, item := range [][2]string{{"tea", "old"}, {"coffee", "black"}, {"tea", "green"}} {
		path, err := store.Write(item[0], []byte(item[1]))
		if err != nil {
			t.Fatal(err)
		}
		info, err := os.Stat(path)
		if err != nil {
			t.Fatal(err)
		}
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v, want it private", path, info.Mode())
		}
	}
	if err := os.WriteFile(store.Home.Path("notes", "other.bak"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got, want := store.Names(), []string{"coffee", "tea"}; !slices.Equal(got, want) {
		t.Errorf("Names() = %q, want %q", got, want)
	}
	data, err := store.Read("tea")
	if err != nil || string(data) != "green" {
		t.Errorf("Read(tea) = %q, %v; want the second content", data, err)
	}

	if _, err := store.Delete("tea"); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Delete("tea"); !problem.Is(err, problem.NotFound) {
		t.Errorf("a second Delete gives %v, want NOT_FOUND", err)
	}
	_, err = store.Read("cofee")
	if !problem.Is(err, problem.NotFound) || !strings.Contains(problem.From(err).Hint, "coffee") {
		t.Errorf("Read of a misspelt name gives %v, want NOT_FOUND that suggests coffee", err)
	}
}
