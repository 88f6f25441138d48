package main

import (
	"cmp"
	"slices"
	"strings"

	"gateway/bridge/extract/maintext"
)

// This file finds out which blocks of a page its known main text comes from.

const (
	// seedLength is how many words in a row must match before a match counts wherever it is.
	seedLength = 4
	// maxSeedPlaces leaves out runs of words that the main text repeats all the time.
	maxSeedPlaces = 40
	// maxShortDistance is how many words a short block may be away from where its neighbour in the main text is.
	maxShortDistance = 400
)

func lowerWords(text string) []string { return wordPattern.FindAllString(strings.ToLower(text), -1) }

func blockText(block *maintext.Block) string {
	var text strings.Builder
	for i, node := range block.Texts {
		// Table cells and inline elements may stand apart without white space.
		if i > 0 && node.Parent != block.Texts[i-1].Parent {
			text.WriteByte(' ')
		}
		text.WriteString(node.Data)
	}
	return text.String()
}

// alignment matches the words of a page with those of its main text. Each word is matched at most once.
type alignment struct {
	page, main []string
	// starts has the index in page of each block's first word, and then the length of page.
	starts []int
	// isMatched is by index in page. sources has, by index in main, the matching index in page, or -1.
	isMatched []bool
	sources   []int
}

// labelBlocks returns each block's number of words, and which share of them is in the main text.
func labelBlocks(blocks []*maintext.Block, mainText string) (words []int, shares []float32) {
	a := alignment{main: lowerWords(mainText)}
	for _, block := range blocks {
		a.starts = append(a.starts, len(a.page))
		a.page = append(a.page, lowerWords(blockText(block))...)
	}
	a.starts = append(a.starts, len(a.page))
	a.isMatched = make([]bool, len(a.page))
	a.sources = slices.Repeat([]int{-1}, len(a.main))
	a.matchRuns()
	a.matchShortBlocks()
	for i := range blocks {
		matched := 0
		for _, isMatched := range a.isMatched[a.starts[i]:a.starts[i+1]] {
			if isMatched {
				matched++
			}
		}
		words = append(words, a.starts[i+1]-a.starts[i])
		shares = append(shares, float32(matched)/float32(max(1, words[i])))
	}
	return words, shares
}

// run is a stretch of words that the page and the main text have in common.
type run struct{ inPage, inMain, length int }

// matchRuns matches the common runs, longest first. So of two copies of a text, the one in its context is chosen.
func (a *alignment) matchRuns() {
	places := map[[seedLength]string][]int{}
	for i := 0; i+seedLength <= len(a.main); i++ {
		seed := [seedLength]string(a.main[i:])
		places[seed] = append(places[seed], i)
	}
	var runs []run
	for i := 0; i+seedLength <= len(a.page); i++ {
		found := places[[seedLength]string(a.page[i:])]
		for _, j := range found[:min(len(found), maxSeedPlaces)] {
			if i > 0 && j > 0 && a.page[i-1] == a.main[j-1] {
				continue
			}
			length := seedLength
			for i+length < len(a.page) && j+length < len(a.main) && a.page[i+length] == a.main[j+length] {
				length++
			}
			runs = append(runs, run{i, j, length})
		}
	}
	slices.SortStableFunc(runs, func(x, y run) int { return cmp.Compare(y.length, x.length) })
	for _, r := range runs {
		start := 0
		for offset := range r.length + 1 {
			if offset < r.length && !a.isMatched[r.inPage+offset] && a.sources[r.inMain+offset] < 0 {
				continue
			}
			if offset-start >= seedLength {
				a.match(run{r.inPage + start, r.inMain + start, offset - start})
			}
			start = offset + 1
		}
	}
}

func (a *alignment) match(r run) {
	for offset := range r.length {
		a.isMatched[r.inPage+offset] = true
		a.sources[r.inMain+offset] = r.inPage + offset
	}
}

// matchShortBlocks gives each stretch of the main text that is left to the nearest block that has just those words.
func (a *alignment) matchShortBlocks() {
	byFirstWord := map[string][]run{}
	for i, start := range a.starts[:len(a.starts)-1] {
		if length := a.starts[i+1] - start; length > 0 && length < seedLength {
			byFirstWord[a.page[start]] = append(byFirstWord[a.page[start]], run{inPage: start, length: length})
		}
	}
	// Before the first match, the place to look is that of the first match.
	expected := -1
	if first := slices.IndexFunc(a.sources, func(source int) bool { return source >= 0 }); first >= 0 {
		expected = a.sources[first]
	}
	for i, word := range a.main {
		best, bestDistance := run{}, maxShortDistance
		for _, candidate := range byFirstWord[word] {
			candidate.inMain = i
			distance := max(candidate.inPage-expected, expected-candidate.inPage) - candidate.length
			if expected < 0 {
				distance = 0
			}
			if distance < bestDistance && a.isFree(candidate) {
				best, bestDistance = candidate, distance
			}
		}
		a.match(best)
		if a.sources[i] >= 0 {
			expected = a.sources[i] + 1
		}
	}
}

// isFree reports whether a run's words are the same on both sides, and none of them is matched yet.
func (a *alignment) isFree(r run) bool {
	for offset := range r.length {
		inPage, inMain := r.inPage+offset, r.inMain+offset
		if inMain >= len(a.main) || a.page[inPage] != a.main[inMain] || a.isMatched[inPage] || a.sources[inMain] >= 0 {
			return false
		}
	}
	return true
}
