package model

import (
	"encoding/json"
	"errors"
	"io"

	"gateway/libs/problem"
)

// ServeCommand is the argument with which gw-model calls Serve. The folder and the model's ID follow it.
const ServeCommand = "serve"

// request and answer are each a line of JSON.
type request struct {
	Text string `json:"text"`
}

type answer struct {
	Vector []float32      `json:"vector,omitempty"`
	Error  *problem.Error `json:"error,omitempty"`
}

// Serve answers until its input closes, which it does however the host ends.
func Serve(in io.Reader, out io.Writer, embed func(text string) ([]float32, error)) error {
	for requests, answers := json.NewDecoder(in), json.NewEncoder(out); ; {
		var asked request
		if err := requests.Decode(&asked); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		vector, err := embed(asked.Text)
		reply := answer{Vector: vector}
		if err != nil {
			reply.Error = problem.From(err)
		}
		if err := answers.Encode(reply); err != nil {
			return err
		}
	}
}
