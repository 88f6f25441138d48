//go:build cgo

package onnx

import (
	"math"

	"gateway/bridge/model"
	"gateway/libs/problem"
)

// Load loads the embedding model with the given id from folder. The returned function gives each text a unit vector.
func Load(folder model.Folder, id string) (model.Infer, error) {
	if err := startRuntime(folder); err != nil {
		return nil, err
	}
	var s *session
	tokenizer, err := LoadTokenizer(folder.Path(id, model.TokenizerFile))
	if err == nil {
		inputs := []string{"input_ids", "attention_mask", "token_type_ids"}
		s, err = newSession(folder.Path(id, model.WeightsFile), inputs, "last_hidden_state")
	}
	if err != nil {
		return nil, problem.New(problem.Unreadable, "the model cannot be loaded: %v", err).Try("run gw-model pull")
	}
	return s.infer(tokenizer.IDs, normalizedMean), nil
}

// normalizedMean averages the hidden states of a text's tokens, and scales the result to length 1.
func normalizedMean(states []float32, tokens int) []float32 {
	sum := make([]float32, len(states)/tokens)
	squares := 0.0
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
