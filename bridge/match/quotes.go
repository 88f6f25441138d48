package match

import "regexp"

var quotation = regexp.MustCompile(`"([^"]*)"|“([^”]*)”|«([^»]*)»|(?:^|[\s(])'([^']+)'(?:$|[\s).,;:!?])|‘([^’]*)’`)

// Quoted returns the quoted parts of a text, and the byte range of each including its quotation marks.
func Quoted(text string) (texts []string, spans [][2]int) {
	for _, match := range quotation.FindAllStringSubmatchIndex(text, -1) {
		// The pattern has one group for each style of quotation mark. The groups that did not match have offset -1.
		for group := 2; group < len(match); group += 2 {
			from := match[group]
			to := match[group+1]
			if from < 0 {
				continue
			}
			span := [2]int{match[0], match[1]}
			if text[from-1] == '\'' {
				// The match includes the characters on either side, which tell single quotes from apostrophes.
				span = [2]int{from - 1, to + 1}
			}
			texts = append(texts, text[from:to])
			spans = append(spans, span)
		}
	}
	return texts, spans
}
