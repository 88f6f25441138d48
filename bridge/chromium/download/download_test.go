package download

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

func newTestFolder(t *testing.T) *Folder {
	folder := NewFolder(home.Dir(t.TempDir()))
	if _, err := folder.Restart(); err != nil {
		t.Fatal(err)
	}
	return folder
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func begin(folder *Folder, id, session, name string) *File {
	return folder.Begin(id, session, "http://site.test/"+name, name, func(catalog.Download) {})
}

func TestSafeName(t *testing.T) {
	tests := []struct{ name, suggested, want string }{
		{"ordinary", "Résumé 2031.pdf", "Résumé 2031.pdf"},
		{"parent folders", "../../.profile", "_.._.profile"},
		{"Windows path", `..\x.txt`, "_x.txt"},
		{"flag", "--help", "help"},
		{"shell expansion", "$(id).csv", "_(id).csv"},
		{"text direction override", "evil\u202etxt.exe", "evil_txt.exe"},
		{"Windows device", "NUL.txt", "_NUL.txt"},
		{"nothing left", "..", "download"},
		{"too long", strings.Repeat("é", 200) + ".zip", strings.Repeat("é", 75) + ".zip"},
	}
	for _, test := range tests {
		if got := safeName(test.suggested); got != test.want {
			t.Errorf("%s: safeName(%q) = %q, want %q", test.name, test.suggested, got, test.want)
		}
	}
}

func TestNamesAreUnique(t *testing.T) {
	folder := newTestFolder(t)
	writeFile(t, filepath.Join(folder.path, "a.tar.gz"), "on disk")
	first := begin(folder, "1", "s", "a.tar.gz").State().Filename
	second := begin(folder, "2", "s", "A-2.tar.gz").State().Filename
	if first != "a-2.tar.gz" || second != "A-2-2.tar.gz" {
		t.Errorf("the names are %q and %q, want a-2.tar.gz and A-2-2.tar.gz", first, second)
	}
}

func TestProgress(t *testing.T) {
	tests := []struct {
		name, browserState string
		// browserWrote says whether the partial file exists, and nameTaken whether another file has got the name.
		browserWrote, nameTaken bool
		wantState, wantName     string
	}{
		{"still going", "inProgress", true, false, catalog.Downloading, "a.txt"},
		{"completed", "completed", true, false, catalog.Downloaded, "a.txt"},
		{"name taken meanwhile", "completed", true, true, catalog.Downloaded, "a-2.txt"},
		{"completed without a file", "completed", false, false, catalog.DownloadFailed, "a.txt"},
		{"cancelled", "canceled", true, false, catalog.DownloadFailed, "a.txt"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := newTestFolder(t)
			finished := false
			file := folder.Begin("id", "s", "http://site.test/", "a.txt", func(catalog.Download) { finished = true })
			if test.browserWrote {
				writeFile(t, folder.partialPath("id"), "data")
			}
			if test.nameTaken {
				writeFile(t, file.State().Path, "another file")
			}
			folder.Progress("id", test.browserState, 4, 4)

			got := file.State()
			if got.State != test.wantState || got.Filename != test.wantName {
				t.Errorf("%s is %s, want %s to be %s", got.Filename, got.State, test.wantName, test.wantState)
			}
			content, _ := os.ReadFile(got.Path)
			wantFinished := test.wantState == catalog.Downloaded
			if finished != wantFinished || (string(content) == "data") != wantFinished {
				t.Errorf("finished = %v and the file holds %q, want finished = %v", finished, content, wantFinished)
			}
		})
	}
}

func TestARefusedDownloadIsDeleted(t *testing.T) {
	folder := newTestFolder(t)
	writeFile(t, folder.partialPath("refused"), "data")
	folder.Progress("refused", "completed", 4, 4)
	if _, err := os.Stat(folder.partialPath("refused")); err == nil {
		t.Error("the file of a download that was never accepted is still there")
	}
}

func TestCompleteFromCopiesOnlyTheDownload(t *testing.T) {
	tests := []struct {
		name string
		size int64
		age  time.Duration
		want string
	}{
		{"a fresh file of the right size", 4, 0, catalog.Downloaded},
		{"a file of another size", 5, 0, catalog.DownloadFailed},
		{"an old file", 4, time.Hour, catalog.DownloadFailed},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			folder := newTestFolder(t)
			file := begin(folder, "id", "s", "a.txt")
			source := filepath.Join(t.TempDir(), "a.txt")
			writeFile(t, source, "data")
			if err := os.Chtimes(source, time.Time{}, time.Now().Add(-test.age)); err != nil {
				t.Fatal(err)
			}
			folder.CompleteFrom("id", source, test.size)
			if got := file.State().State; got != test.want {
				t.Errorf("state = %s, want %s", got, test.want)
			}
		})
	}
}

func TestRestartFailsUnfinishedDownloads(t *testing.T) {
	folder := newTestFolder(t)
	file := begin(folder, "id", "s", "a.txt")
	if !folder.InProgress() {
		t.Error("a download that has begun is not in progress")
	}
	if _, err := folder.Restart(); err != nil {
		t.Fatal(err)
	}
	if state := file.State().State; state != catalog.DownloadFailed || folder.InProgress() {
		t.Errorf("after a restart the download is %s", state)
	}
}

func TestListShowsOwnAndUntrackedFiles(t *testing.T) {
	folder := newTestFolder(t)
	for name, session := range map[string]string{"mine.txt": "s", "deleted.txt": "s", "theirs.txt": "other"} {
		begin(folder, name, session, name)
		writeFile(t, folder.partialPath(name), "data")
		folder.Progress(name, "completed", 4, 4)
	}
	writeFile(t, filepath.Join(folder.path, "earlier.txt"), "data")
	if err := os.Remove(filepath.Join(folder.path, "deleted.txt")); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range folder.List("s") {
		got = append(got, file.Filename)
	}
	slices.Sort(got)
	if want := []string{"earlier.txt", "mine.txt"}; !slices.Equal(got, want) {
		t.Errorf("List = %q, want %q", got, want)
	}
}
