package main

import (
	"hash/crc32"
	"math/rand/v2"

	"gateway/bridge/extract/article"
	"gateway/bridge/extract/maintext"
)

const (
	// minMainWords keeps a page with hardly any main text from outweighing the others.
	minMainWords = 200
	// maxBlockWeight does the same for a huge block.
	maxBlockWeight = 0.12
	// sampleWeight is the weight below which blocks are sampled, which saves most of the training time.
	sampleWeight = 0.012
)

// example is a page that is ready to be learnt from.
type example struct {
	page
	siteName string
	pageType maintext.Type
	blocks   *maintext.Page
	// words and shares are by block: its number of words, and which share of them is main text.
	words   []int
	shares  []float32
	samples []sample
	// isShortened is set for a page that was made from another; see shorten.go.
	isShortened bool
}

// sample is a block that is trained on. Its weight is about what a wrong decision would take from the page's score.
type sample struct {
	block  int
	weight float32
}

func newExample(p page) *example {
	e := &example{page: p, siteName: p.site(), blocks: article.NewSource(p.parse()).Page}
	for e.pageType.String() != p.Type {
		e.pageType++
	}
	e.words, e.shares = labelBlocks(e.blocks.Blocks, p.Body)
	mainWords := float32(max(minMainWords, len(lowerWords(p.Body))))
	var foundWords float32
	for i, words := range e.words {
		foundWords += float32(words) * e.shares[i]
	}
	// If the page lacks most of its main text, what it does have is probably mislabelled.
	if foundWords < 0.3*float32(len(lowerWords(p.Body))) || foundWords == 0 {
		return e
	}
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(p.ID))), 0))
	for i, words := range e.words {
		weight := min(maxBlockWeight, float32(words+2)/mainWords)
		if random.Float32()*sampleWeight < weight {
			e.samples = append(e.samples, sample{i, max(weight, sampleWeight)})
		}
	}
	return e
}

// lighten marks the example as shortened, and keeps every third of its samples. Its boilerplate outweighs its main
// text, and has been learnt from the whole page already.
func (e *example) lighten() {
	e.isShortened = true
	var kept []sample
	for i := 0; i < len(e.samples); i += 3 {
		kept = append(kept, e.samples[i])
	}
	e.samples = kept
}

// split divides examples by their sites into those outside and those inside one of a number of folds.
func split(examples []*example, fold, folds int) (outside, inside []*example) {
	for _, e := range examples {
		if foldOf(e.siteName, folds) == fold {
			inside = append(inside, e)
		} else {
			outside = append(outside, e)
		}
	}
	return outside, inside
}
