package home

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"gateway/libs/problem"
)

func TestFindPutsProfilesUnderTheBase(t *testing.T) {
	base := t.TempDir()
	t.Setenv("GW_HOME", base)
	for profile, want := range map[string]string{
		"":        base,
		"default": base,
		"work":    filepath.Join(base, "profiles", "work"),
	} {
		t.Setenv("GW_PROFILE", profile)
		dir, err := Find()
		if err != nil || string(dir) != want || string(dir.Base()) != base {
			t.Errorf("profile %q: got %s with the base %s (%v), want %s", profile, dir, dir.Base(), err, want)
		}
	}
}

func TestFindRefusesAProfileThatIsNotOneVisibleFolder(t *testing.T) {
	t.Setenv("GW_HOME", t.TempDir())
	for _, profile := range []string{"..", ".hidden", "a/b", `a\b`, "c:", strings.Repeat("a", 65)} {
		t.Setenv("GW_PROFILE", profile)
		if dir, err := Find(); !problem.Is(err, problem.BadRequest) {
			t.Errorf("profile %q: got %s (%v), want %s", profile, dir, err, problem.BadRequest)
		}
	}
}

func TestAFailedWriteLeavesOnlyTheOldFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "state")
	if err := WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("the source broke")
	source := io.MultiReader(strings.NewReader("half of the new"), iotest.ErrReader(broken))
	if err := WriteStream(path, source); !errors.Is(err, broken) {
		t.Errorf("got the error %v, want %v", err, broken)
	}
	if content, err := os.ReadFile(path); string(content) != "old" {
		t.Errorf("the file has %q (%v), want its old content", content, err)
	}
	if files, err := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder has %v (%v), want no temporary file", files, err)
	}
}

func TestASessionStaysIsolatedUntilItIsReleased(t *testing.T) {
	for name, release := range map[string]func(Dir){
		"by its name":       func(dir Dir) { dir.UnmarkIsolated("guest") },
		"with all sessions": Dir.ForgetSessions,
	} {
		dir := Dir(t.TempDir())
		if err := dir.MarkIsolated("guest"); err != nil {
			t.Fatal(err)
		}
		if !dir.IsIsolated("guest") || dir.IsIsolated("other") {
			t.Errorf("%s: want only the marked session to be isolated", name)
		}
		release(dir)
		if dir.IsIsolated("guest") {
			t.Errorf("%s: the session is still isolated", name)
		}
	}
}
