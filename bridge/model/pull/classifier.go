package pull

import (
	"context"
	"os"
	"path/filepath"
	"regexp"

	"gateway/bridge/model"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// hubName matches a Hugging Face repository's name, OWNER/MODEL.
var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// Classifier installs a text classifier and ONNX Runtime, and returns the classifier's folder. name is a Hugging Face
// repository, or the absolute path of a folder that already has the classifier. The person chooses the classifier, so
// its files have no known checksums.
func (p Puller) Classifier(ctx context.Context, name string) (string, error) {
	folder := p.Folder.Classifier(name)
	if _, err := p.Folder.Make(); err != nil {
		return folder, err
	}
	if filepath.IsAbs(name) {
		return folder, p.installRuntime(ctx)
	}
	if !hubName.MatchString(name) {
		return "", problem.New(problem.BadRequest, "%.80q is neither a folder nor a model's name", name).
			Try("write OWNER/MODEL, as the hub does")
	}
	// The labels come last, since their presence marks the classifier as installed.
	for _, file := range []string{model.WeightsFile, model.TokenizerFile, model.LabelsFile} {
		p.Progress("fetching " + file)
		if err := downloadFromHub(ctx, name, file, folder); err != nil {
			return "", problem.From(downloadError(file, err)).
				Try("the model must have been published as ONNX; set HF_ENDPOINT for a mirror, or give a folder")
		}
	}
	return folder, p.installRuntime(ctx)
}

// downloadFromHub saves one file of a repository in a folder. It looks in the repository's "onnx" subfolder first.
func downloadFromHub(ctx context.Context, repository, file, folder string) error {
	response, err := get(ctx, hubURL(repository, "main", "onnx/"+file), 0)
	if err != nil {
		response, err = get(ctx, hubURL(repository, "main", file), 0)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return home.WriteStream(filepath.Join(folder, file), response.Body)
}
