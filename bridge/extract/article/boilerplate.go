package article

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// This file removes single lines, such as bylines and calls to action, from the article that locate.go has found. The
// lengths that it compares with, such as sentenceLength, are in stats.go.

// These patterns recognise boilerplate in the lower-case text of a line.
var (
	// widgetLabel matches the label of an advertisement, a share button or a similar widget.
	widgetLabel = regexp.MustCompile(`^\W*(advert(isement|ising)?s?|ads?|sponsored( content| links)?|` +
		`anzeige|werbung|publicidade?|publicité|pubblicità|реклама|广告|` +
		`(story|article) continues.{0,30}|continue reading.{0,20}|scroll (down )?(to|for) .{0,30}|loading(…|\.\.\.)|` +
		`share( this( \w+)?| on \w+)?|tweet|like this|read more|\d* ?comments?)[\s.:…»>–—-]*$`)
	// crossPromotion matches the start of a line that sends the reader to another page.
	crossPromotion = regexp.MustCompile(`^\W*(related|read|also|see (also|more)|more|watch|recommended|don.t miss|` +
		`must.read|trending|up next|next|previous|click here|check out|sign up|subscribe|` +
		`lea|leia|lire|à lire|lesen sie|leggi|читайте)([^\pL]|$)`)
	photoCredit = regexp.MustCompile(
		`^\W*(photo(graph)?s?|images?|pictures?|illustration|foto)( credits?| source| courtesy)?( by | of |\s?:)`,
	)
	// openingLine matches a byline, a date line or a reading time.
	openingLine = regexp.MustCompile(
		`^\W*(by|written by|posted|published|updated|last (updated|modified))\b|\bmin(ute)?s? read\b`,
	)
	// appendixHeading matches the heading of a section that follows the article.
	appendixHeading = regexp.MustCompile(`^\W*(related( (articles|posts|stories|content|coverage|news|links))?|` +
		`you (may|might) (also )?(like|enjoy).*|more (from .*|stories|news)|recommended( for you)?|` +
		`most (read|popular)|leave a (reply|comment)|about the author)[\s.:…]*$`)
	// closingLine matches the tags, notices and calls to action at the end of an article.
	closingLine = regexp.MustCompile(`^\W*(follow .{0,50}\b(on|at|for)\b|subscribe|sign up|tags?:|tagged|` +
		`filed under|posted in|categor(y|ies):|topics:|share (this|it|your|on)|copyright|` +
		`(first|originally) published|(post|add|leave) (a )?comment|(like|enjoy(ed)?) this (story|article|post)|` +
		`contact .{0,40}\bat\b|(email|write to).{0,40}@|click here|join (us|our)|like us|got a (news )?tip|` +
		`let us know|support (us|our))|©|all rights reserved|` +
		`\b(follow|like) (us|him|her|me|them) on\b|\bour (\w+ ){0,3}newsletter|` +
		`can be reached at|\bon twitter( at)?:? @`)
)

// line is a unit of text that is kept or removed as a whole, usually a block with no other block inside.
type line struct {
	node *html.Node
	stats
	// words is the text in lower case. It is empty for a line that cannot be boilerplate, such as a long one.
	words string
}

// removeBoilerplate removes interruptions between paragraphs, the title and byline at the top, and closing lines at the
// bottom. From a manual (see stats.isManual) it removes only the lines at the top. In case the rules misfire, it
// removes at most a third of the text.
func removeBoilerplate(body *html.Node, meta Article) {
	measured := measure(body)
	total := measured[body]
	allowance := total.text / 3
	remove := func(l line) bool {
		if l.text > allowance {
			return false
		}
		allowance -= l.text
		detach(l.node)
		return true
	}

	var lines []line
	for _, l := range linesOf(body, measured) {
		removed := !total.isManual() && l.isInterruption() && remove(l)
		if !removed {
			lines = append(lines, l)
		}
	}

	title := strings.ToLower(meta.Title)
	for i, l := range lines {
		repeatsTitle := l.words != "" && l.words == title
		// An opening h1 is the title, unless there are so many h1s that they are the headings of sections.
		isMainHeading := i == 0 && l.node.DataAtom == atom.H1 && total.h1s <= 2
		if repeatsTitle || isMainHeading || l.isFrontMatter(meta) {
			remove(l)
		} else if l.text > 2*sentenceLength {
			// A line of more than two sentences is the start of the article's own text.
			break
		}
	}

	if total.isManual() {
		return
	}
	// From the end, remove an appendix that starts in the last quarter of the text, and the back matter before it.
	appendix := appendixStart(lines, total.text/4)
	for i, l := range slices.Backward(lines) {
		alreadyRemoved := l.node.Parent == nil
		isContent := i < appendix && !l.isBackMatter()
		if alreadyRemoved || isContent || !remove(l) {
			break
		}
	}
}

