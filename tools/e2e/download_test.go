package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestDownloadsGetSafeNamesOfTheirOwn(t *testing.T) {
	u := newHostOwner(t)
	folder := filepath.Join(u.home, "downloads")
	u.open(`<a href='/download?name=rows.json&body={"n":1}'>One</a> ` +
		`<a href='/download?name=rows.json&body={"n":2}' target=_blank>Two</a>
		<a href="data:,three" download="../-$(x).txt">Three</a>`)
	u.has(u.do("act click @One"), "download: "+folder+"/rows.json")
	u.equal(u.read(folder+"/rows.json"), `{"n":1}`)
	u.do("act click @Two")
	u.equal(u.do("browser downloads --wait"), folder+"/rows-2.json (7 bytes)")
	u.equal(u.do("observe json rows-2.json n --source download_file"), "2")
	u.refused("NOT_FOUND", "observe json ../host.json --source download_file")
	u.do("act click @Three")
	third := decode[catalog.Downloads](u, "browser downloads --wait").Downloads[0]
	pathIsSafe := filepath.Dir(third.Path) == folder && !strings.ContainsAny(third.Filename, "$/")
	if !pathIsSafe || u.read(third.Path) != "three" {
		t.Errorf("%+v", third)
	}
	u.equal(u.with("GW_SESSION=other").do("browser downloads"), "no downloads")
	recordCalledTools(u.home)
	u.do("browser stop")
	u.has(u.do("browser downloads"), "rows.json (7 bytes)", "rows-2.json")
}

func TestWaitingForADownload(t *testing.T) {
	u := newHostOwner(t)
	finish := make(chan bool)
	u.site.Mux.HandleFunc("/big", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.FormValue("name"))
		w.Header().Set("Content-Length", "200000")
		_, _ = w.Write(make([]byte, 100000))
		w.(http.Flusher).Flush()
		select {
		case whole := <-finish:
			if whole {
				_, _ = w.Write(make([]byte, 100000))
			}
		case <-r.Context().Done():
		}
	})
	u.open(`<a href="/big?name=big.bin">Big</a> <a href="/big?name=cut.bin">Cut</a>`)
	u.has(u.refused("TIMEOUT", "browser downloads --wait --timeout 1ms"), "no download has begun")
	u.has(u.do("act click @Big"), "still pending: big.bin is at ")
	u.repeatUntil("big.bin is at 50% of 200 kB", "browser downloads")
	path := filepath.Join(u.home, "downloads/big.bin")
	if _, err := os.Stat(path); err == nil {
		t.Error("half a file has its name")
	}
	go func() { finish <- true }()
	u.equal(u.do("browser downloads --wait"), path+" (200 kB)")
	u.equal(fmt.Sprint(len(u.read(path))), "200000")

	u.do("act click @Cut")
	// The browser tries again a few times.
	close(finish)
	u.has(u.refused("DOWNLOAD_FAILED", "browser downloads --wait"), "cut.bin failed")
}

// --wait is for the download of the last action, even while an older one is unfinished.
func TestAnEarlierDownloadIsNotWaitedFor(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<a href="/endless" download=endless.bin>Endless</a> <a href="/download?name=small.txt&body=hi">Small</a>`)
	u.site.Mux.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write(make([]byte, 100000))
		<-r.Context().Done()
	})
	u.do("act click @Endless")
	u.repeatUntil("endless.bin", "browser downloads")
	u.do("act click @Small")
	u.equal(u.do("browser downloads --wait"), filepath.Join(u.home, "downloads/small.txt")+" (2 bytes)")
}
