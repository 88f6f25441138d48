package memory

import (
	"strings"
	"unicode"

	"gateway/bridge/match/words"
)

// passageSize is about what the model reads of a text, in Latin letters.
const passageSize = 1400

// weight is a character's share of that. The model takes each letter of an unspaced script as a word.
func weight(r rune) int {
	if words.Unspaced(r) {
		return 4
	}
	return 1
}

// passages cuts a text into parts of about one size, at the ends of lines or sentences where it can. Joined, they are the text.
func passages(text string) (parts []string) {
	left := 0
	for _, r := range text {
		left += weight(r)
	}
	for left > passageSize {
		target := left / ((left + passageSize - 1) / passageSize)
		end, taken := bestCut(text, target)
		parts = append(parts, text[:end])
		text = text[end:]
		left = left - taken
	}
	return append(parts, text)
}

// bestCut returns the offset of the strongest break near a weight, and the weight before it.
func bestCut(text string, target int) (end, taken int) {
	sum := 0
	best := -1 << 30
	last := ' '
	beforeLast := ' '
	for at, r := range text {
		if sum > target+passageSize/5 {
			break
		}
		strength := 0
		switch {
		case last == '\n' || strings.ContainsRune("。！？", last):
			strength = 3
		case unicode.IsSpace(last) && strings.ContainsRune(".!?", beforeLast):
			strength = 2
		case unicode.IsSpace(last) || last == '、' || last == '，':
			strength = 1
		}
		if merit := strength*passageSize/6 - max(sum-target, target-sum); merit > best && at > 0 {
			end = at
			taken = sum
			best = merit
		}
		sum, last, beforeLast = sum+weight(r), r, last
	}
	return end, taken
}
