package article

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"gateway/libs/catalog"
)

// This file finds the posts of a thread, each with its author and date.

const (
	maxNameLength = 40
	// minReplyProbability is enough for the likeliest block of a post that would otherwise be left out.
	minReplyProbability = 0.02
)

var (
	authorHint = regexp.MustCompile(`(?i)author|user|poster|creator|member|nick`)
	// notNameHint matches the markup of what stands beside an author's name.
	notNameHint = regexp.MustCompile(`(?i)avatar|title|rank|badge|status|count|stat|mention|date|time|banner`)
	profileLink = regexp.MustCompile(
		`(?i)/(?:u|users?|members?|profiles?|people)/[^/]|/@|viewprofile|[?&](?:u|user|userid)=`,
	)
	dateHint = regexp.MustCompile(`(?i)date|time|\bage\b|posted|created`)
	// relativeDate matches a time such as "3 days ago", "yesterday" or "5h".
	relativeDate = regexp.MustCompile(`(?i)\b(?:\d+|an?) ?\pL+\.? ago\b|\b(?:yesterday|today)\b`)
	numericDate  = regexp.MustCompile(`\b\d\d?[-/.]\d\d?[-/.]\d{2,4}\b`)
	editNote     = regexp.MustCompile(`(?i)^(?:last )?edited\b`)
	// otherDate matches the label of a date that is not the post's own.
	otherDate = regexp.MustCompile(`(?i)join|regist|member since|edited|last (?:seen|active|visit)`)
)

func markupHints(node *html.Node) string {
	return attr(
		node,
		"class",
	) + " " + attr(
		node,
		"itemprop",
	) + " " + attr(
		node,
		"rel",
	) + " " + attr(
		node,
		"data-testid",
	)
}

// threadReader finds the bylines of a page's posts.
type threadReader struct {
	*selection
	measured statsByNode
}

func (r threadReader) isAuthor(node *html.Node) bool { return r.isName(node) && !r.isEditor(node) }

// isName reports whether an element is a user's name in a byline, and not a mention or the source of a quotation.
func (r threadReader) isName(node *html.Node) bool {
	length := r.measured[node].text
	if length < 2 || length > maxNameLength || r.measured[node].blocks > 0 {
		return false
	}
	hints := markupHints(node)
	isNamed := authorHint.MatchString(hints) || (node.DataAtom == atom.A && profileLink.MatchString(attr(node, "href")))
	if !isNamed || notNameHint.MatchString(hints) {
		return false
	}
	// The name itself is inside a line such as "by Ann, 3 May".
	if findFirst(
		node,
		func(inner *html.Node) bool { return inner.Type == html.ElementNode && r.isName(inner) },
	) != nil {
		return false
	}
	index, _ := r.blockAt(node)
	isInSentence := r.Blocks[index].Length() > 2*sentenceLength ||
		(strings.HasPrefix(oneLine(node), "@") && r.IsMain[index])
	return !isInSentence && !isQuoted(node)
}

// isEditor reports whether a name is the first in a short note that begins by saying that the post was edited.
func (r threadReader) isEditor(name *html.Node) bool {
	for note := range name.Ancestors() {
		if r.measured[note].text > 2*sentenceLength {
			break
		}
		if editNote.MatchString(oneLine(note)) {
			return findFirst(
				note,
				func(node *html.Node) bool { return node.Type == html.ElementNode && r.isName(node) },
			) == name
		}
	}
	return false
}

func isQuoted(node *html.Node) bool {
	for ancestor := range node.Ancestors() {
		if ancestor.DataAtom == atom.Blockquote || strings.Contains(attr(ancestor, "class"), "quote") {
			return true
		}
	}
	return false
}

// dateOf returns a post's date, and the element that has it. A time element is preferred to a text.
func (r threadReader) dateOf(post *html.Node, isPost map[*html.Node]bool) (date string, holder *html.Node) {
	walk(post, func(node *html.Node) bool {
		isSettled := holder != nil && holder.DataAtom == atom.Time
		if isSettled || isPost[node] || node.Type != html.ElementNode || node.DataAtom == atom.Blockquote {
			return false
		}
		isTime := node.DataAtom == atom.Time
		isLine := r.measured[node].blocks == 0 && r.measured[node].text <= 2*sentenceLength
		if !isLine || (holder != nil && !isTime) {
			return true
		}
		if found := r.dateIn(node); found != "" && !r.isOtherDate(node) {
			date, holder = found, node
		}
		return true
	})
	return date, holder
}

