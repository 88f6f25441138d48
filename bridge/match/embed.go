package match

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

const (
	// mostEmbedded is how many texts are worth a model's time in one call, and longestEmbedded how much of a name is.
	mostEmbedded    = 48
	longestEmbedded = 80
)

// Embedder gives each text a vector of length 1. A nil one leaves the order to words.
type Embedder func(texts []string) ([][]float32, error)

// Likeness returns the cosine of each text with a query, or zeros if there is no embedder.
func (e Embedder) Likeness(query string, texts []string) ([]float64, error) {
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

// likenessOfBest is Likeness for the texts with the highest scores, by their indexes. Each is cut to a length.
func (e Embedder) likenessOfBest(query string, texts []string, scores []float64, length int) (map[int]float64, error) {
	best := shortlist(scores, mostEmbedded)
	clipped := make([]string, len(best))
	for at, i := range best {
		clipped[at] = textfmt.Truncate(texts[i], length)
	}
	cosines, err := e.Likeness(query, clipped)
	byIndex := map[int]float64{}
	for at, cosine := range cosines {
		byIndex[best[at]] = cosine
	}
	return byIndex, err
}

// shortlist returns the indexes of the highest scores, the highest first.
func shortlist(scores []float64, most int) []int {
	order := make([]int, len(scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order[:min(len(order), most)]
}

// Softmax turns scores into probabilities. The lower the temperature, the more a lead counts.
func Softmax(scores []float64, temperature float64) []float64 {
	shares := make([]float64, len(scores))
	highest := slices.Max(scores)
	sum := 0.0
	for i, score := range scores {
		shares[i] = math.Exp((score - highest) / temperature)
		sum += shares[i]
	}
	for i := range shares {
		shares[i] /= sum
	}
	return shares
}

// rarity weighs each term by how few of some texts have it, from near 0 to 1.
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

// when returns a weight if its condition holds, and otherwise 0.
func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}
