package layout

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codePattern    = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	linkPattern    = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]*))?\)`)
	headingPattern = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor    = regexp.MustCompile(`[^\w -]`)
)

// hasHeading reports whether a Markdown file has a heading with this anchor, as GitHub makes them.
func hasHeading(t *testing.T, path, anchor string) bool {
	for _, heading := range headingPattern.FindAllStringSubmatch(readFile(t, path), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	topLevel, _ := filepath.Glob(root + "/*.md")
	manual, _ := filepath.Glob(root + "/docs/*.md")
	if len(manual) == 0 {
		t.Fatal("no docs were found")
	}
	for _, page := range append(topLevel, manual...) {
		prose := codePattern.ReplaceAllString(readFile(t, page), "")
		for _, link := range linkPattern.FindAllStringSubmatch(prose, -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasHeading(t, target, anchor) {
				t.Errorf("%s links to #%s, which %s does not have", page, anchor, target)
			}
		}
	}
}
