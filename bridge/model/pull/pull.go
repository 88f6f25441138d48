// Package pull installs the embedding model and ONNX Runtime.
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

const (
	repository = "Xenova/all-MiniLM-L6-v2"
	revision   = "751bff37182d3f1213fa05d7196b954e230abad9"
)

var (
	weights = file{
		"onnx/" + model.WeightsFile,
		"759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
		90387606,
	}
	tokenizer = file{model.TokenizerFile, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0", 711661}
	usualID   = idOf(weights.sha256, tokenizer.sha256)
)

func idOf(weights, tokenizer string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(weights+tokenizer)))
}

// Puller says where to.
type Puller struct {
	Folder model.Folder
	// From is a folder to copy from, or "" to download.
	From     string
	Progress func(line string)
	// Try embeds a text with a model that is not installed yet.
	Try func(id string) ([][]float32, error)
}

// Pull leaves the model in use as it is until the new one has run.
func (p Puller) Pull(ctx context.Context) (installed model.Installed, err error) {
	if _, err := p.Folder.Make(); err != nil {
		return installed, err
	}
	lock := flock.New(p.Folder.Path("pull.lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return installed, err
	}
	former, _ := p.Folder.Installed() // Whatever is wrong with it, this replaces it.
	installed = model.Installed{Name: repository, ID: usualID}
	if p.From == "" {
		err = p.download(ctx)
	} else if installed.ID, err = p.copyModel(); installed.ID != usualID {
		installed.Name = filepath.Base(p.From)
	}
	if err == nil {
		err = p.getRuntime(ctx)
	}
	if err != nil {
		return installed, err
	}
	vectors, err := p.Try(installed.ID)
	unused := installed.ID
	if err == nil {
		installed.Dimensions = len(vectors[0])
		unused = former.ID
		err = p.Folder.Install(installed)
	}
	if former.ID != installed.ID && unused != usualID && len(unused) == len(usualID) {
		_ = os.RemoveAll(p.Folder.Path(filepath.Base(unused))) // It only takes room.
	}
	return installed, err
}

func hubURL(repository, revision, file string) string {
	return strings.Join(
		[]string{
			strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
			repository,
			"resolve",
			revision,
			file,
		},
		"/",
	)
}

func (p Puller) download(ctx context.Context) error {
	for _, wanted := range []file{tokenizer, weights} {
		if err := p.fetch(
			ctx,
			hubURL(repository, revision, wanted.name),
			wanted,
			p.Folder.Path(usualID, path.Base(wanted.name)),
		); err != nil {
			return err
		}
	}
	return nil
}

func (p Puller) copyModel() (id string, err error) {
	var sources []string
	for _, name := range []string{model.WeightsFile, model.TokenizerFile} {
		// The second is the hub's layout, and the third that of another machine's models folder.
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
