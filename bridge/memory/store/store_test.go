package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each file in testdata was written by the version that it is named after, and is never changed.
func TestEveryVersionOpensWhole(t *testing.T) {
	for version := range migrations {
		path := filepath.Join(t.TempDir(), "a ?#%20 folder", "memory.db")
		_ = os.Mkdir(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, must(os.ReadFile(fmt.Sprintf("testdata/v%d.db", version+1))), 0o600)
		check := func(s *Store) {
			defer s.Close(true)
			pages := must(s.Pages(Filter{}, 0))
			matches := must(s.Match([]string{"tides"}, Filter{}, 9))
			nearest := must(s.Nearest([]float32{1, -1}, Filter{}, 1))
			const want = "[{2 https://a.test/ bookmark https://a.test Mark [sea] 2} " +
				"{1 https://a.test/ page https://a.test Sea [] 1}] " +
				"[{65536 The tide [0.6 -0.8]} {65537  turns. []}] 1 [65536]"
			if got := fmt.Sprint(pages, must(s.PassagesOf(1)), len(matches), nearest); got != want {
				t.Errorf("version %d has\n%s, want\n%s", version+1, got, want)
			}
		}
		check(must(Open(path)))
		if _, err := open(path, append(slices.Clone(migrations), `DELETE FROM pages; SELECT broken`)); err == nil {
			t.Error("a migration that fails has passed")
		}
		check(must(Open(path)))
		check(must(open(path, append(slices.Clone(migrations), `ALTER TABLE pages ADD COLUMN later`))))
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), "newer Gateway") {
			t.Errorf("a later version gives %v", err)
		}
	}
}

func TestOnlyWhatChangesIsEmbeddedAgain(t *testing.T) {
	s := must(Open(filepath.Join(t.TempDir(), "memory.db")))
	defer s.Close(true)
	put := func(passages ...string) { must(0, s.Put(PageText{Page{URL: "u", Title: "t"}, passages})) }
	pending := func(want int) {
		t.Helper()
		if got := must(s.CountPending()); got != want {
			t.Errorf("%d are pending, want %d", got, want)
		}
	}
	put("a", "b", "c")
	must(0, s.UseModel("one"))
	some := must(s.Pending(9))
	for i := range some {
		some[i].Vector = []float32{1}
	}
	put("a", "changed meanwhile", "c")
	must(0, s.SetVectors("one", some))
	pending(1)
	put("a", "changed meanwhile")
	pending(1)
	must(0, s.UseModel("two"))
	pending(2)
}

func TestCommonWordsDoNotHideRareOnes(t *testing.T) {
	if testing.Short() {
		t.Skip("indexes 25,000 passages")
	}
	s := must(Open(filepath.Join(t.TempDir(), "memory.db")))
	defer s.Close(true)
	passages := slices.Concat(
		slices.Repeat([]string{"common other"}, maxScored),
		slices.Repeat([]string{"rare other"}, maxScored/10),
		slices.Repeat([]string{"none"}, maxScored),
		[]string{"rare common"},
	)
	must(0, s.Put(PageText{Page{URL: "u"}, passages}))
	best := must(s.Match([]string{"common", "rare"}, Filter{}, 1))
	if best[1<<positionBits+int64(len(passages)-1)] == 0 {
		t.Errorf("the best is %v", best)
	}
}

func TestNearestLimitsEachPage(t *testing.T) {
	s := must(Open(filepath.Join(t.TempDir(), "memory.db")))
	defer s.Close(true)
	vectors := map[string][]float32{"same": {1, 1}, "near": {1, -1}, "far": {-1, -1}}
	must(0, s.Put(
		PageText{Page{URL: "long"}, slices.Repeat([]string{"same"}, 20)},
		PageText{Page{URL: "short"}, []string{"far", "near"}},
	))
	pending := must(s.Pending(99))
	for i := range pending {
		pending[i].Vector = vectors[pending[i].Text]
	}
	must(0, s.SetVectors("", pending))

	const near, far = 2<<positionBits + 1, 2 << positionBits
	if got := must(s.Nearest(vectors["same"], Filter{}, 9)); len(got) != 9 || got[8] != near {
		t.Errorf("got %v, want 8 passages of the long page and then %d", got, near)
	}
	must(s.Delete(Filter{URLs: []string{"long"}}))
	if got, want := must(s.Nearest(vectors["same"], Filter{}, 9)), []int64{near, far}; !slices.Equal(got, want) {
		t.Errorf("after deleting the long page, got %v, want %v", got, want)
	}
}

func TestADamagedFileIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memory.db")
	content := strings.Repeat("not a database ", 20)
	must(0, os.WriteFile(path, []byte(content), 0o600))
	_, err := Open(path)
	if err == nil || !strings.Contains(err.Error(), "is damaged") || string(must(os.ReadFile(path))) != content {
		t.Errorf("got %v, want an error that says the file is damaged, and no change to the file", err)
	}
}
