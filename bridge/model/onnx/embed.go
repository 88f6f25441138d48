//go:build cgo

package onnx

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"gateway/bridge/model"
	"gateway/libs/problem"
)

// Supported is nil if this build can run a model.
var Supported error

const mostThreads = 4

// Load returns a function that embeds a text with one of a folder's models.
func Load(folder model.Folder, id string) (func(string) ([]float32, error), error) {
	ort.SetSharedLibraryPath(folder.Runtime())
	err := errors.Join(os.Setenv("ORT_DISABLE_TELEMETRY", "1"), ort.InitializeEnvironment(ort.WithLogLevelFatal()))
	if err == nil {
		err = ort.DisableTelemetry()
	}
	if err != nil {
		return nil, problem.New(problem.Unreadable, "%s cannot be loaded as ONNX Runtime 1.31 or later: %v", folder.Runtime(), err).Try("run gw-model pull")
	}
	e := &embedder{}
	if e.tokenizer, err = LoadTokenizer(folder.Path(id, model.TokenizerFile)); err == nil {
		e.session, err = newSession(folder.Path(id, model.WeightsFile))
	}
	if err != nil {
		return nil, problem.New(problem.Unreadable, "the model cannot be loaded: %v", err).Try("run gw-model pull")
	}
	return e.embed, nil
}

func newSession(path string) (*ort.DynamicAdvancedSession, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	// Spinning threads would take the browser's processor time between texts.
	if err := errors.Join(options.SetIntraOpNumThreads(min(runtime.NumCPU(), mostThreads)), options.AddSessionConfigEntry("session.force_spinning_stop", "1")); err != nil {
		return nil, err
	}
	return ort.NewDynamicAdvancedSession(path, []string{"input_ids", "attention_mask", "token_type_ids"}, []string{"last_hidden_state"}, options)
}

type embedder struct {
	tokenizer *Tokenizer
	session   *ort.DynamicAdvancedSession
}

func (e *embedder) embed(text string) ([]float32, error) {
	ids, err := e.tokenizer.IDs(text)
	if err != nil {
		return nil, err
	}
	inputs, outputs := []ort.Value{}, []ort.Value{nil}
	defer func() {
		for _, value := range slices.Concat(inputs, outputs) {
			if value != nil {
				_ = value.Destroy() // It fails only for one that is destroyed already.
			}
		}
	}()
	for _, row := range [][]int64{ids, slices.Repeat([]int64{1}, len(ids)), make([]int64, len(ids))} {
		tensor, err := ort.NewTensor(ort.NewShape(1, int64(len(ids))), row)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, tensor)
	}
	if err := e.session.Run(inputs, outputs); err != nil {
		return nil, problem.New(problem.Unreadable, "the model is not a BERT-like sentence model: %v", err).Try("run gw-model pull")
	}
	states, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, fmt.Errorf("the model gives %T, not 32-bit floats", outputs[0])
	}
	return meanDirection(states.GetData(), len(ids)), nil
}

// meanDirection averages the tokens' states, and scales that to length 1.
func meanDirection(states []float32, tokens int) []float32 {
	sum, squares := make([]float32, len(states)/tokens), 0.0
	for i, value := range states {
		sum[i%len(sum)] += value
	}
	for _, value := range sum {
		squares += float64(value * value)
	}
	for i := range sum {
		sum[i] /= float32(math.Sqrt(squares))
	}
	return sum
}
