package article

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// kind is what an element's class and id say that it is.
type kind int

const (
	// discussion may be longer than the article.
	discussion kind = 1 << iota
	// box is never part of an article.
	box
	// trimming is not part of the text when inside an article, but the same words also name wrappers of whole articles.
	trimming
	caption
)

var kindOfWord = byWord(map[kind]string{
	discussion: "comments comment commentlist replies respond",
	box: "related relatedposts recommended recommendations recirc recirculation newsletter breadcrumb breadcrumbs cookie cookies " +
		"consent gdpr popular trending mostread readmore modal popup",
	trimming: "share shares sharing social subscribe subscription signup promo promotion advert advertisement advertising ad ads " +
		"sponsor sponsored banner sidebar footer nav navigation navheader navfooter menu toolbar pagination pager tags byline " +
		"author authors bio meta metadata timestamp date dateline published print cta donate donation disclaimer disclosure " +
		"copyright rating likes teaser headerlink editsection nocontent noprint",
	caption: "caption captions credit credits cutline gallery slideshow carousel",
})

// states begin the classes that tell what an element has or is filed under, rather than what it is.
var states = set("has", "no", "with", "without", "is", "tag", "category", "format", "enable", "show", "hide")

// hidingClasses are the usual names for text that a style sheet keeps off the screen.
var hidingClasses = set("hidden", "hide", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")

func byWord(lists map[kind]string) map[string]kind {
	kinds := map[string]kind{}
	for k, list := range lists {
		for word := range strings.FieldsSeq(list) {
			kinds[word] = k
		}
	}
	return kinds
}

// names returns class and id, but not the id of a section or heading, which is made of its title's words.
func names(node *html.Node) string {
	class := attr(node, "class")
	id := attr(node, "id")
	if id == "" || headings[node.DataAtom] || node.DataAtom == atom.Dt ||
		(node.DataAtom == atom.Section && class == "" || strings.HasPrefix(class, "sect") || strings.HasPrefix(class, "refsect")) &&
			first(node, func(n *html.Node) bool { return n.DataAtom == atom.Form || n.DataAtom == atom.Article }) == nil {
		return class
	}
	return class + " " + id
}

func kindOf(node *html.Node) (k kind) {
	for name := range strings.FieldsSeq(names(node)) {
		if hidingClasses[name] {
			k |= trimming
		}
		for _, word := range splitName(name) {
			if states[word] {
				break
			}
			k |= kindOfWord[word]
		}
	}
	return k
}

// splitName cuts "post-shareBar_2" into post, share and bar.
func splitName(name string) (words []string) {
	start, afterLower := 0, false
	for i, r := range name + "-" {
		isLetter := unicode.IsLetter(r)
		if !isLetter || afterLower && unicode.IsUpper(r) {
			if i > start {
				words = append(words, strings.ToLower(name[start:i]))
			}
			start = i
			if !isLetter {
				start += len(string(r))
			}
		}
		afterLower = unicode.IsLower(r)
	}
	return words
}
