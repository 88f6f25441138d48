package match

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

const (
	// maxEmbeddedTexts limits the texts that similaritiesOfTop embeds, to bound the model's time.
	maxEmbeddedTexts = 48
	// maxEmbeddedLength limits the characters of a name that are embedded.
	maxEmbeddedLength = 80
)

// Embedder returns a unit vector for each text. A nil Embedder is valid: ranking then uses words alone.
type Embedder func(texts []string) ([][]float32, error)

// Similarities returns the cosine similarity of each text to a query. It is 0 for a blank text, or if e is nil.
func (e Embedder) Similarities(query string, texts []string) ([]float64, error) {
	cosines := make([]float64, len(texts))
	if e == nil || len(texts) == 0 {
		return cosines, nil
	}
	vectors, err := e(append([]string{query}, texts...))
	if err != nil {
		return nil, err
	}
	for i, text := range texts {
		if strings.TrimSpace(text) == "" {
			continue
		}
		for j, component := range vectors[0] {
			cosines[i] += float64(component * vectors[i+1][j])
		}
	}
	return cosines, nil
}

// similaritiesOfTop returns the Similarities of only the highest-scoring texts, keyed by index. Each text is truncated
// to maxLength first.
func (e Embedder) similaritiesOfTop(
	query string,
	texts []string,
	scores []float64,
	maxLength int,
) (map[int]float64, error) {
	best := topIndexes(scores, maxEmbeddedTexts)
	clipped := make([]string, len(best))
	for at, i := range best {
		clipped[at] = textfmt.Truncate(texts[i], maxLength)
	}
	cosines, err := e.Similarities(query, clipped)
	byIndex := map[int]float64{}
	for at, cosine := range cosines {
		byIndex[best[at]] = cosine
	}
	return byIndex, err
}

// topIndexes returns the indexes of up to limit scores, the highest first. Ties keep their order.
func topIndexes(scores []float64, limit int) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order[:min(len(order), limit)]
}

// Softmax turns scores into probabilities. A lower temperature favours the highest score more. scores must not be
// empty.
func Softmax(scores []float64, temperature float64) []float64 {
	probabilities := make([]float64, len(scores))
	highest := slices.Max(scores)
	sum := 0.0
	for i, score := range scores {
		probabilities[i] = math.Exp((score - highest) / temperature)
		sum += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= sum
	}
	return probabilities
}

// rarity returns a function that weighs a term by its inverse document frequency in texts, from near 0 to 1.
func rarity(texts [][]string) func(term string) float64 {
	counts := map[string]float64{}
	for _, terms := range texts {
		for _, term := range terms {
			counts[term]++
		}
	}
	total := float64(len(texts))
	return func(term string) float64 { return math.Log(1+total/max(1, counts[term])) / math.Log(1+total) }
}

// when returns weight if a condition holds, and otherwise 0.
func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
