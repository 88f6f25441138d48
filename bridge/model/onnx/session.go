//go:build cgo

package onnx

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"gateway/bridge/model"
	"gateway/libs/problem"
)

// Supported is nil if this build can run a model, and otherwise the error that says why not.
var Supported error

const maxThreads = 4

// session is a loaded model.
type session struct {
	*ort.DynamicAdvancedSession
	// inputs are the names of the model's input tensors, in order.
	inputs []string
}

// startRuntime loads the ONNX Runtime library from folder, with its telemetry turned off.
func startRuntime(folder model.Folder) error {
	ort.SetSharedLibraryPath(folder.Runtime())
	err := errors.Join(os.Setenv("ORT_DISABLE_TELEMETRY", "1"), ort.InitializeEnvironment(ort.WithLogLevelFatal()))
	if err == nil {
		err = ort.DisableTelemetry()
	}
	if err != nil {
		const format = "%s cannot be loaded as ONNX Runtime 1.31 or later: %v"
		return problem.New(problem.Unreadable, format, folder.Runtime(), err).Try("run gw-model pull")
	}
	return nil
}

// newSession loads the model at path, given the names of its inputs and of the one output to compute.
func newSession(path string, inputs []string, output string) (*session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	if err := options.SetIntraOpNumThreads(min(runtime.NumCPU(), maxThreads)); err != nil {
		return nil, err
	}
	// Threads that spin between requests would take processor time from the browser.
	if err := options.AddSessionConfigEntry("session.force_spinning_stop", "1"); err != nil {
		return nil, err
	}
	inner, err := ort.NewDynamicAdvancedSession(path, inputs, []string{output}, options)
	return &session{inner, inputs}, err
}

// run returns the model's output for each row of token ids. All rows must have the same length.
func (s *session) run(rows [][]int64) ([][]float32, error) {
	inputs := []ort.Value{}
	outputs := []ort.Value{nil}
	ids := slices.Concat(rows...)
	defer func() {
		for _, value := range slices.Concat(inputs, outputs) {
			if value != nil {
				_ = value.Destroy() // Destroy fails only if it is called twice.
			}
		}
	}()
	for _, name := range s.inputs {
		data := inputData(name, ids)
		tensor, err := ort.NewTensor(ort.NewShape(int64(len(rows)), int64(len(rows[0]))), data)
		if err != nil {
			return nil, fmt.Errorf("the model's input %s cannot be given: %w", name, err)
		}
		inputs = append(inputs, tensor)
	}
	if err := s.Run(inputs, outputs); err != nil {
		return nil, problem.New(problem.Unreadable, "the model is not a BERT-like one: %v", err).
			Try("run gw-model pull")
	}
	values, ok := outputs[0].(*ort.Tensor[float32])
	if !ok {
		return nil, fmt.Errorf("the model gives %T, not 32-bit floats", outputs[0])
	}
	data := slices.Clone(values.GetData()) // The tensor's own memory is freed on return.
	return slices.Collect(slices.Chunk(data, len(data)/len(rows))), nil
}

// inputData returns the contents of a named input tensor of a BERT-like model, or nil for an unknown name.
func inputData(name string, ids []int64) []int64 {
	switch name {
	case "input_ids":
		return ids
	case "attention_mask":
		return slices.Repeat([]int64{1}, len(ids)) // There is no padding to mask.
	case "token_type_ids":
		return make([]int64, len(ids))
	}
	return nil
}

// infer returns a function that encodes texts, runs the model, and passes each output through postprocess. Texts with
// the same number of tokens run as one batch, so no padding is needed.
func (s *session) infer(
	encode func(string) ([]int64, error),
	postprocess func(output []float32, tokens int) []float32,
) model.Infer {
	return func(texts []string) ([][]float32, error) {
		// Both maps are keyed by the number of tokens.
		batches := map[int][][]int64{}
		textIndexes := map[int][]int{}
		results := make([][]float32, len(texts))
		for i, text := range texts {
			ids, err := encode(text)
			if err != nil {
				return nil, err
			}
			batches[len(ids)] = append(batches[len(ids)], ids)
			textIndexes[len(ids)] = append(textIndexes[len(ids)], i)
		}
		for length, batch := range batches {
			outputs, err := s.run(batch)
			if err != nil {
				return nil, err
			}
			for i, output := range outputs {
				results[textIndexes[length][i]] = postprocess(output, length)
			}
		}
		return results, nil
	}
}
