package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// trainingPython is the virtual environment that the trees of scripts/maintext are fitted in.
const trainingPython = ".tools/maintext"

// reading scores the main text that is found on each type of page, and on news articles.
func (b *bench) reading(ctx context.Context) error {
	if !b.hasCorpus("reading", "pagetypes", "forum.jsonl.gz") || !b.hasCorpus("reading", "articles", "pages.jsonl.gz") {
		return nil
	}
	python := filepath.Join(trainingPython, "bin", "python")
	fmt.Print("\n## Main text, by cross-validation over sites\n\n")
	for _, words := range [][]string{
		{"python3", "-m", "venv", trainingPython},
		{python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", "scripts/maintext/requirements.txt"},
		{"go", "run", "./scripts/maintext", "validate", "--python", python, filepath.Join(b.corpora, "pagetypes")},
		{"go", "run", "./scripts/maintext", "articles", filepath.Join(b.corpora, "articles", "pages.jsonl.gz")},
	} {
		command := exec.CommandContext(ctx, words[0], words[1:]...)
		command.Stdout = os.Stdout
		command.Stderr = os.Stderr
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", command, err)
		}
	}
	return nil
}
