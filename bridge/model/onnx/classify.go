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

// LoadClassifier loads the text classifier in folder, with the runtime in models. The returned function gives each text
// a probability for each label.
func LoadClassifier(models model.Folder, folder string) (model.Infer, error) {
	if err := startRuntime(models); err != nil {
		return nil, err
	}
	infer, err := loadClassifier(folder)
	if err != nil {
		return nil, problem.New(problem.Unreadable, "%s cannot be loaded as a text classifier: %v", folder, err).
			Try("give one with %s, %s and %s", model.WeightsFile, model.TokenizerFile, model.LabelsFile)
	}
	return infer, nil
}

func loadClassifier(folder string) (model.Infer, error) {
	path := model.FileIn(folder, model.WeightsFile)
	encode, tokenizerErr := AnyTokenizer(model.FileIn(folder, model.TokenizerFile))
	inputs, outputs, weightsErr := ort.GetInputOutputInfo(path)
	if err := errors.Join(tokenizerErr, weightsErr); err != nil {
		return nil, err
	}
	// A classifier's output has two dimensions: the texts and the labels.
	if len(outputs) == 0 || len(outputs[0].Dimensions) != 2 {
		return nil, errors.New("it does not give one score for each label")
	}
	var inputNames []string
	for _, input := range inputs {
		inputNames = append(inputNames, input.Name)
	}
	s, err := newSession(path, inputNames, outputs[0].Name)
	if err != nil {
		return nil, err
	}
	return s.infer(encode, probabilities), nil
}

// probabilities applies a sigmoid to a single logit, and a softmax to several. It may overwrite logits.
func probabilities(logits []float32, _ int) []float32 {
	if len(logits) == 1 {
		return []float32{float32(1 / (1 + math.Exp(-float64(logits[0]))))}
	}
	highest := slices.Max(logits)
	sum := float32(0)
	for i, logit := range logits {
		logits[i] = float32(math.Exp(float64(logit - highest)))
		sum += logits[i]
	}
	for i := range logits {
		logits[i] /= sum
	}
	return logits
}
