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
	// manifestFile says which embedding model is in use. It holds an Installed.
	manifestFile    = "models.json"
	manifestVersion = 1
)

// The files that every model has.
const (
	WeightsFile   = "model.onnx"
	TokenizerFile = "tokenizer.json"
)

// ErrAbsent is returned if no embedding model has been pulled.
var ErrAbsent = problem.New(problem.NotConfigured, "no model is installed").Try("run gw-model pull")

// Folder is the folder that holds the models and ONNX Runtime. All profiles share it.
type Folder struct{ home.Dir }

// FolderOf returns the folder that GW_MODELS names, or else the "models" folder of a state folder.
func FolderOf(dir home.Dir) Folder {
	if given := os.Getenv("GW_MODELS"); given != "" {
		if path, err := filepath.Abs(given); err == nil {
			return Folder{home.Dir(path)}
		}
	}
	return Folder{home.Dir(dir.Base().Path("models"))}
}

// Installed describes an embedding model that has been downloaded completely and has run once.
type Installed struct {
	// Version is that of the manifest's format.
	Version int    `json:"version"`
	Name    string `json:"name"`
	// ID is derived from the checksums of the model's files, and is the name of its subfolder. Vectors from models
	// with different IDs cannot be compared.
	ID         string `json:"id"`
	Dimensions int    `json:"dimensions"`
}

// Installed returns the embedding model that is in use, or ErrAbsent.
func (f Folder) Installed() (model Installed, err error) {
	err = f.ReadJSON(manifestFile, &model)
	switch {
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

// Install records a model as the one in use. Its files must already be in place.
func (f Folder) Install(model Installed) error {
	model.Version = manifestVersion
	return f.WriteJSON(manifestFile, model)
}

// Runtime returns the path of the ONNX Runtime library for this operating system.
func (f Folder) Runtime() string {
	switch runtime.GOOS {
	case "windows":
		return f.Path("onnxruntime.dll")
	case "darwin":
		return f.Path("libonnxruntime.dylib")
	}
	return f.Path("libonnxruntime.so")
}
