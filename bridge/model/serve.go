package model

import (
	"encoding/json"
	"errors"
	"io"

	"gateway/libs/problem"
)

// The arguments with which gw-model calls Serve. The models' folder follows, and then an embedder's ID or a classifier's folder.
const (
	ServeCommand    = "serve"
	ClassifyCommand = "classify"
)

// Infer gives each text's vector, or its probability for each label.
type Infer func(texts []string) ([][]float32, error)

// request and answer are each a line of JSON.
type request struct {
	Texts []string `json:"texts"`
}

type answer struct {
	Vectors [][]float32    `json:"vectors,omitempty"`
	Error   *problem.Error `json:"error,omitempty"`
}

// Serve answers until its input closes, which it does however the host ends.
func Serve(in io.Reader, out io.Writer, infer Infer) error {
	for requests, answers := json.NewDecoder(in), json.NewEncoder(out); ; {
		var asked request
		if err := requests.Decode(&asked); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		vectors, err := infer(asked.Texts)
		reply := answer{Vectors: vectors}
		if err != nil {
			reply.Error = problem.From(err)
		}
		if err := answers.Encode(reply); err != nil {
			return err
		}
	}
}
