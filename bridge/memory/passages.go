package memory

import (
	"math"
	"strings"
	"unicode"

	"gateway/bridge/match/words"
)

// passageSize is roughly how much text the embedding model reads, in Latin letters.
const passageSize = 1400

// weight returns the size of a character, in the unit of passageSize. The model treats each character of a script
// without spaces as a whole word.
func weight(r rune) int {
	if words.IsUnspaced(r) {
		return 4
	}
	return 1
}

// splitPassages splits text into passages of similar size, preferably at the end of a line or sentence. The passages
// concatenate to exactly the text.
func splitPassages(text string) (passages []string) {
	remaining := 0
	for _, r := range text {
		remaining += weight(r)
	}
	for remaining > passageSize {
		count := (remaining + passageSize - 1) / passageSize
		end, size := bestCut(text, remaining/count)
		passages = append(passages, text[:end])
		text = text[end:]
		remaining -= size
	}
	return append(passages, text)
}

// bestCut returns the byte offset at which to end a passage of about the target size, and that passage's actual size.
// It trades the strength of a break against its distance from the target.
func bestCut(text string, target int) (end, size int) {
	bestMerit := math.MinInt
	sizeSoFar := 0
	beforeLast, last := ' ', ' '
	for offset, r := range text {
		// A passage may exceed the target by at most a fifth of passageSize.
		if sizeSoFar > target+passageSize/5 {
			break
		}
		distance := max(sizeSoFar-target, target-sizeSoFar)
		// Each step of strength is worth a distance of a sixth of passageSize.
		merit := breakStrength(beforeLast, last)*passageSize/6 - distance
		if offset > 0 && merit > bestMerit {
			end = offset
			size = sizeSoFar
			bestMerit = merit
		}
		sizeSoFar += weight(r)
		beforeLast, last = last, r
	}
	return end, size
}

// breakStrength rates the break after two characters: 3 for the end of a line or of a Chinese or Japanese sentence, 2
// for the end of another sentence, 1 for the end of a word or clause, and 0 inside a word.
func breakStrength(beforeLast, last rune) int {
	switch {
	case last == '\n' || strings.ContainsRune("。！？", last):
		return 3
	case unicode.IsSpace(last) && strings.ContainsRune(".!?", beforeLast):
		return 2
	case unicode.IsSpace(last) || last == '、' || last == '，':
		return 1
	}
	return 0
}
