//go:build !cgo

package onnx

import (
	"gateway/bridge/model"
	"gateway/libs/problem"
)

// Supported is nil if this build can run a model, and otherwise the error that says why not.
var Supported error = problem.New(
	problem.NotSupported, "gw-model was built without a C compiler, so it can run no model",
).Try("install gcc or clang, and build again")

// Load always fails in this build, since ONNX Runtime is a C library.
func Load(model.Folder, string) (model.Infer, error) { return nil, Supported }

// LoadClassifier always fails in this build.
func LoadClassifier(model.Folder, string) (model.Infer, error) { return nil, Supported }
