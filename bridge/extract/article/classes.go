package article

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file recognises clutter (see clutter.go) by the words in an element's classes and ID.

// category is a bit set of the kinds of clutter that an element's class and ID suggest.
type category int

const (
	// categoryComments is readers' comments, which may be longer than the article.
	categoryComments category = 1 << iota
	// categoryPromotion is related links, banners and pop-ups.
	categoryPromotion
	// categoryDecoration is share buttons, bylines and the like. It applies only inside the article, because the same
	// words also occur in the classes of wrappers around whole articles.
	categoryDecoration
	categoryCaption

	// outsideArticle combines the categories that are never part of an article.
	outsideArticle = categoryComments | categoryPromotion
)

// has reports whether c includes any of the given categories.
func (c category) has(categories category) bool { return c&categories != 0 }

var categoryByWord = indexByWord(map[category]string{
	categoryComments: "comments comment commentlist replies respond",
	categoryPromotion: `related relatedposts recommended recommendations recirc recirculation newsletter breadcrumb
		breadcrumbs cookie cookies consent gdpr popular trending mostread readmore modal popup`,
	categoryDecoration: `share shares sharing social subscribe subscription signup promo promotion advert advertisement
		advertising ad ads sponsor sponsored banner sidebar footer nav navigation navheader navfooter menu toolbar
		pagination pager tags byline author authors bio meta metadata timestamp date dateline published print cta
		donate donation disclaimer disclosure copyright rating likes teaser headerlink editsection nocontent noprint`,
	categoryCaption: "caption captions credit credits cutline gallery slideshow carousel",
})

// modifierWords lists the words after which a class no longer says what the element is, as in "has-sidebar".
var modifierWords = set("has", "no", "with", "without", "is", "tag", "category", "format", "enable", "show", "hide")

// hidingClasses are the usual names for text that a style sheet keeps off the screen.
var hidingClasses = set("hidden", "hide", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text")

// indexByWord inverts a map from categories to space-separated words.
func indexByWord(lists map[category]string) map[string]category {
	byWord := map[string]category{}
	for c, list := range lists {
		for word := range strings.FieldsSeq(list) {
			byWord[word] = c
		}
	}
	return byWord
}

// classAndID returns an element's classes and ID, separated by spaces. It omits an ID that comes from a title.
func classAndID(node *html.Node) string {
	class := attr(node, "class")
	id := attr(node, "id")
	if id == "" || hasTitleAsID(node, class) {
		return class
	}
	return class + " " + id
}

// hasTitleAsID reports whether node is a heading, term or section of a manual. The ID of such an element repeats its
// title, so id="comments" says nothing about clutter. A section with a form or articles may be real comments.
func hasTitleAsID(node *html.Node, class string) bool {
	if headingTags[node.DataAtom] || node.DataAtom == atom.Dt {
		return true
	}
	isBareSection := node.DataAtom == atom.Section && class == ""
	hasSectionClass := strings.HasPrefix(class, "sect") || strings.HasPrefix(class, "refsect")
	return (isBareSection || hasSectionClass) && !hasDescendant(node, atom.Form, atom.Article)
}

// categoryOf returns the categories of the words in an element's classes and ID, or 0.
func categoryOf(node *html.Node) (categories category) {
	for name := range strings.FieldsSeq(classAndID(node)) {
		if hidingClasses[name] {
			categories |= categoryDecoration
		}
		for _, word := range splitName(name) {
			if modifierWords[word] {
				break
			}
			categories |= categoryByWord[word]
		}
	}
	return categories
}

// splitName splits a class or ID into lower-case words: "post-shareBar_2" gives post, share and bar.
func splitName(name string) (words []string) {
	start, afterLower := 0, false
	for i, r := range name + "-" {
		isLetter := unicode.IsLetter(r)
		startsCamelWord := afterLower && unicode.IsUpper(r)
		if !isLetter || startsCamelWord {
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
