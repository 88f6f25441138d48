package model

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gateway/libs/problem"
)

// LabelsFile names a classifier's labels.
const LabelsFile = "config.json"

// Classifier returns the folder of one that is given by its path, or by the name under which it was pulled.
func (f Folder) Classifier(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return f.Path("classifiers", strings.NewReplacer("/", "--", `\`, "--", "..", "-").Replace(name))
}

// Labels lists those of the classifier in a folder.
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
	} else if len(config.Labels) == 0 {
		return []string{"LABEL_0", "LABEL_1"}, nil
	}
	labels := make([]string, len(config.Labels))
	for i := range labels {
		labels[i] = config.Labels[strconv.Itoa(i)]
	}
	return labels, nil
}

// FileIn finds a model's file in a folder, or in its onnx folder, as the hub lays them out.
func FileIn(folder, name string) string {
	if _, err := os.Stat(filepath.Join(folder, "onnx", name)); err == nil {
		return filepath.Join(folder, "onnx", name)
	}
	return filepath.Join(folder, name)
}
