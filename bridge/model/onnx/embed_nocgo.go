//go:build !cgo

package onnx

import (
	"gateway/bridge/model"
	"gateway/libs/problem"
)

// Supported is nil if this build can run a model.
var Supported error = problem.New(problem.NotSupported, "gw-model was built without a C compiler, so it can run no model").
	Try("install gcc or clang, and build again")

// Load fails, since ONNX Runtime is a C library.
func Load(model.Folder, string) (model.Infer, error) { return nil, Supported }

// LoadClassifier fails likewise.
func LoadClassifier(model.Folder, string) (model.Infer, error) { return nil, Supported }
