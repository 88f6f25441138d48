package main

import (
	"math"
	"math/rand/v2"

	"gateway/bridge/extract/maintext"
)

// This file trains the linear models, by stochastic gradient descent with AdaGrad.

// outputs holds the scores, targets or weights of a linear model's outputs. Models for blocks use only the first few.
type outputs = [maintext.TypeCount]float32

// row is one thing to learn: which terms lead to which targets, and how much each output matters.
type row struct {
	site             string
	terms            []maintext.Term
	targets, weights outputs
}

// descent says how a linear model is trained.
type descent struct {
	outputs int
	// activate turns scores into probabilities.
	activate func(outputs) outputs
	epochs   int
	rate     float32
	// damping slows down the learning of rare tokens.
	damping float32
	// minSites is on how many sites a token must occur, so that nothing is learnt about one site.
	minSites int
}

// weightStep is the precision of the stored weights. A token whose weights all round to 0 is left out.
const weightStep = 1.0 / 32

// index numbers the tokens that occur on enough sites. The rows of one site must be next to each other.
func (d descent) index(rows []row) map[maintext.Token]int32 {
	type occurrence struct {
		sites    int
		lastSite string
	}
	occurrences := map[maintext.Token]occurrence{}
	numbers := map[maintext.Token]int32{maintext.BiasToken: 0}
	for _, r := range rows {
		for _, term := range r.terms {
			seen := occurrences[term.Token]
			if seen.lastSite == r.site {
				continue
			}
			occurrences[term.Token] = occurrence{seen.sites + 1, r.site}
			if seen.sites+1 == d.minSites {
				numbers[term.Token] = int32(len(numbers))
			}
		}
	}
	return numbers
}

type numberedTerm struct {
	number int32
	weight float32
}

func (d descent) fit(rows []row) map[maintext.Token]outputs {
	numbers := d.index(rows)
	numbered := make([][]numberedTerm, len(rows))
	for i, r := range rows {
		numbered[i] = append(make([]numberedTerm, 0, len(r.terms)+1), numberedTerm{0, 1})
		for _, term := range r.terms {
			if number, isKnown := numbers[term.Token]; isKnown && term.Weight > 0 {
				numbered[i] = append(numbered[i], numberedTerm{number, term.Weight})
			}
		}
	}
	weights := make([]outputs, len(numbers))
	squares := make([]outputs, len(numbers))
	random := rand.New(rand.NewPCG(1, 1))
	for range d.epochs {
		for _, i := range random.Perm(len(rows)) {
			d.step(rows[i], numbered[i], weights, squares)
		}
	}
	learnt := map[maintext.Token]outputs{}
	for token, number := range numbers {
		var rounded outputs
		for output, weight := range weights[number] {
			rounded[output] = float32(math.Round(float64(weight/weightStep))) * weightStep
		}
		if rounded != (outputs{}) {
			learnt[token] = rounded
		}
	}
	return learnt
}

// step moves the weights towards one row's targets. squares has the sums of the squared gradients so far.
func (d descent) step(r row, terms []numberedTerm, weights, squares []outputs) {
	var scores outputs
	for _, term := range terms {
		for output := range d.outputs {
			scores[output] += weights[term.number][output] * term.weight
		}
	}
	predictions := d.activate(scores)
	for output := range d.outputs {
		miss := (predictions[output] - r.targets[output]) * r.weights[output]
		if miss == 0 {
			continue
		}
		for _, term := range terms {
			gradient := miss * term.weight
			square := &squares[term.number][output]
			*square += gradient * gradient
			weights[term.number][output] -= d.rate * gradient / float32(math.Sqrt(float64(*square+d.damping)))
		}
	}
}

func sigmoids(scores outputs) outputs {
	for i := range maintext.Audiences {
		scores[i] = maintext.Sigmoid(scores[i])
	}
	return scores
}

// audienceWeights says how much a page matters to each version of the models for blocks.
func audienceWeights(pageType maintext.Type) [maintext.Audiences]float32 {
	switch pageType {
	case maintext.Article, maintext.Documentation:
		return [...]float32{1, 0, 0}
	case maintext.Forum:
		return [...]float32{0.5, 2, 0}
	}
	return [...]float32{0.5, 0, 1}
}

// fitBlocks trains a model for blocks on the terms that termsOf gives for each example's blocks.
func fitBlocks(
	examples []*example,
	d descent,
	termsOf func(e *example) func(block int) []maintext.Term,
) map[maintext.Token][maintext.Audiences]float32 {
	d.outputs, d.activate = maintext.Audiences, sigmoids
	var rows []row
	for _, e := range examples {
		terms := termsOf(e)
		for _, s := range e.samples {
			r := row{site: e.siteName, terms: terms(s.block)}
			for audience, weight := range audienceWeights(e.pageType) {
				r.targets[audience] = e.shares[s.block]
				r.weights[audience] = weight * s.weight / sampleWeight
			}
			rows = append(rows, r)
		}
	}
	learnt := map[maintext.Token][maintext.Audiences]float32{}
	for token, weights := range d.fit(rows) {
		learnt[token] = [maintext.Audiences]float32(weights[:])
	}
	return learnt
}

// fitLinear trains all the linear models. The examples must be sorted by site.
func fitLinear(examples []*example) maintext.Linear {
	var typeRows []row
	for _, e := range examples {
		r := row{site: e.siteName, terms: e.blocks.TypeTerms(), weights: outputs{1, 1, 1, 1, 1, 1, 1}}
		r.targets[e.pageType] = 1
		typeRows = append(typeRows, r)
	}
	types := descent{
		outputs:  maintext.TypeCount,
		activate: maintext.Softmax,
		epochs:   12,
		rate:     0.3,
		damping:  0.3,
		minSites: 6,
	}
	markup := func(e *example) func(int) []maintext.Term {
		return func(block int) []maintext.Term { return e.blocks.MarkupTerms(e.blocks.Blocks[block]) }
	}
	text := func(e *example) func(int) []maintext.Term {
		return func(block int) []maintext.Term { return e.blocks.Blocks[block].AppendTextTerms(nil) }
	}
	heading := func(e *example) func(int) []maintext.Term {
		above := e.blocks.HeadingsAbove()
		return func(block int) []maintext.Term {
			if above[block] < 0 {
				return nil
			}
			return e.blocks.Blocks[above[block]].HeadingTerms()
		}
	}
	return maintext.Linear{
		Types:   types.fit(typeRows),
		Markup:  fitBlocks(examples, descent{epochs: 2, rate: 0.1, damping: 60, minSites: 4}, markup),
		Text:    fitBlocks(examples, descent{epochs: 2, rate: 0.3, damping: 10, minSites: 5}, text),
		Heading: fitBlocks(examples, descent{epochs: 2, rate: 0.15, damping: 60, minSites: 4}, heading),
	}
}
