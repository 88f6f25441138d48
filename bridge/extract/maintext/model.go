package maintext

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/gob"
	"io"
	"slices"
	"sync"
)

// Model is all that the training has learnt.
type Model struct {
	Linear Linear
	Forest Forest
}

//go:embed model.gob.gz
var trainedModel []byte

// Trained returns the model that is built in. It is unpacked at the first call.
var Trained = sync.OnceValue(func() *Model {
	var model Model
	unzipped, err := gzip.NewReader(bytes.NewReader(trainedModel))
	if err == nil {
		err = gob.NewDecoder(unzipped).Decode(&model)
	}
	if err != nil {
		panic("the built-in model is damaged: " + err.Error())
	}
	return &model
})

// Write stores a model in the form that Trained reads.
func (m *Model) Write(out io.Writer) error {
	zipped := gzip.NewWriter(out)
	if err := gob.NewEncoder(zipped).Encode(m); err != nil {
		return err
	}
	return zipped.Close()
}

// Verdict is what a model makes of a page.
type Verdict struct {
	Type Type
	// Probabilities say of each block how likely it is main text, and IsMain whether it is taken as such.
	Probabilities []float32
	IsMain        []bool
}

// Judge decides a page's type, and which of its blocks are its main text.
func (m *Model) Judge(p *Page) Verdict {
	scores := m.Linear.Score(p)
	verdict := Verdict{Type: Type(slices.Index(scores.Types[:], slices.Max(scores.Types[:])))}
	verdict.Probabilities = m.Forest.Judge(p.Features(scores))
	verdict.IsMain = p.choose(verdict.Probabilities)
	return verdict
}

// choose takes the most likely blocks, as many as give the best expected F1 score. A fixed threshold would leave
// nothing of a page that the model is unsure about.
func (p *Page) choose(probabilities []float32) []bool {
	order := make([]int, len(p.Blocks))
	var expectedMain float32
	for i, block := range p.Blocks {
		order[i] = i
		expectedMain += probabilities[i] * float32(block.counts.length)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(probabilities[b], probabilities[a]) })
	isMain := make([]bool, len(p.Blocks))
	var expectedRight, chosenLength float32
	for _, i := range order {
		// A block raises the expected score if its probability is over half of that score.
		if probabilities[i]*(chosenLength+expectedMain) < expectedRight {
			break
		}
		isMain[i] = true
		expectedRight += probabilities[i] * float32(p.Blocks[i].counts.length)
		chosenLength += float32(p.Blocks[i].counts.length)
	}
	return isMain
}
