package maintext

import "math"

// Type is a kind of page.
type Type int

// The types are those of the benchmark that the model was trained on.
const (
	Article Type = iota
	Documentation
	Service
	Forum
	Collection
	Listing
	Product
	TypeCount = iota
)

var typeNames = [TypeCount]string{"article", "documentation", "service", "forum", "collection", "listing", "product"}

func (t Type) String() string { return typeNames[t] }

// Audiences is the number of versions of each linear model for blocks. The first is trained on all pages, the second on
// threads, and the third on the other pages that are not articles: "comment" means another thing in each.
const Audiences = 3

// The places of the linear models' scores in a block's list.
const (
	markupScore  = 0
	textScore    = Audiences
	headingScore = 2 * Audiences
	// worstMarkupScore is the lowest score that one of the elements around the block has by itself.
	worstMarkupScore = 3 * Audiences
	blockScoreCount  = worstMarkupScore + 1
)

// Linear holds the linear models. A model has a weight for each token that it knows. Its bias is under BiasToken.
type Linear struct {
	Types                 map[Token][TypeCount]float32
	Markup, Text, Heading map[Token][Audiences]float32
}

// BiasToken is a token that every block and page has.
const BiasToken Token = 0

// WordScores are the linear models' results for a page.
type WordScores struct {
	// Types has the probability of each Type.
	Types  [TypeCount]float32
	Blocks [][blockScoreCount]float32
}

type audienceScores = [Audiences]float32

func addScores(sum *audienceScores, weights map[Token]audienceScores, terms []Term) {
	for _, term := range terms {
		if weight, isKnown := weights[term.Token]; isKnown {
			for i := range sum {
				sum[i] += weight[i] * term.Weight
			}
		}
	}
}

// Score applies the linear models to a page.
func (l *Linear) Score(p *Page) WordScores {
	scores := WordScores{Types: l.typeProbabilities(p), Blocks: make([][blockScoreCount]float32, len(p.Blocks))}
	inherited, worst := l.inheritedScores(p)
	var terms []Term
	heading := l.Heading[BiasToken]
	for i, block := range p.Blocks {
		markup := inherited[block.element.index]
		terms = block.appendNearTerms(terms[:0])
		addScores(&markup, l.Markup, terms)
		text := l.Text[BiasToken]
		terms = block.AppendTextTerms(terms[:0])
		addScores(&text, l.Text, terms)
		if block.element.regions.has(inHeading) {
			heading = l.Heading[BiasToken]
			addScores(&heading, l.Heading, block.HeadingTerms())
		}
		row := &scores.Blocks[i]
		copy(row[markupScore:], markup[:])
		copy(row[textScore:], text[:])
		copy(row[headingScore:], heading[:])
		row[worstMarkupScore] = worst[block.element.index]
	}
	return scores
}

// inheritedScores returns, for each element, the score of its own and its ancestors' markup, and the lowest score that
// one of them contributes.
func (l *Linear) inheritedScores(p *Page) (sums []audienceScores, worst []float32) {
	sums = make([]audienceScores, len(p.elements))
	worst = make([]float32, len(p.elements))
	var terms []Term
	for i, el := range p.elements {
		sums[i] = l.Markup[BiasToken]
		if el.parent != nil {
			sums[i] = sums[el.parent.index]
			worst[i] = worst[el.parent.index]
		}
		before := sums[i][0]
		terms = appendTerms(terms[:0], el.words, 0, p.inheritedWeight(el)*inverseRoot(len(el.words)))
		addScores(&sums[i], l.Markup, terms)
		worst[i] = min(worst[i], sums[i][0]-before)
	}
	return sums, worst
}

func (l *Linear) typeProbabilities(p *Page) [TypeCount]float32 {
	scores := l.Types[BiasToken]
	for _, term := range p.TypeTerms() {
		for i, weight := range l.Types[term.Token] {
			scores[i] += weight * term.Weight
		}
	}
	return Softmax(scores)
}

// Softmax turns the scores of the types into probabilities.
func Softmax(scores [TypeCount]float32) [TypeCount]float32 {
	var sum float32
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(min(score, 60))))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return scores
}

// Sigmoid turns a score into a probability.
func Sigmoid(score float32) float32 { return float32(1 / (1 + math.Exp(-float64(score)))) }
