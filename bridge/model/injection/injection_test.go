package injection

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/model"
)

func TestEveryShortRunOfWordsIsWholeInSomePassage(t *testing.T) {
	for _, length := range []int{overlapWords, passageWords, passageWords + 1, 350} {
		var words []string
		for i := range length {
			words = append(words, fmt.Sprintf("w%03d", i))
		}
		passages := splitPassages(strings.Join(words, " "))
		for from := 0; from+overlapWords <= length; from++ {
			run := strings.Join(words[from:from+overlapWords], " ")
			if !slices.ContainsFunc(passages, func(passage string) bool { return strings.Contains(passage, run) }) {
				t.Fatalf("in a text of %d words, no passage has all of %s", length, run)
			}
		}
	}
}

func TestATextWithoutSpacesIsSplitToo(t *testing.T) {
	if got := splitPassages(strings.Repeat("語", 2*passageWords*maxWordLength)); len(got) != 3 {
		t.Errorf("got %d passages, want 3", len(got))
	}
}

func TestLabelIndex(t *testing.T) {
	const refused = -1
	for _, c := range []struct {
		name, labels, wanted string
		want                 int
	}{
		{"a usual name", `{"0": "INJECTION", "1": "SAFE"}`, "", 0},
		{"a configured name", `{"0": "INJECTION", "1": "other"}`, "OTHER", 1},
		{"no names", `{}`, "", 1},
		{"a single output", `{"0": "score"}`, "", 0},
		{"unusual names", `{"0": "good", "1": "bad"}`, "", refused},
		{"a configured name that is absent", `{}`, "bad", refused},
	} {
		folder := t.TempDir()
		config := []byte(`{"id2label": ` + c.labels + `}`)
		if err := os.WriteFile(filepath.Join(folder, model.LabelsFile), config, 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := labelIndex(folder, c.wanted)
		if err != nil {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %d (%v), want %d", c.name, got, err, c.want)
		}
	}
}
