//go:build cgo

package onnx

import (
	"errors"
	"math"
	"slices"

	ort "github.com/yalue/onnxruntime_go"

	"gateway/bridge/model"
	"gateway/libs/problem"
)

// LoadClassifier returns what gives texts their probability for each label of the model in a folder.
func LoadClassifier(models model.Folder, folder string) (model.Infer, error) {
	if err := startRuntime(models); err != nil {
		return nil, err
	}
	path := model.FileIn(folder, model.WeightsFile)
	encode, badTokenizer := AnyTokenizer(model.FileIn(folder, model.TokenizerFile))
	inputs, outputs, err := ort.GetInputOutputInfo(path)
	var s *session
	err = errors.Join(badTokenizer, err)
	if err == nil && (len(outputs) == 0 || len(outputs[0].Dimensions) != 2) {
		err = errors.New("it does not give one score for each label")
	} else if err == nil {
		var names []string
		for _, input := range inputs {
			names = append(names, input.Name)
		}
		s, err = newSession(path, names, outputs[0].Name)
	}
	if err != nil {
		return nil, problem.New(problem.Unreadable, "%s cannot be loaded as a text classifier: %v", folder, err).
			Try("give one with %s, %s and %s", model.WeightsFile, model.TokenizerFile, model.LabelsFile)
	}
	return s.infer(encode, probabilities), nil
}

func probabilities(logits []float32, _ int) []float32 {
	if len(logits) == 1 {
		return []float32{float32(1 / (1 + math.Exp(-float64(logits[0]))))}
	}
	most := slices.Max(logits)
	sum := float32(0)
	for i, logit := range logits {
		logits[i] = float32(math.Exp(float64(logit - most)))
		sum += logits[i]
	}
	for i := range logits {
		logits[i] /= sum
	}
	return logits
}
