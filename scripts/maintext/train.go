package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v3"

	"gateway/bridge/extract/maintext"
)

const (
	modelPath = "bridge/extract/maintext/model.gob.gz"
	// linearFolds is into how many parts the sites are divided, to score each part's words with the others' weights.
	linearFolds = 4
	// validationFolds is into how many parts validate divides the sites.
	validationFolds = 5
)

// readExamples labels the pages of a corpus, adds the shortened ones, and sorts them all by site.
func readExamples(folder string) ([]*example, error) {
	pages, err := readPageTypes(folder)
	if err != nil {
		return nil, err
	}
	made := make([][]*example, len(pages))
	inParallel(len(pages), func(i int) {
		whole := newExample(pages[i])
		made[i] = []*example{whole}
		if cut, isCut := whole.shortened(); isCut {
			short := newExample(cut)
			short.lighten()
			made[i] = append(made[i], short)
		}
	})
	examples := slices.Concat(made...)
	slices.SortStableFunc(examples, func(a, b *example) int { return cmp.Compare(a.siteName, b.siteName) })
	return examples, nil
}

// train fits a model. The trees learn from the scores of linear models that have not seen the page's site, since the
// scores of a known site are better than any new page will get.
func train(python string, examples []*example) (*maintext.Model, error) {
	features := map[*example]maintext.Table{}
	for fold := range linearFolds {
		others, heldOut := split(examples, fold, linearFolds)
		linear := fitLinear(others)
		for _, e := range heldOut {
			features[e] = e.blocks.Features(linear.Score(e.blocks))
		}
	}
	forest, err := fitForest(python, examples, features)
	return &maintext.Model{Linear: fitLinear(examples), Forest: forest}, err
}

func trainAndSave(command *cli.Command, folder string) error {
	examples, err := readExamples(folder)
	if err != nil {
		return err
	}
	model, err := train(command.String("python"), examples)
	if err != nil {
		return err
	}
	var stored bytes.Buffer
	if err := model.Write(&stored); err != nil {
		return err
	}
	fmt.Printf("%s: %d kB\n", modelPath, stored.Len()/1000)
	return os.WriteFile(modelPath, stored.Bytes(), 0o644)
}

// validate scores each page with a model that was trained without the page's site.
func validate(command *cli.Command, folder string) error {
	examples, err := readExamples(folder)
	if err != nil {
		return err
	}
	models := make([]*maintext.Model, validationFolds)
	failures := make([]error, validationFolds)
	inParallel(validationFolds, func(fold int) {
		others, _ := split(examples, fold, validationFolds)
		models[fold], failures[fold] = train(command.String("python"), others)
	})
	if err := errors.Join(failures...); err != nil {
		return err
	}
	var results []result
	for _, e := range examples {
		if !e.isShortened {
			results = append(results, score(models[foldOf(e.siteName, validationFolds)], e.page, compareWords))
		}
	}
	printWorst(command, results)
	printByType(results)
	printTimes(results)
	return nil
}
