package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// pageLine returns a line of input for "gw-memory add", with the URL https://SITE.test/.
func pageLine(site, title, text string) string {
	return fmt.Sprintf(`{"url": "https://%s.test/", "title": %s, "text": %s}`+"\n",
		site, textfmt.Quote(title), textfmt.Quote(text))
}

// addToMemory stores pages. Each page takes three arguments: the name of a site, a title and a text.
func (u *user) addToMemory(fields ...string) {
	u.Helper()
	lines := ""
	for page := range slices.Chunk(fields, 3) {
		lines += pageLine(page[0], page[1], page[2])
	}
	if u.run(lines, "memory", "add").status != 0 {
		u.FailNow()
	}
}

// recallTitles returns the titles of the pages that a query finds, joined by ", ". The query may start with one flag
// and its value.
func (u *user) recallTitles(query string) string {
	u.Helper()
	words := []string{query}
	if strings.HasPrefix(query, "--") {
		words = strings.SplitN(query, " ", 3)
	}
	got := decode[catalog.Recalled](u, "memory recall --limit 20", words...)
	if !got.OK {
		u.Fatalf("%q has failed", query)
	}
	var titles []string
	for _, hit := range got.Results {
		titles = append(titles, hit.Title)
	}
	return strings.Join(titles, ", ")
}

// checkMemoryFiles checks whether the memory's database files contain a text.
func (u *user) checkMemoryFiles(text string, want bool) {
	u.Helper()
	files := slices.DeleteFunc(u.stateFilesContaining(text), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), "memory.db")
	})
	if (len(files) > 0) != want {
		u.Errorf("%q is in %v", text, files)
	}
}
