package collect

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
)

// This file finds the control that gives more rows, and reads the page numbers and totals in the page's text.

var (
	loadMoreLabel = regexp.MustCompile(`(?i)^\W*(?:` +
		`(?:load|show|view|see|get) (?:\d+ )?(?:more|older|next)(?: \w+){0,2}|` +
		`more(?: (?:results|items|posts|stories|products))?|` +
		`(?:show|load) all(?: \d+)?(?: \w+)?|` +
		`(?:mehr|weitere)(?: \pL+)? (?:laden|anzeigen)|` +
		`(?:(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar) (?:más|mais))(?: [\pL']+){0,2}|` +
		`加载更多|もっと見る` +
		`)(?: \(.*\))?\W*$`)
	nextPageLabel = regexp.MustCompile(`(?i)^\W*(?:(?:go to )?next(?: page| \d+)?|older(?: posts| entries)?|` +
		`weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxim[ao]|successiva|volgende|далее|下一页|次へ)\W*$`)
	// arrows lists next-page symbols, best first. In a pager that has both kinds, "»" leads to the last page.
	arrows        = []string{"›", ">", "→", "❯", "»"}
	disabledClass = regexp.MustCompile(`(?i)(?:^|[\s_-])disabled(?:\s|$)`)
	// totalPattern captures the total in "1–20 of 345", "showing 20 of 345" and "345 results".
	totalPattern = regexp.MustCompile(`(?i)\b\d[\d,]* ?(?:[-–]|to) ?\d[\d,]* of (\d[\d,]*)|` +
		`\bshowing \d[\d,]* of (\d[\d,]*)|` +
		`(?:^|[^\d,.])(\d[\d,]*) (?:results|items|products|entries|records|rows)\b(?: per page)?`)
)

func isDisabled(n *html.Node) bool {
	return dom.Has(n, "disabled") || dom.Attr(n, "aria-disabled") == "true" ||
		disabledClass.MatchString(dom.Attr(n, "class"))
}

// The rank of a control says how surely it leads to more rows. Lower is surer.
const (
	rankLoadMore = iota
	rankNextPage
	rankPageNumber
	// rankArrow is the rank of arrows[0]. The other arrows follow.
	rankArrow
	// abovePenalty is added for a control above the list, so that any control below the list wins.
	abovePenalty = 10
)

// rankControl ranks a control by its labels. nextNumber is the label of the next page's numbered link. ok is false if
// the control does not lead to more rows.
func rankControl(control *html.Node, nextNumber string) (rank int, ok bool) {
	text := dom.Text(control)
	labels := []string{text, dom.Attr(control, "aria-label"), dom.Attr(control, "title")}
	hasRelNext := slices.Contains(strings.Fields(dom.Attr(control, "rel")), "next")
	switch {
	case slices.ContainsFunc(labels, loadMoreLabel.MatchString):
		opensMenu := dom.Has(control, "aria-expanded") || dom.Has(control, "aria-haspopup")
		return rankLoadMore, !opensMenu
	case hasRelNext || slices.ContainsFunc(labels, nextPageLabel.MatchString):
		return rankNextPage, true
	case nextNumber != "" && text == nextNumber:
		return rankPageNumber, true
	case slices.Contains(arrows, text):
		return rankArrow + slices.Index(arrows, text), true
	}
	return 0, false
}

// rowNodes returns the elements of the latest read's rows, as a set.
func (c *collector) rowNodes() map[*html.Node]bool {
	nodes := map[*html.Node]bool{}
	for _, row := range c.set.Rows {
		nodes[row.Node] = true
	}
	return nodes
}

// controlKey identifies a control across reads, by its ancestors and its text.
func controlKey(control *html.Node) (place string) {
	for n := control; n != nil; n = n.Parent {
		place += dom.Describe(n) + "<"
	}
	return place + dom.Text(control)
}

// findLoadControl returns the control that loads more rows, and whether that control turns the page. It searches the
// list's ancestors from the inside out, and takes the best control of the first ancestor that has any. It returns nil
// if there is none, or if that control is disabled.
func (c *collector) findLoadControl() (control *html.Node, isPager bool) {
	isRow := c.rowNodes()
	for scope := c.set.Container; scope != nil; scope = scope.Parent {
		control, rank := c.bestControlIn(scope, isRow)
		if control == nil {
			continue
		}
		if isDisabled(control) || isDisabled(control.Parent) {
			return nil, false
		}
		c.pagerBelow = rank < abovePenalty
		// The remainder is the rank without abovePenalty. Every control but "load more" is a pager.
		return control, rank%abovePenalty != rankLoadMore
	}
	return nil, false
}