// appendixStart returns the index of the first heading such as "Related stories" that is within the last limit
// characters of the text. It returns len(lines) if there is none.
func appendixStart(lines []line, limit int) int {
	start := len(lines)
	for i, l := range slices.Backward(lines) {
		limit -= l.text
		if limit < 0 {
			break
		}
		if l.text < sentenceLength && appendixHeading.MatchString(l.words) {
			start = i
		}
	}
	return start
}

// linesOf splits body into lines, in document order.
func linesOf(body *html.Node, measured statsByNode) (lines []line) {
	const maxBoilerplateLength = 3 * paragraphLength / 2
	walk(body, func(node *html.Node) bool {
		if isText(node) {
			if length := textLength(node.Data); length > labelLength {
				lines = append(lines, line{node: node, stats: stats{text: length}})
			}
			return false
		}
		s := measured[node]
		if s.text == 0 {
			return false
		}
		isIndivisible := isCode(node) || hasTag(node, atom.Blockquote, atom.Li) || isDataTable(node, s, measured[body])
		if !isIndivisible && s.blocks > 0 {
			return true
		}
		isInline := !blockTags[node.DataAtom] && !standsAlone(node)
		if isIndivisible || isInline || s.text > maxBoilerplateLength {
			lines = append(lines, line{node: node, stats: stats{text: s.text}})
		} else {
			lines = append(lines, line{node: node, stats: s, words: strings.ToLower(oneLine(node))})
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
	return (before == nil || blockTags[before.DataAtom]) && (after == nil || blockTags[after.DataAtom])
}

// isHeadlineLink reports whether the line is a link in capital letters, as news sites use to promote other stories. At
// least 95% of the text must be linked, and over three quarters must be capitals. Headings and very short lines do not
// count.
func (l line) isHeadlineLink() bool {
	if l.linkShare() < 0.95 || l.text < sentenceLength/3 || headingTags[l.node.DataAtom] {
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

// isInterruption reports whether the line is boilerplate wherever it appears in the article.
func (l line) isInterruption() bool {
	// A document may have a real section called "Comments".
	isCommentsHeading := headingTags[l.node.DataAtom] && l.words == "comments"
	isLabel := l.text < sentenceLength && widgetLabel.MatchString(l.words) && !isCommentsHeading
	isPromotion := l.linkShare() > 0.5 && crossPromotion.MatchString(l.words)
	isCredit := l.text < 2*sentenceLength && photoCredit.MatchString(l.words)
	return isLabel || isPromotion || isCredit || l.isHeadlineLink()
}

// isFrontMatter reports whether the line is boilerplate at the top of an article, such as a byline or a date.
func (l line) isFrontMatter(meta Article) bool {
	if l.words == "" || l.text > sentenceLength || headingTags[l.node.DataAtom] || strings.HasSuffix(l.words, ".") {
		return false
	}
	isDate := l.text < labelLength && normalizeDate(l.words) != ""
	return isDate || openingLine.MatchString(l.words) || l.words == strings.ToLower(meta.Author)
}

// isBackMatter reports whether the line is boilerplate at the end of an article: a heading, a link or a closing line.
func (l line) isBackMatter() bool {
	return headingTags[l.node.DataAtom] || l.linkShare() > 0.8 || closingLine.MatchString(l.words)
}
