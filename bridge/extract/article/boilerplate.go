package article

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The patterns are matched against lower-case text.
var (
	label = regexp.MustCompile(
		`^\W*(advert(isement|ising)?s?|ads?|sponsored( content| links)?|anzeige|werbung|publicidade?|publicité|pubblicità|реклама|广告|` +
			`(story|article) continues.{0,30}|continue reading.{0,20}|scroll (down )?(to|for) .{0,30}|loading(…|\.\.\.)|share( this( \w+)?| on \w+)?|tweet|like this|` +
			`read more|\d* ?comments?)[\s.:…»>–—-]*$`,
	)
	pointer = regexp.MustCompile(
		`^\W*(related|read|also|see (also|more)|more|watch|recommended|don.t miss|must.read|trending|up next|next|previous|` +
			`click here|check out|sign up|subscribe|lea|leia|lire|à lire|lesen sie|leggi|читайте)([^\pL]|$)`,
	)
	credit = regexp.MustCompile(
		`^\W*(photo(graph)?s?|images?|pictures?|illustration|foto)( credits?| source| courtesy)?( by | of |\s?:)`,
	)
	opening = regexp.MustCompile(
		`^\W*(by|written by|posted|published|updated|last (updated|modified))\b|\bmin(ute)?s? read\b`,
	)
	appendix = regexp.MustCompile(
		`^\W*(related( (articles|posts|stories|content|coverage|news|links))?|you (may|might) (also )?(like|enjoy).*|` +
			`more (from .*|stories|news)|recommended( for you)?|most (read|popular)|leave a (reply|comment)|about the author)[\s.:…]*$`,
	)
	closing = regexp.MustCompile(
		`^\W*(follow .{0,50}\b(on|at|for)\b|subscribe|sign up|tags?:|tagged|filed under|posted in|categor(y|ies):|topics:|share (this|it|your|on)|copyright|` +
			`(first|originally) published|(post|add|leave) (a )?comment|(like|enjoy(ed)?) this (story|article|post)|` +
			`contact .{0,40}\bat\b|(email|write to).{0,40}@|click here|join (us|our)|like us|got a (news )?tip|let us know|support (us|our))|©|all rights reserved|` +
			`\b(follow|like) (us|him|her|me|them) on\b|\bour (\w+ ){0,3}newsletter|can be reached at|\bon twitter( at)?:? @`,
	)
)

// line is a block with text and no other block inside.
type line struct {
	node *html.Node
	size
	// words is in lower case, and empty if the line is too long to be boilerplate.
	words string
}

// removeBoilerplate removes lines by what they say and where they stand.
func removeBoilerplate(body *html.Node, about Article) {
	all := measure(body)
	allowance := all[body].text / 3
	remove := func(l line) bool {
		if l.text > allowance {
			return false
		}
		allowance -= l.text
		detach(l.node)
		return true
	}
	isManual := all[body].code > 1
	lines := slices.DeleteFunc(
		linesOf(body, all),
		func(l line) bool { return !isManual && l.isInterruption() && remove(l) },
	)

	title := strings.ToLower(about.Title)
	for i, l := range lines {
		if l.words != "" && l.words == title || i == 0 && l.node.DataAtom == atom.H1 && all[body].h1s <= 2 ||
			l.isFrontMatter(about) {
			remove(l)
		} else if l.text > 2*sentence {
			break
		}
	}
	if isManual {
		return
	}
	end := appendixStart(lines, all[body].text/4)
	for i, l := range slices.Backward(lines) {
		if l.node.Parent == nil || i < end && !l.isBackMatter() || !remove(l) {
			break
		}
	}
}

// appendixStart returns the index of a line such as "Related stories" with at most limit of text after it, or len(lines).
func appendixStart(lines []line, limit int) int {
	start := len(lines)
	for i, l := range slices.Backward(lines) {
		limit -= l.text
		if limit < 0 {
			break
		}
		if l.text < sentence && appendix.MatchString(l.words) {
			start = i
		}
	}
	return start
}

func linesOf(body *html.Node, all sizes) (lines []line) {
	walk(body, func(node *html.Node) bool {
		s := all[node]
		isWhole := isCode(node) || node.DataAtom == atom.Blockquote || node.DataAtom == atom.Li ||
			node.DataAtom == atom.Table && 2*s.text < all[body].text
		switch {
		case node.Type == html.TextNode:
			if length := textLength(node.Data); length > sentence/2 {
				lines = append(lines, line{node: node, size: size{text: length}})
			}
		case s.text == 0:
		case !isWhole && s.blocks > 0:
			return true
		case isWhole || !blocks[node.DataAtom] && !standsAlone(node) || s.text > 3*paragraph/2:
			lines = append(lines, line{node: node, size: size{text: s.text}})
		default:
			lines = append(lines, line{node, s, strings.ToLower(oneLine(node))})
		}
		return false
	})
	return lines
}

// standsAlone reports whether an inline element has only blocks beside it.
func standsAlone(node *html.Node) bool {
	before := node.PrevSibling
	after := node.NextSibling
	if isBlank(before) {
		before = before.PrevSibling
	}
	if isBlank(after) {
		after = after.NextSibling
	}
	return (before == nil || blocks[before.DataAtom]) && (after == nil || blocks[after.DataAtom])
}

// isHeadlineLink reports whether the line is a link in capitals, as other stories are advertised between paragraphs.
func (l line) isHeadlineLink() bool {
	if l.linkShare() < 0.95 || l.text < sentence/3 || headings[l.node.DataAtom] {
		return false
	}
	capitals := 0
	for _, r := range writeText(l.node) {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return 4*capitals > 3*l.text
}

func (l line) isInterruption() bool {
	return l.text < sentence && label.MatchString(l.words) && (!headings[l.node.DataAtom] || l.words != "comments") ||
		l.linkShare() > 0.5 && pointer.MatchString(l.words) || l.isHeadlineLink() ||
		l.text < 2*sentence && credit.MatchString(l.words)
}

func (l line) isFrontMatter(about Article) bool {
	if l.words == "" || l.text > sentence || headings[l.node.DataAtom] || strings.HasSuffix(l.words, ".") {
		return false
	}
	return opening.MatchString(l.words) || l.words == strings.ToLower(about.Author) ||
		l.text < sentence/2 && normalDate(l.words) != ""
}

func (l line) isBackMatter() bool {
	return headings[l.node.DataAtom] || l.linkShare() > 0.8 || closing.MatchString(l.words)
}
