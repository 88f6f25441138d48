package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// labelledStep is a step that a person took, with the mark that they used.
type labelledStep struct {
	Goal       string          `json:"goal"`
	History    json.RawMessage `json:"history"`
	Candidates json.RawMessage `json:"candidates"`
	Part       string          `json:"part,omitempty"`
	Mark       string          `json:"mark,omitempty"`
}

// deciding starts a host with the local model, or with none.
func (b *bench) deciding(ctx context.Context, withModel bool) *shell {
	s := b.shell(newRunner(ctx))
	if withModel {
		s.env = append(s.env, "GW_MODELS="+b.models)
	}
	s.check(
		strings.Contains(s.gw("decide", "log"), "decisions: local") == withModel,
		"the model in %s is not in use",
		b.models,
	)
	return s
}

func percent(count, of int) string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(count)/float64(max(1, of)), of)
}

// rank measures gw-decide rank on the decisions corpus.
func (b *bench) rank(ctx context.Context) error {
	steps, err := readCorpus[labelledStep](filepath.Join(b.corpora, "decisions", "steps-en.jsonl.gz"))
	if os.IsNotExist(err) {
		progress("rank: left out, since %s has no decisions corpus", b.corpora)
		return nil
	} else if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(step labelledStep) bool { return step.Mark == "" })
	var input bytes.Buffer
	for _, step := range steps {
		step.Part, step.Mark = "", ""
		err = cmp.Or(err, json.NewEncoder(&input).Encode(step))
	}
	columns := []string{"all", "ind", "ood", "under 0.25", "0.25 to 0.45", "0.45 to 0.7", "from 0.7"}
	printHeader(
		"The right element, by part and by confidence",
		append(append([]string{"back end"}, columns...), "ms a step")...)
	for _, backend := range []string{"builtin", "local"} {
		s := b.deciding(ctx, backend == "local")
		command := s.command(ctx, filepath.Join(b.binaries, "gw-decide"), "rank")
		command.Stdin = bytes.NewReader(input.Bytes())
		var output []byte
		millis := timed(func() { output, err = command.Output() })
		s.stop()
		if cmp.Or(s.err, err) != nil {
			return cmp.Or(s.err, err)
		}
		right := map[string]int{}
		total := map[string]int{}
		answers := json.NewDecoder(bytes.NewReader(output))
		for _, step := range steps {
			var got catalog.Ranked
			if err := answers.Decode(&got); err != nil {
				return err
			}
			band, _ := slices.BinarySearch([]float64{0.2499, 0.4499, 0.6999}, got.Confidence)
			for _, column := range []string{"all", step.Part, columns[3+band]} {
				total[column]++
				if got.Mark.Text() == step.Mark {
					right[column]++
				}
			}
		}
		var cells []string
		for _, column := range columns {
			cells = append(cells, percent(right[column], total[column]))
		}
		printRow(backend, append(cells, figure(millis/float64(len(steps))))...)
	}
	return nil
}
