package model

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gateway/libs/problem"
)

// LabelsFile is the file in a classifier's folder that names its labels.
const LabelsFile = "config.json"

// Classifier returns a classifier's folder. name is either that folder's absolute path, or the Hugging Face name under
// which the classifier was pulled.
func (f Folder) Classifier(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return f.Path("classifiers", strings.NewReplacer("/", "--", `\`, "--", "..", "-").Replace(name))
}

// Labels returns the labels of the classifier in a folder, in the order of its outputs.
func Labels(folder string) ([]string, error) {
	var config struct {
		Labels map[string]string `json:"id2label"`
	}
	data, err := os.ReadFile(filepath.Join(folder, LabelsFile))
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		return nil, problem.New(problem.NotConfigured, "%s has no classifier: %v", folder, err).
			Try("run gw-model pull --classifier NAME")
	}
	if len(config.Labels) == 0 {
		// These are the labels that Hugging Face assumes if the file names none.
		return []string{"LABEL_0", "LABEL_1"}, nil
	}
	labels := make([]string, len(config.Labels))
	for i := range labels {
		labels[i] = config.Labels[strconv.Itoa(i)]
	}
	return labels, nil
}

// FileIn returns the path of a model's file. It looks in the folder's "onnx" subfolder first, where Hugging Face
// repositories keep exported models.
func FileIn(folder, name string) string {
	if _, err := os.Stat(filepath.Join(folder, "onnx", name)); err == nil {
		return filepath.Join(folder, "onnx", name)
	}
	return filepath.Join(folder, name)
}