func (r threadReader) dateIn(node *html.Node) string {
	text := oneLine(node)
	isDeclared := node.DataAtom == atom.Time || dateHint.MatchString(markupHints(node))
	if index, hasText := r.blockAt(node); !isDeclared && (!hasText || r.IsMain[index] && isSentence(text)) {
		return ""
	}
	stated := ""
	if isDeclared {
		stated = cmp.Or(normalizeDate(attr(node, "datetime")), normalizeDate(attr(node, "title")))
	}
	date := cmp.Or(stated, normalizeDate(text), relativeDate.FindString(text), numericDate.FindString(text))
	if date == "" && node.DataAtom == atom.Time {
		return text
	}
	return date
}

func isSentence(text string) bool { return strings.ContainsAny(text[max(0, len(text)-1):], ".!?") }

// isOtherDate reports whether a date's label says that it is when the author joined, or the like.
func (r threadReader) isOtherDate(node *html.Node) bool {
	own := oneLine(node)
	for level := 0; level < 2 && r.measured[node.Parent].text < sentenceLength; level++ {
		if authorHint.MatchString(markupHints(node)) || node.Parent.Parent == nil {
			break
		}
		node = node.Parent
	}
	before, _, _ := strings.Cut(oneLine(node), own)
	// The words in front of an earlier number are that number's label.
	before = before[strings.LastIndexAny(before, "0123456789")+1:]
	return otherDate.MatchString(before + own + " " + attr(node, "class"))
}

// post is a post that has been found, before the tree is cut.
type post struct {
	node *html.Node
	catalog.Post
}

// findPosts returns the posts of a thread. It takes their bylines out of the main text, and sees that no post is left
// without text.
func (s *selection) findPosts() []post {
	r := threadReader{s, measure(s.root)}
	units := s.findUnits(r.isAuthor, 1)
	isPost := map[*html.Node]bool{}
	for _, u := range units {
		isPost[u.node] = true
	}
	var posts []post
	for i, u := range units {
		date, dateHolder := r.dateOf(u.node, isPost)
		isByline := map[int]bool{}
		for _, node := range []*html.Node{u.key, cmp.Or(dateHolder, u.key)} {
			if index, exists := s.blockAt(node); exists && s.Blocks[index].Length() <= 2*sentenceLength {
				isByline[index] = true
			}
		}
		// The replies to a post may be inside it.
		end := u.endBlock
		if i+1 < len(units) {
			end = min(end, units[i+1].firstBlock)
		}
		if s.keepPostText(u.firstBlock, end, isByline) {
			author := strings.Trim(bylinePrefix.ReplaceAllString(oneLine(u.key), ""), " :,")
			posts = append(posts, post{u.node, catalog.Post{Author: author, Date: date}})
		}
	}
	return posts
}

// keepPostText corrects the verdict on the blocks of one post, and reports whether the post has any text.
func (s *selection) keepPostText(start, end int, isByline map[int]bool) bool {
	likeliest := -1
	for i := start; i < end; i++ {
		if !isByline[i] && (likeliest < 0 || s.Probabilities[i] > s.Probabilities[likeliest]) {
			likeliest = i
		}
	}
	if likeliest < 0 || s.Probabilities[likeliest] < minReplyProbability {
		return false
	}
	s.IsMain[likeliest] = true
	for index := range isByline {
		s.IsMain[index] = false
	}
	return true
}

// finishPosts reads the posts' texts from the tree, which has been cut, and puts a byline above each post.
func finishPosts(posts []post) []catalog.Post {
	// A reply inside another post moves behind that post, so that each post has only its own text. The last reply moves
	// first, which keeps their order.
	isPost := map[*html.Node]bool{}
	for _, p := range posts {
		isPost[p.node] = true
	}
	for _, p := range slices.Backward(posts) {
		var outermost *html.Node
		for ancestor := range p.node.Ancestors() {
			if isPost[ancestor] && ancestor.Parent != nil {
				outermost = ancestor
			}
		}
		if outermost != nil {
			outermost.Parent.InsertBefore(detach(p.node), outermost.NextSibling)
		}
	}
	var finished []catalog.Post
	for _, p := range posts {
		p.Text = writeText(p.node)
		finished = append(finished, p.Post)
		for ancestor := p.node; ancestor != nil; ancestor = ancestor.Parent {
			if layoutTags[ancestor.DataAtom] {
				rename(ancestor, atom.Div)
			}
		}
		walk(p.node, tablePartToDiv)
		byline := element(atom.P, element(atom.Strong, textNode(p.Author)))
		if p.Date != "" {
			byline.AppendChild(textNode(" · " + p.Date))
		}
		p.node.InsertBefore(label(element(atom.Hr), byline), p.node.FirstChild)
	}
	return finished
}

// layoutTags are the elements that hold a thread's posts only to lay them out.
var layoutTags = tagSet("table tbody tr td ul ol li")
