package model

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"gateway/libs/home"
	"gateway/libs/problem"
)

const (
	manifestFile    = "models.json"
	manifestVersion = 1
	WeightsFile     = "model.onnx"
	TokenizerFile   = "tokenizer.json"
)

// ErrAbsent is the answer until a model has been pulled.
var ErrAbsent = problem.New(problem.NotConfigured, "no model is installed").Try("run gw-model pull")

// Folder holds the model and its runtime, for all profiles.
type Folder struct{ home.Dir }

// FolderOf returns GW_MODELS, or else the folder in a state folder.
func FolderOf(dir home.Dir) Folder {
	if given, err := filepath.Abs(os.Getenv("GW_MODELS")); err == nil && os.Getenv("GW_MODELS") != "" {
		return Folder{home.Dir(given)}
	}
	return Folder{home.Dir(dir.Base().Path("models"))}
}

// Installed describes a model that is whole and has run.
type Installed struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// ID is made from its files' checksums, and names its subfolder. Vectors of two models cannot be compared.
	ID         string `json:"id"`
	Dimensions int    `json:"dimensions"`
}

// Installed returns ErrAbsent if there is none.
func (f Folder) Installed() (model Installed, err error) {
	switch err := f.ReadJSON(manifestFile, &model); {
	case errors.Is(err, fs.ErrNotExist):
		return model, ErrAbsent
	case model.Version > manifestVersion:
		return model, problem.New(problem.Unreadable, "%s is for a newer Gateway", f.Path(manifestFile)).
			Try("update Gateway")
	case err != nil:
		return model, problem.New(problem.Unreadable, "%v", err).Try("run gw-model pull")
	}
	return model, nil
}

// Install makes a model the one in use.
func (f Folder) Install(model Installed) error {
	model.Version = manifestVersion
	return f.WriteJSON(manifestFile, model)
}

// Runtime is the path of ONNX Runtime's library.
func (f Folder) Runtime() string {
	switch runtime.GOOS {
	case "windows":
		return f.Path("onnxruntime.dll")
	case "darwin":
		return f.Path("libonnxruntime.dylib")
	}
	return f.Path("libonnxruntime.so")
}
