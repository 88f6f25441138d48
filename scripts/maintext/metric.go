package main

import (
	"regexp"
	"strings"
)

// runLength is the number of words in the runs that scrapinghub/article-extraction-benchmark compares.
const runLength = 4

var wordPattern = regexp.MustCompile(`[\pL\pN_]+`)

// overlap counts the runs of words in the extracted text, in the right text, and in both.
type overlap struct{ shared, extracted, right int }

// runs counts how often each run of words occurs in a text.
func runs(text string, length int) map[string]int {
	words := wordPattern.FindAllString(text, -1)
	counts := map[string]int{}
	length = min(length, len(words))
	for i := 0; length > 0 && i+length <= len(words); i++ {
		counts[strings.Join(words[i:i+length], " ")]++
	}
	return counts
}

// compareRuns compares as article-extraction-benchmark does: by runs of four words.
func compareRuns(extracted, right string) overlap { return compare(extracted, right, runLength) }

// compareWords compares as WCXB does: by single words in lower case.
func compareWords(extracted, right string) overlap {
	return compare(strings.ToLower(extracted), strings.ToLower(right), 1)
}

func compare(extracted, right string, length int) (o overlap) {
	rightRuns := runs(right, length)
	for _, count := range rightRuns {
		o.right += count
	}
	for run, count := range runs(extracted, length) {
		o.extracted += count
		o.shared += min(count, rightRuns[run])
	}
	return o
}

func (o overlap) f1() float64 { return 2 * float64(o.shared) / float64(max(o.extracted+o.right, 1)) }

// averages returns the mean precision and recall. A page for which a figure is undefined is left out of that figure.
func averages(results []result) (precision, recall float64) {
	var withText, withAnswer float64
	for _, r := range results {
		if r.extracted > 0 {
			precision += float64(r.shared) / float64(r.extracted)
			withText++
		}
		if r.right > 0 {
			recall += float64(r.shared) / float64(r.right)
			withAnswer++
		}
	}
	return precision / max(withText, 1), recall / max(withAnswer, 1)
}

func harmonicMean(a, b float64) float64 {
	if a+b == 0 {
		return 0
	}
	return 2 * a * b / (a + b)
}
