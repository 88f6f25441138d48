package pull

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gateway/bridge/model"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func newPuller(t *testing.T) Puller {
	t.Helper()
	folder := model.Folder{Dir: home.Dir(filepath.Join(t.TempDir(), "models"))}
	return Puller{Folder: folder, Progress: func(string) {}}
}

// serve starts a server, and makes it both the hub and the package index.
func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("PIP_INDEX_URL", server.URL)
	return server.URL
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestFetch(t *testing.T) {
	const content = "0123456789"
	wanted := file{name: "weights", sha256: fmt.Sprintf("%x", sha256.Sum256([]byte(content))), size: 10}
	withRanges := func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
	sending := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
	}
	breakingOff := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") != "" {
			withRanges(w, r)
			return
		}
		w.Header().Set("Content-Length", "10")
		fmt.Fprint(w, content[:3])
	}
	for _, c := range []struct {
		name string
		// existing and partial are the contents of the file and of its .part file beforehand, if they exist.
		existing, partial string
		handler           http.HandlerFunc
		// wantRanges has the Range header of each request.
		wantRanges []string
		wantError  string
	}{
		{"a new file", "", "", withRanges, []string{""}, ""},
		{"the file is already there", content, "", withRanges, nil, ""},
		{"a damaged file is replaced", "damaged", "", withRanges, []string{""}, ""},
		{"a partial file is resumed", "", "0123", withRanges, []string{"bytes=4-"}, ""},
		{"the server ignores the range", "", "0123", sending(content), []string{"bytes=4-"}, ""},
		{"the connection breaks", "", "", breakingOff, []string{"", "bytes=3-"}, ""},
		{"other content", "", "", sending("9876543210"), []string{""}, "wrong checksum"},
		{"a short file", "", "", sending("0123"), []string{""}, "wrong checksum"},
		{"no such file", "", "", http.NotFound, []string{""}, "404"},
	} {
		t.Run(c.name, func(t *testing.T) {
			requests := make(chan string, 10)
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				requests <- r.Header.Get("Range")
				c.handler(w, r)
			})
			path := filepath.Join(t.TempDir(), "weights")
			if c.existing != "" {
				writeFile(t, path, c.existing)
			}
			if c.partial != "" {
				writeFile(t, path+partSuffix, c.partial)
			}

			err := newPuller(t).fetch(t.Context(), url, wanted, path)

			var ranges []string
			for len(requests) > 0 {
				ranges = append(ranges, <-requests)
			}
			if !slices.Equal(ranges, c.wantRanges) {
				t.Errorf("the requests had the ranges %q, want %q", ranges, c.wantRanges)
			}
			if sizeOf(path+partSuffix) > 0 {
				t.Error("a partial file remains")
			}
			got, _ := os.ReadFile(path)
			if c.wantError == "" {
				if err != nil || string(got) != content {
					t.Errorf("the file has %q (%v), want %q", got, err, content)
				}
				return
			}
			if !problem.Is(err, problem.DownloadFailed) || !strings.Contains(err.Error(), c.wantError) || got != nil {
				t.Errorf("the file has %q and the error is %v, want no file and %q", got, err, c.wantError)
			}
		})
	}
}

func TestPullKeepsTheOldModelUntilTheNewOneHasRun(t *testing.T) {
	serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unexpected request for %s", r.URL) })
	puller := newPuller(t)
	pullFromFolder := func(weights string, tryErr error) (model.Installed, error) {
		puller.From = t.TempDir()
		writeFile(t, filepath.Join(puller.From, model.WeightsFile), weights)
		writeFile(t, filepath.Join(puller.From, model.TokenizerFile), "{}")
		writeFile(t, filepath.Join(puller.From, "libonnxruntime.so.1"), "library")
		puller.Try = func(string) ([][]float32, error) { return [][]float32{{1, 0, 0}}, tryErr }
		return puller.Pull(t.Context())
	}
	expectOnly := func(kept, removed model.Installed) {
		t.Helper()
		inUse, err := puller.Folder.Installed()
		if err != nil || inUse.ID != kept.ID || inUse.Dimensions != 3 {
			t.Errorf("the model in use is %+v (%v), want %s", inUse, err, kept.ID)
		}
		keptSize := sizeOf(puller.Folder.Path(kept.ID, model.WeightsFile))
		removedSize := sizeOf(puller.Folder.Path(removed.ID, model.WeightsFile))
		if keptSize == 0 || removedSize > 0 {
			t.Errorf("the model in use has %d bytes, and the unused one %d", keptSize, removedSize)
		}
	}

	first, err := pullFromFolder("first", nil)
	if err != nil {
		t.Fatal(err)
	}
	failure := errors.New("the model does not run")
	broken, err := pullFromFolder("broken", failure)
	if !errors.Is(err, failure) {
		t.Fatalf("pulling a broken model gave the error %v", err)
	}
	expectOnly(first, broken)

	second, err := pullFromFolder("second", nil)
	if err != nil {
		t.Fatal(err)
	}
	expectOnly(second, first)
}

func TestClassifierRefusesANameThatIsNotARepository(t *testing.T) {
	serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("unexpected request for %s", r.URL) })
	for _, name := range []string{"", "model", "a/b/c", "../model", "owner/model?x=1"} {
		if _, err := newPuller(t).Classifier(t.Context(), name); !problem.Is(err, problem.BadRequest) {
			t.Errorf("%q: got the error %v, want %s", name, err, problem.BadRequest)
		}
	}
}

func TestWheelURL(t *testing.T) {
	index := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<a title="new.whl" href="old.whl">old</a> <a href="../files/new.whl#sha256=1">new</a>`)
	})
	got, err := wheelURL(t.Context(), "new.whl")
	if want := index + "/files/new.whl#sha256=1"; err != nil || got != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
	if got, err := wheelURL(t.Context(), "absent.whl"); err == nil {
		t.Errorf("got %s for a wheel that is not listed", got)
	}
}
