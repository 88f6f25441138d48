package model

import (
	"encoding/json"
	"errors"
	"io"

	"gateway/libs/problem"
)

// The subcommands of gw-model that call Serve. Each takes the path of the Folder, and then an embedding model's ID
// (serve) or a classifier's folder (classify).
const (
	ServeCommand    = "serve"
	ClassifyCommand = "classify"
)

// Infer runs a model on some texts. For each text it returns an embedding, or a probability for each label.
type Infer func(texts []string) ([][]float32, error)

// request is one line of JSON from the host to gw-model.
type request struct {
	Texts []string `json:"texts"`
}

// response is the line of JSON that answers a request.
type response struct {
	Vectors [][]float32    `json:"vectors,omitempty"`
	Error   *problem.Error `json:"error,omitempty"`
}

// Serve answers requests from in until in is closed. The host's pipe closes even if the host crashes, so gw-model never
// outlives the host.
func Serve(in io.Reader, out io.Writer, infer Infer) error {
	requests := json.NewDecoder(in)
	responses := json.NewEncoder(out)
	for {
		var next request
		err := requests.Decode(&next)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		vectors, err := infer(next.Texts)
		reply := response{Vectors: vectors}
		if err != nil {
			reply.Error = problem.From(err)
		}
		if err := responses.Encode(reply); err != nil {
			return err
		}
	}
}
