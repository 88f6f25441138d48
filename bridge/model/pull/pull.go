// Package pull installs the embedding model, classifiers and ONNX Runtime in the models folder. The default model and
// the runtime are verified against checksums that are compiled in.
package pull

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gateway/bridge/model"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// The default embedding model's repository and commit on Hugging Face.
const (
	repository = "Xenova/all-MiniLM-L6-v2"
	revision   = "751bff37182d3f1213fa05d7196b954e230abad9"
)

// The default model's files, and its ID.
var (
	weights = file{
		"onnx/" + model.WeightsFile,
		"759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
		90387606,
	}
	tokenizer = file{model.TokenizerFile, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", 711661}
	defaultID = idOf(weights.sha256, tokenizer.sha256)
)

// idOf derives a model's ID from the checksums of its two files. The ID is the first 6 bytes of a hash, in hexadecimal.
func idOf(weights, tokenizer string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(weights+tokenizer)))
}

// Puller installs models and ONNX Runtime.
type Puller struct {
	// Folder is where to install.
	Folder model.Folder
	// From is a folder to copy from, or "" to download.
	From string
	// Progress is called with a line to show as the work proceeds.
	Progress func(line string)
	// Try embeds a sample text with a model whose files are in place, to check the model before it is put in use.
	Try func(id string) ([][]float32, error)
}

// Pull installs an embedding model and ONNX Runtime. The model that is in use stays in use until the new one has run
// successfully. A file lock makes concurrent pulls take turns.
func (p Puller) Pull(ctx context.Context) (installed model.Installed, err error) {
	if _, err := p.Folder.Make(); err != nil {
		return installed, err
	}
	lock := flock.New(p.Folder.Path("pull.lock"))
	defer lock.Close()
	// Try for the lock every 100 ms, until ctx ends.
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return installed, err
	}
	former, _ := p.Folder.Installed() // A missing or damaged manifest is about to be replaced.
	installed, err = p.placeModel(ctx)
	if err != nil {
		return installed, err
	}
	if err := p.installRuntime(ctx); err != nil {
		return installed, err
	}
	vectors, err := p.Try(installed.ID)
	// One of the two models is left unused: the new model if its trial fails, and otherwise the former model.
	unusedID := installed.ID
	if err == nil {
		installed.Dimensions = len(vectors[0])
		unusedID = former.ID
		err = p.Folder.Install(installed)
	}
	if former.ID != installed.ID {
		p.removeModel(unusedID)
	}
	return installed, err
}

// placeModel downloads or copies the model's files into the folder.
func (p Puller) placeModel(ctx context.Context) (model.Installed, error) {
	if p.From == "" {
		return model.Installed{Name: repository, ID: defaultID}, p.download(ctx)
	}
	id, err := p.copyModel()
	if id == defaultID {
		return model.Installed{Name: repository, ID: id}, err
	}
	return model.Installed{Name: filepath.Base(p.From), ID: id}, err
}

// removeModel deletes a model that is not in use. The default model is kept, so that it need not be downloaded again.
func (p Puller) removeModel(id string) {
	// The ID may come from a missing or damaged manifest, and must not name the whole folder or anything outside it.
	isWellFormed := len(id) == len(defaultID)
	if isWellFormed && id != defaultID {
		_ = os.RemoveAll(p.Folder.Path(filepath.Base(id))) // A model that stays only takes up space.
	}
}

// hubURL returns the URL of a file on Hugging Face, or on the mirror that HF_ENDPOINT names.
func hubURL(repository, revision, file string) string {
	endpoint := cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co")
	return strings.TrimRight(endpoint, "/") + "/" + repository + "/resolve/" + revision + "/" + file
}

// download fetches the default model.
func (p Puller) download(ctx context.Context) error {
	for _, wanted := range []file{tokenizer, weights} {
		url := hubURL(repository, revision, wanted.name)
		destination := p.Folder.Path(defaultID, path.Base(wanted.name))
		if err := p.fetch(ctx, url, wanted, destination); err != nil {
			return err
		}
	}
	return nil
}

// copyModel copies a model from p.From into the folder, and returns the model's ID.
func (p Puller) copyModel() (id string, err error) {
	var sources []string
	for _, name := range []string{model.WeightsFile, model.TokenizerFile} {
		// From may be a plain folder, a Hugging Face repository, or another machine's models folder.
		var found []string
		for _, pattern := range []string{name, "onnx/" + name, "*/" + name} {
			matches, _ := fs.Glob(os.DirFS(p.From), pattern) // The patterns are valid.
			found = append(found, matches...)
		}
		if len(found) == 0 {
			return "", problem.New(problem.BadRequest, "%s has no %s", p.From, name).
				Try("give a folder with %s and %s", model.WeightsFile, model.TokenizerFile)
		}
		sources = append(sources, filepath.Join(p.From, found[0]))
	}
	id = idOf(checksum(sources[0]), checksum(sources[1]))
	if _, err := p.Folder.Make(id); err != nil {
		return "", err
	}
	for _, source := range sources {
		data, err := os.ReadFile(source)
		if err == nil {
			err = home.WriteFile(p.Folder.Path(id, filepath.Base(source)), data)
		}
		if err != nil {
			return "", err
		}
	}
	return id, nil
}
