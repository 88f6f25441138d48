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

var (
	moreName = regexp.MustCompile(
		`(?i)^\W*(?:(?:load|show|view|see|get) (?:\d+ )?(?:more|older|next)(?: \w+){0,2}|more(?: (?:results|items|posts|stories|products))?|(?:show|load) all(?: \d+)?(?: \w+)?|(?:mehr|weitere)(?: \pL+)? (?:laden|anzeigen)|(?:(?:voir|afficher|charger) plus|(?:ver|cargar|mostrar) (?:más|mais))(?: [\pL']+){0,2}|加载更多|もっと見る)(?: \(.*\))?\W*$`,
	)
	nextName = regexp.MustCompile(
		`(?i)^\W*(?:(?:go to )?next(?: page| \d+)?|older(?: posts| entries)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxim[ao]|successiva|volgende|далее|下一页|次へ)\W*$`,
	)
	// Where there are both, the double arrow leads to the last page.
	arrows       = []string{"›", ">", "→", "❯", "»"}
	disabledWord = regexp.MustCompile(`(?i)(?:^|[\s_-])disabled(?:\s|$)`)
	declaration  = regexp.MustCompile(
		`(?i)\b\d[\d,]* ?(?:[-–]|to) ?\d[\d,]* of (\d[\d,]*)|\bshowing \d[\d,]* of (\d[\d,]*)|(?:^|[^\d,.])(\d[\d,]*) (?:results|items|products|entries|records|rows)\b(?: per page)?`,
	)
)

func isDisabled(n *html.Node) bool {
	return dom.Has(n, "disabled") || dom.Attr(n, "aria-disabled") == "true" ||
		disabledWord.MatchString(dom.Attr(n, "class"))
}

// rankOf says how surely a control leads to more rows: the lower the surer, and -1 if it does not.
func rankOf(control *html.Node, following string) int {
	text := dom.Text(control)
	names := []string{text, dom.Attr(control, "aria-label"), dom.Attr(control, "title")}
	switch {
	case slices.ContainsFunc(names, moreName.MatchString):
		return 0
	case slices.Contains(strings.Fields(dom.Attr(control, "rel")), "next") || slices.ContainsFunc(names, nextName.MatchString):
		return 1
	case text == following:
		return 2
	case slices.Contains(arrows, text):
		return 3 + slices.Index(arrows, text)
	}
	return -1
}

func (c *collector) inRows() map[*html.Node]bool {
	in := map[*html.Node]bool{}
	for _, row := range c.set.Rows {
		in[row.Node] = true
	}
	return in
}

// placeOf tells a control from the others, also in a later reading.
func placeOf(control *html.Node) (place string) {
	for n := control; n != nil; n = n.Parent {
		place += dom.Describe(n) + "<"
	}
	return place + dom.Text(control)
}

// onward finds the control that loads more rows or the next page: the nearest to the list, and of those the surest, with one after
// the list before one above it. It returns nil if there is none that has not been tried, or that one is disabled.
func (c *collector) onward() (control *html.Node, turnsPage bool) {
	const aboveTheList = 10
	inRows := c.inRows()
	for around := c.set.Container; around != nil; around = around.Parent {
		following := "none"
		best := -1
		handicap := aboveTheList
		if current := dom.First(around, isCurrentPage); current != nil {
			number, _ := strconv.Atoi(dom.Text(current)) // The test has read it.
			following = strconv.Itoa(number + 1)
		}
		dom.Walk(around, func(n *html.Node) bool {
			if inRows[n] {
				handicap = 0
			} else if dom.Has(n, "gw-control") && (handicap == 0 || !c.pagerBelow || c.Pages == 1) {
				rank := rankOf(n, following)
				if rank >= 0 && (best < 0 || rank+handicap < best) &&
					(rank > 0 || !dom.Has(n, "aria-expanded") && !dom.Has(n, "aria-haspopup")) &&
					!c.useless[placeOf(n)] {
					control = n
					best = rank + handicap
				}
			}
			beside := (dom.Is(n, "header", "aside") || dom.HasRole(n, "banner", "menubar", "complementary")) &&
				!dom.Contains(n, c.set.Container)
			return !inRows[n] && !beside
		})
		if control != nil && (isDisabled(control) || isDisabled(control.Parent)) {
			return nil, false
		} else if control != nil {
			c.pagerBelow = best < aboveTheList
			return control, best%aboveTheList > 0
		}
	}
	return nil, false
}

var currentClass = regexp.MustCompile(`(?:^|[\s_-])(?:active|current)(?:\s|$)`)

func isCurrentPage(n *html.Node) bool {
	if stated := dom.Attr(
		n,
		"aria-current",
	); stated != "page" && stated != "true" &&
		!currentClass.MatchString(dom.Attr(n, "class")) {
		return false
	}
	_, err := strconv.Atoi(dom.Text(n))
	return err == nil
}

// textAround is what the page says outside the rows.
func (c *collector) textAround() string {
	inRows := c.inRows()
	return dom.TextWithout(c.shown.Root, func(n *html.Node) bool {
		return inRows[n] || dom.Is(n, "nav", "button") && !strings.Contains(dom.Text(n), " of ")
	})
}

var pageLabel = regexp.MustCompile(
	`(?i)\b(?:page|seite|página) (\d+) ?(?:of|/|von|sur|de) ?(\d+)|\b\d[\d,]* ?(?:[-–]|to) ?\d[\d,]* of \d`,
)

// position is what the pager says of the page that shows, which tells apart two that read the same. left counts the pages that it says are to come.
func (c *collector) position() (label string, left int) {
	if current := dom.First(c.shown.Root, isCurrentPage); current != nil {
		label = dom.Text(current)
	}
	if found := pageLabel.FindStringSubmatch(c.textAround()); found != nil {
		at, _ := strconv.Atoi(found[1]) // A range of rows has neither.
		last, _ := strconv.Atoi(found[2])
		return found[0], last - at
	}
	return label, 0
}

// statedCount reads the total that the page's own words give, as in "1–20 of 345", or returns 0.
func (c *collector) statedCount() int {
	text := c.textAround()
	set := c.set
	for _, found := range declaration.FindAllStringSubmatch(text, -1) {
		if count, _ := strconv.Atoi(
			strings.ReplaceAll(cmp.Or(found[1:]...), ",", ""),
		); count >= len(set.Rows) &&
			!strings.HasSuffix(found[0], "page") {
			return count
		}
	}
	return 0
}
