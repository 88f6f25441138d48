//go:build unix

package e2e

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// modelFolder is where "make test" puts the embedding model.
var modelFolder, _ = filepath.Abs("../../.tools/models")

// buildModel builds gw-model with cgo, once, and checks that the model has been downloaded.
var buildModel = sync.OnceValue(func() error {
	build := exec.Command("go", "build", "-o", binaries+"/", "gateway/tools/gw-model")
	build.Env = append(os.Environ(), "CGO_ENABLED=1")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	_, err := os.Stat(filepath.Join(modelFolder, "models.json"))
	return err
})

// newModelOwner is like newHostOwner, for a test that needs gw-model and its embedding model.
func newModelOwner(t *testing.T) *user {
	u := newHostOwner(t)
	browsertest.Need(t, "a C compiler and make model", buildModel())
	return u
}

// modelPID returns the process ID of the host's gw-model, or 0 if it is not running.
func (u *user) modelPID() int {
	listing, _ := exec.Command("pgrep", "-x", "-P", fmt.Sprint(u.hostInfo().PID), "gw-model").Output()
	return parseInt(strings.TrimSpace(string(listing)))
}

func TestEmbeddingsAgreeWithPython(t *testing.T) {
	u := newModelOwner(t).with("GW_MODELS=" + modelFolder)
	var texts []string
	var want [][]float64
	reference, _ := filepath.Abs("testdata/embeddings/reference.jsonl")
	for line := range strings.Lines(u.read(reference)) {
		var one struct {
			Text   string
			Vector []float64
		}
		if err := json.Unmarshal([]byte(line), &one); err != nil {
			t.Fatal(err)
		}
		// No argument can hold a NUL, which the tokenizer drops.
		texts = append(texts, strings.ReplaceAll(one.Text, "\x00", ""))
		want = append(want, one.Vector)
	}
	got := decode[struct{ Vectors [][]float64 }](u, "model embed", texts...).Vectors
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d vectors for %d texts", len(got), len(want))
	}
	for i := range want {
		for d, value := range want[i] {
			gap := got[i][d] - value
			if gap > 2e-4 || gap < -2e-4 {
				t.Errorf("%q has %v in dimension %d, want %v", texts[i], got[i][d], d, value)
				break
			}
		}
	}
}

func TestMemoryFindsByMeaningOnceThereIsAModel(t *testing.T) {
	u := newModelOwner(t)
	u.configure("[memory]\nmodel_idle = \"3s\"")
	u.addToMemory("shop", "Returns", "Send the goods back within thirty days and we reimburse the purchase price.",
		"sea", "Tides", "The moon pulls the ocean twice a day.")
	const query = "getting my money refunded"
	u.equal(u.recallTitles(query), "")
	u.has(u.do("model list"), "no model")
	u.refused("BAD_REQUEST", "model pull --from", u.folder)
	u.has(u.do("model pull --from", modelFolder), "all-MiniLM-L6-v2, 384 dimensions")
	browsertest.Eventually(t, "the earlier pages get vectors unasked", func() bool { return u.modelPID() != 0 })
	got := decode[catalog.Recalled](u, "memory recall", query)
	foundByMeaning := len(got.Results) == 1 && got.Results[0].Title == "Returns" && got.Results[0].Matched == "meaning"
	if !foundByMeaning || got.Mode != "hybrid" {
		t.Errorf("got %+v", got)
	}
	u.equal(u.recallTitles("--domain sea.test "+query), "")
	pid := u.modelPID()
	if pid != 0 {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	u.open(`<title>Bread</title><p>Knead the dough, let it rise overnight, and put it in a hot oven.`)
	u.equal(u.recallTitles("baking recipe"), "Bread")

	u.do("memory export -o all.parquet")
	rows, err := parquet.ReadFile[struct {
		Title  string    `parquet:"title"`
		Vector []float32 `parquet:"vector,list,optional"`
	}](filepath.Join(u.folder, "all.parquet"))
	if err != nil || len(rows) != 3 || rows[0].Title != "Returns" || len(rows[0].Vector) != 384 {
		t.Fatalf("got %v, %v", rows, err)
	}
	vector := new(bytes.Buffer)
	_ = binary.Write(vector, binary.LittleEndian, rows[0].Vector[:8])
	u.checkMemoryFiles(vector.String(), true)
	u.do("memory forget --domain shop.test")
	u.checkMemoryFiles(vector.String(), false)
	u.equal(u.recallTitles(query), "")
	browsertest.Eventually(t, "the idle model stops", func() bool { return u.modelPID() == 0 })

	weights, _ := filepath.Glob(filepath.Join(u.home, "models/*/model.onnx"))
	_ = os.Truncate(weights[0], 1000)
	u.has(u.try("memory recall moon").String(),
		"Tides", "by words alone, since the model cannot be loaded", "gw-model pull")
}

func TestPullResumesAndChecks(t *testing.T) {
	u := newModelOwner(t)
	var mu sync.Mutex
	fault := "cut"
	ranges := []string{}
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		name := path.Base(r.URL.Path)
		wheels, _ := filepath.Glob(filepath.Join(modelFolder, "*.whl"))
		files, _ := filepath.Glob(filepath.Join(modelFolder, "*", name))
		data, _ := os.ReadFile(append(files, wheels...)[0])
		switch {
		case r.URL.Host != "mirror.test":
			http.Error(w, "it did not come as to a proxy", http.StatusBadGateway)
		case r.URL.Path == "/simple/onnxruntime/":
			fmt.Fprintf(w, `<a href="../../files/%s#sha256=0">it</a>`, filepath.Base(wheels[0]))
		case name == "model.onnx" && fault == "cut" && r.Header.Get("Range") == "":
			w.Header().Set("Content-Length", fmt.Sprint(len(data)))
			_, _ = w.Write(data[:3<<20])
		case name == "model.onnx" && fault == "cut":
			http.Error(w, "down", http.StatusServiceUnavailable)
		default:
			ranges = append(ranges, r.Header.Get("Range"))
			if strings.HasSuffix(name, ".whl") && fault == "forged" {
				data[100]++
			}
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
		}
	}))
	defer mirror.Close()
	set := func(next string) string {
		mu.Lock()
		defer mu.Unlock()
		fault = next
		return strings.Join(ranges, " ")
	}
	u = u.with("HF_ENDPOINT=http://mirror.test/",
		"PIP_INDEX_URL=http://mirror.test/simple", "HTTP_PROXY="+mirror.URL, "HTTPS_PROXY="+mirror.URL)
	u.has(u.refused("DOWNLOAD_FAILED", "model pull"), "503")
	set("forged")
	u.has(u.refused("DOWNLOAD_FAILED", "model pull"), ".whl has the wrong checksum")
	u.has(set(""), "bytes=3145728-")
	u.has(u.do("model list"), "no model")
	u.do("model pull")
	mirror.Close()
	u.has(u.do("model pull")+u.do("model list"), "384 dimensions")
}
