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

// Supported is nil if this build can run a model.
var Supported error

const mostThreads = 4

// session runs a model on rows of token ids.
type session struct {
	*ort.DynamicAdvancedSession
	inputs []string
}

func startRuntime(folder model.Folder) error {
	ort.SetSharedLibraryPath(folder.Runtime())
	err := errors.Join(os.Setenv("ORT_DISABLE_TELEMETRY", "1"), ort.InitializeEnvironment(ort.WithLogLevelFatal()))
	if err == nil {
		err = ort.DisableTelemetry()
	}
	if err != nil {
		return problem.New(problem.Unreadable, "%s cannot be loaded as ONNX Runtime 1.31 or later: %v", folder.Runtime(), err).
			Try("run gw-model pull")
	}
	return nil
}

func newSession(path string, inputs []string, output string) (*session, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	// Spinning threads would take the browser's processor time between texts.
	if err := errors.Join(
		options.SetIntraOpNumThreads(min(runtime.NumCPU(), mostThreads)),
		options.AddSessionConfigEntry("session.force_spinning_stop", "1"),
	); err != nil {
		return nil, err
	}
	inner, err := ort.NewDynamicAdvancedSession(path, inputs, []string{output}, options)
	return &session{inner, inputs}, err
}

// run returns the output for each of some rows, which must be of one length.
func (s *session) run(rows [][]int64) ([][]float32, error) {
	inputs := []ort.Value{}
	outputs := []ort.Value{nil}
	ids := slices.Concat(rows...)
	defer func() {
		for _, value := range slices.Concat(inputs, outputs) {
			if value != nil {
				_ = value.Destroy() // It fails only for one that is destroyed already.
			}
		}
	}()
	for _, name := range s.inputs {
		data := map[string][]int64{"input_ids": ids, "attention_mask": slices.Repeat([]int64{1}, len(ids)), "token_type_ids": make([]int64, len(ids))}[name]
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
	return slices.Collect(slices.Chunk(slices.Clone(values.GetData()), len(values.GetData())/len(rows))), nil
}

// infer runs texts of one length together, which needs no padding, and gives each output to conclude.
func (s *session) infer(
	encode func(string) ([]int64, error),
	conclude func(output []float32, tokens int) []float32,
) model.Infer {
	return func(texts []string) ([][]float32, error) {
		rows := map[int][][]int64{}
		places := map[int][]int{}
		results := make([][]float32, len(texts))
		for i, text := range texts {
			ids, err := encode(text)
			if err != nil {
				return nil, err
			}
			rows[len(ids)], places[len(ids)] = append(rows[len(ids)], ids), append(places[len(ids)], i)
		}
		for length, alike := range rows {
			outputs, err := s.run(alike)
			if err != nil {
				return nil, err
			}
			for i, output := range outputs {
				results[places[length][i]] = conclude(output, length)
			}
		}
		return results, nil
	}
}