// bestControlIn returns the best control in scope that is outside the rows and has not failed, or nil. It skips headers
// and sidebars, unless the list is in one. The rank includes any abovePenalty.
func (c *collector) bestControlIn(scope *html.Node, isRow map[*html.Node]bool) (best *html.Node, bestRank int) {
	nextNumber := ""
	if current := dom.First(scope, isCurrentPage); current != nil {
		number, _ := strconv.Atoi(dom.Text(current)) // isCurrentPage has checked the number.
		nextNumber = strconv.Itoa(number + 1)
	}
	// When a pager below the list runs out, a similar control above the list belongs to something else.
	allowAbove := !c.pagerBelow || c.Pages == 1
	// The walk is in document order, so the penalty applies until the first row.
	penalty := abovePenalty
	dom.Walk(scope, func(n *html.Node) bool {
		if isRow[n] {
			penalty = 0
			return false
		}
		if dom.Has(n, "gw-control") && (penalty == 0 || allowAbove) {
			rank, ok := rankControl(n, nextNumber)
			isBetter := ok && (best == nil || rank+penalty < bestRank)
			if isBetter && !c.failedControls[controlKey(n)] {
				best = n
				bestRank = rank + penalty
			}
		}
		isHeaderOrSidebar := dom.Is(n, "header", "aside") || dom.HasRole(n, "banner", "menubar", "complementary")
		return !isHeaderOrSidebar || dom.Contains(n, c.set.Container)
	})
	return best, bestRank
}

var currentClass = regexp.MustCompile(`(?:^|[\s_-])(?:active|current)(?:\s|$)`)

// isCurrentPage reports whether n is the highlighted page number of a pager.
func isCurrentPage(n *html.Node) bool {
	ariaCurrent := dom.Attr(n, "aria-current")
	isCurrent := ariaCurrent == "page" || ariaCurrent == "true" || currentClass.MatchString(dom.Attr(n, "class"))
	if !isCurrent {
		return false
	}
	_, err := strconv.Atoi(dom.Text(n))
	return err == nil
}

// textOutsideRows returns the page's text without the rows. It also omits buttons and navigation, whose numbers are
// not totals, unless they contain a phrase such as "2 of 9".
func (c *collector) textOutsideRows() string {
	isRow := c.rowNodes()
	return dom.TextWithout(c.snapshot.Root, func(n *html.Node) bool {
		return isRow[n] || (dom.Is(n, "nav", "button") && !strings.Contains(dom.Text(n), " of "))
	})
}

// pagerText matches "page 2 of 9", capturing both numbers, or a range of rows such as "21–40 of 345".
var pagerText = regexp.MustCompile(
	`(?i)\b(?:page|seite|página) (\d+) ?(?:of|/|von|sur|de) ?(\d+)|\b\d[\d,]* ?(?:[-–]|to) ?\d[\d,]* of \d`,
)

// pagerPosition returns the pager's label for the current page, which distinguishes pages with equal rows, and the
// number of later pages if the label gives it.
func (c *collector) pagerPosition() (label string, pagesLeft int) {
	if match := pagerText.FindStringSubmatch(c.textOutsideRows()); match != nil {
		// For a range of rows, both groups are empty and give 0.
		current, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2])
		return match[0], last - current
	}
	if current := dom.First(c.snapshot.Root, isCurrentPage); current != nil {
		return dom.Text(current), 0
	}
	return "", 0
}

// readStatedTotal returns the total in the page's text, as in "1–20 of 345", or 0. It ignores a page size, such as "50
// items per page", and a number below that of the rows showing.
func (c *collector) readStatedTotal() int {
	for _, match := range totalPattern.FindAllStringSubmatch(c.textOutsideRows(), -1) {
		digits := strings.ReplaceAll(cmp.Or(match[1:]...), ",", "")
		total, _ := strconv.Atoi(digits)
		isPageSize := strings.HasSuffix(match[0], "page")
		if total >= len(c.set.Rows) && !isPageSize {
			return total
		}
	}
	return 0
}
