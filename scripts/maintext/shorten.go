package main

import (
	"hash/crc32"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/maintext"
)

// The corpus's articles are long. A model that has seen only those takes the longest text of a page for its article,
// also where a brief news item stands above its comments. So some articles are learnt a second time, cut short.

const (
	// One article in shortenedShare is cut, to between minShortWords and maxShortWords.
	shortenedShare = 2
	minShortWords  = 40
	maxShortWords  = 400
)

// shortened returns the example's page with only the start of its main text, and false if it is not one to be cut.
func (e *example) shortened() (page, bool) {
	chance := int(crc32.ChecksumIEEE([]byte(e.ID)))
	if e.pageType != maintext.Article || len(e.samples) == 0 || chance%shortenedShare != 0 {
		return page{}, false
	}
	wordsLeft := minShortWords + chance/shortenedShare%(maxShortWords-minShortWords)
	var kept []string
	isRemoved := map[string]bool{}
	for i, block := range e.blocks.Blocks {
		switch {
		case e.shares[i] < 0.5:
		case wordsLeft > 0:
			kept = append(kept, blockText(block))
			wordsLeft -= e.words[i]
		default:
			for _, text := range block.Texts {
				isRemoved[text.Data] = true
			}
		}
	}
	doc, _ := e.parse()
	for node := range doc.Descendants() {
		if node.Type == html.TextNode && isRemoved[node.Data] {
			node.Data = ""
		}
	}
	var markup strings.Builder
	if html.Render(&markup, doc) != nil {
		return page{}, false
	}
	return page{
		ID:   e.ID + " short",
		URL:  e.URL,
		Type: e.Type,
		HTML: markup.String(),
		Body: strings.Join(kept, "\n"),
	}, true
}
