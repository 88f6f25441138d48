package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// labelledStep is an entry of the decisions corpus: a goal, the candidate controls, and the control that was right.
type labelledStep struct {
	Goal       string          `json:"goal"`
	History    json.RawMessage `json:"history"`
	Candidates json.RawMessage `json:"candidates"`
	// Part is "ind" (in distribution) if the step's site was in the corpus authors' training data, and "ood" if not.
	Part string `json:"part,omitempty"`
	// Mark is the right answer.
	Mark string `json:"mark,omitempty"`
}

// The table has a column for all steps, for each part of the corpus, and for each band of confidence.
var (
	confidenceBands = []string{"under 0.25", "0.25 to 0.45", "0.45 to 0.7", "from 0.7"}
	// bandMaxima holds the highest confidence in each band but the last.
	bandMaxima  = []float64{0.2499, 0.4499, 0.6999}
	rankColumns = slices.Concat([]string{"all", "ind", "ood"}, confidenceBands)
)

func confidenceBand(confidence float64) string {
	band, _ := slices.BinarySearch(bandMaxima, confidence)
	return confidenceBands[band]
}

// startDecider starts a host with or without the local decision model, and checks that the host agrees.
func (b *bench) startDecider(ctx context.Context, withModel bool) *gatewayCLI {
	g := b.newCLI(newRunner(ctx))
	if withModel {
		g.env = append(g.env, "GW_MODELS="+b.models)
	}
	usesModel := strings.Contains(g.gw("decide", "log"), "decisions: local")
	g.check(usesModel == withModel, "the model in %s is not in use", b.models)
	return g
}

// rank measures how often gw-decide rank picks the right control in the decisions corpus, and how quickly.
func (b *bench) rank(ctx context.Context) error {
	const corpus, file = "decisions", "steps-en.jsonl.gz"
	if !b.hasCorpus("rank", corpus, file) {
		return nil
	}
	steps, err := readCorpus[labelledStep](filepath.Join(b.corpora, corpus, file))
	if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(step labelledStep) bool { return step.Mark == "" })
	var input bytes.Buffer
	for _, step := range steps {
		unlabelled := labelledStep{Goal: step.Goal, History: step.History, Candidates: step.Candidates}
		if err := json.NewEncoder(&input).Encode(unlabelled); err != nil {
			return err
		}
	}
	header := slices.Concat([]string{"back end"}, rankColumns, []string{"ms a step"})
	printHeader("The right element, by part and by confidence", header...)
	for _, backend := range []string{"builtin", "local"} {
		g := b.startDecider(ctx, backend == "local")
		command := g.command(ctx, g.program("decide"), "rank")
		command.Stdin = bytes.NewReader(input.Bytes())
		var output []byte
		millis := timed(func() { output, err = command.Output() })
		g.stop()
		if err := cmp.Or(g.err, err); err != nil {
			return err
		}
		cells, err := accuracyCells(steps, output)
		if err != nil {
			return err
		}
		printRow(backend, append(cells, figure(millis/float64(len(steps))))...)
	}
	return nil
}

// accuracyCells scores the output of gw-decide rank, which has an answer for each step, for each of rankColumns.
func accuracyCells(steps []labelledStep, output []byte) ([]string, error) {
	right := map[string]int{}
	total := map[string]int{}
	answers := json.NewDecoder(bytes.NewReader(output))
	for _, step := range steps {
		var answer catalog.Ranked
		if err := answers.Decode(&answer); err != nil {
			return nil, err
		}
		for _, column := range []string{"all", step.Part, confidenceBand(answer.Confidence)} {
			total[column]++
			if answer.Mark.Text() == step.Mark {
				right[column]++
			}
		}
	}
	var cells []string
	for _, column := range rankColumns {
		cells = append(cells, percent(right[column], total[column]))
	}
	return cells, nil
}
