package pull

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"gateway/bridge/model"
	"gateway/libs/home"
	"gateway/libs/problem"
)

var hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)

// Classifier gets ONNX Runtime, and a classifier unless that is a folder's absolute path. It returns the classifier's folder.
func (p Puller) Classifier(ctx context.Context, name string) (string, error) {
	folder := p.Folder.Classifier(name)
	if _, err := p.Folder.Make(); err != nil || filepath.IsAbs(name) {
		return folder, cmp.Or(err, p.getRuntime(ctx))
	} else if !hubName.MatchString(name) {
		return "", problem.New(problem.BadRequest, "%.80q is neither a folder nor a model's name", name).
			Try("write OWNER/MODEL, as the hub does")
	}
	// The labels come last, since they say that it is there.
	for _, file := range []string{model.WeightsFile, model.TokenizerFile, model.LabelsFile} {
		p.Progress("fetching " + file)
		response, err := get(ctx, hubURL(name, "main", "onnx/"+file), 0)
		if err != nil {
			response, err = get(ctx, hubURL(name, "main", file), 0)
		}
		if err == nil {
			err = errors.Join(
				os.MkdirAll(folder, 0o700),
				home.WriteStream(filepath.Join(folder, file), response.Body),
				response.Body.Close(),
			)
		}
		if err != nil {
			return "", problem.From(failed(file, err)).
				Try("the model must have been published as ONNX; HF_ENDPOINT is honoured, and a folder will do")
		}
	}
	return folder, p.getRuntime(ctx)
}
