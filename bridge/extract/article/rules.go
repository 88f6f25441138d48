package article

import "golang.org/x/net/html"

const (
	// The model is sure that a block is main text above sureProbability, and that it is not below unlikelyProbability.
	sureProbability     = 0.8
	unlikelyProbability = 0.2
	// The rules' text must have minSureShare of the text that the model is sure of, and at most maxUnlikelyShare of it
	// may be unlikely.
	minSureShare     = 0.85
	maxUnlikelyShare = 0.1
)

// cutByRules returns an article's body as Readability and the rules find it, or nil if the model disagrees with that.
// It changes the tree in either case.
func (s *selection) cutByRules(meta Article) *html.Node {
	asides := s.declaredAsides()
	removePageClutter(s.root)
	removeTeasers(s.root)
	body := locate(s.root)
	removeArticleClutter(body)
	removeLinkBlocks(body)
	removeBoilerplate(body, meta)
	if !s.agreesWith(body, asides) {
		return nil
	}
	return body
}

// agreesWith reports whether a body has the text that the model is sure of, and little that it finds unlikely. asides is
// what declaredAsides has returned before the tree was changed.
func (s *selection) agreesWith(body *html.Node, asides []*html.Node) bool {
	var sure, length, sureInBody, unlikely float64
	isUsed := map[*html.Node]bool{}
	for node := range body.Descendants() {
		index, isInBlock := s.blockOf[node]
		if !isInBlock {
			continue
		}
		isUsed[asides[index]] = true
		own := float64(textLength(node.Data))
		length += own
		if s.Probabilities[index] > sureProbability {
			sureInBody += own
		} else if s.Probabilities[index] < unlikelyProbability {
			unlikely += own
		}
	}
	for i, block := range s.Blocks {
		// The model can take a long comment or gallery for main text. Here the page's own markup is the better guide,
		// unless the rules have found only a little.
		isTrusted := sureInBody > 2*articleLength || asides[i] == s.root
		isSetAside := asides[i] != nil && !isUsed[asides[i]] && isTrusted
		if s.Probabilities[i] > sureProbability && !isSetAside {
			sure += float64(block.Length())
		}
	}
	hasTooMuchUnlikely := sure > 0 && unlikely > maxUnlikelyShare*length
	return length > 0 && sureInBody >= minSureShare*sure && !hasTooMuchUnlikely
}

// declaredAsides returns, for each block, the innermost element around it that the page declares not to be main text,
// or nil. That is a teaser, an element whose class names clutter, or the page itself for a block outside its main
// element.
func (s *selection) declaredAsides() []*html.Node {
	asides := make([]*html.Node, len(s.Blocks))
	teasers, _ := findTeasers(s.root)
	isTeaser := map[*html.Node]bool{}
	for _, teaser := range teasers {
		isTeaser[teaser] = true
	}
	var visit func(node, aside *html.Node)
	visit = func(node, aside *html.Node) {
		if index, isInBlock := s.blockOf[node]; isInBlock && s.Blocks[index].Texts[0] == node {
			asides[index] = aside
		}
		if isMain(node) {
			aside = nil
		} else if isTeaser[node] || (blockTags[node.DataAtom] && categoryOf(node) != 0) {
			aside = node
		}
		for child := range node.ChildNodes() {
			visit(child, aside)
		}
	}
	var outsideMain *html.Node
	if findFirst(s.root, isMain) != nil {
		outsideMain = s.root
	}
	visit(s.root, outsideMain)
	return asides
}

// isArticleWithTeasers reports whether a page that looks like a listing has a long article above its previews.
func isArticleWithTeasers(page *html.Node) bool {
	teasers, ownLength := findTeasers(page)
	return len(teasers) > 0 && ownLength > 2*articleLength
}
