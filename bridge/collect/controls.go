package collect

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/rows"
	"gateway/bridge/tree"
)

var (
	moreName = regexp.MustCompile(`(?i)^\W*(?:(?:load|show|view|see|get) (?:\d+ )?(?:more|older|next)(?: \w+){0,2}|more(?: (?:results|items|posts|stories|products))?|mehr (?:laden|anzeigen)|(?:voir|afficher) plus|(?:ver|cargar|mostrar) más|加载更多|もっと見る)(?: \(.*\))?\W*$`)
	nextName = regexp.MustCompile(`(?i)^\W*(?:(?:go to )?next(?: page| \d+)?|older(?: posts| entries)?|weiter|nächste(?: seite)?|(?:page )?suivante?|siguiente|próxim[ao]|successiva|volgende|далее|下一页|次へ)\W*$`)
	// Where there are both, the double arrow leads to the last page.
	arrows       = []string{"›", ">", "→", "❯", "»"}
	disabledWord = regexp.MustCompile(`(?i)(?:^|[\s_-])disabled(?:\s|$)`)
	declaration  = regexp.MustCompile(`(?i)\b\d[\d,]* ?(?:[-–]|to) ?\d[\d,]* of (\d[\d,]*)|\bshowing \d[\d,]* of (\d[\d,]*)|(?:^|[^\d,.])(\d[\d,]*) (?:results|items|products|entries|records|rows)\b(?: per page)?`)
)

func isDisabled(n *html.Node) bool {
	return tree.Has(n, "disabled") || tree.Attr(n, "aria-disabled") == "true" || disabledWord.MatchString(tree.Attr(n, "class"))
}

// rankOf says how surely a control leads to more rows: the lower the surer, and -1 if it does not.
func rankOf(control *html.Node, following string) int {
	text := tree.Text(control)
	names := []string{text, tree.Attr(control, "aria-label"), tree.Attr(control, "title")}
	switch {
	case slices.ContainsFunc(names, moreName.MatchString):
		return 0
	case slices.Contains(strings.Fields(tree.Attr(control, "rel")), "next") || slices.ContainsFunc(names, nextName.MatchString):
		return 1
	case text == following:
		return 2
	case slices.Contains(arrows, text):
		return 3 + slices.Index(arrows, text)
	}
	return -1
}

// onward finds the control that loads more rows or the next page: the nearest to the list, and of those the surest.
// It returns nil if there is none, or that one is disabled.
func onward(set *rows.Set) (control *html.Node, turnsPage bool) {
	inRows := map[*html.Node]bool{}
	for _, row := range set.Rows {
		inRows[row.Node] = true
	}
	for around := set.Container; around != nil; around = around.Parent {
		following, best := "none", -1
		if current := tree.First(around, isCurrentPage); current != nil {
			number, _ := strconv.Atoi(tree.Text(current)) // The test has read it.
			following = strconv.Itoa(number + 1)
		}
		tree.Walk(around, func(n *html.Node) bool {
			if tree.Has(n, "gw-control") {
				if rank := rankOf(n, following); rank >= 0 && (best < 0 || rank < best) && (rank > 0 || !tree.Has(n, "aria-expanded") && !tree.Has(n, "aria-haspopup")) {
					control, best = n, rank
				}
			}
			return !inRows[n] && !tree.Is(n, "header") && !tree.HasRole(n, "banner", "menubar")
		})
		if control != nil && (isDisabled(control) || isDisabled(control.Parent)) {
			return nil, false
		} else if control != nil {
			return control, best > 0
		}
	}
	return nil, false
}

var currentClass = regexp.MustCompile(`(?:^|[\s_-])(?:active|current)(?:\s|$)`)

func isCurrentPage(n *html.Node) bool {
	if stated := tree.Attr(n, "aria-current"); stated != "page" && stated != "true" && !currentClass.MatchString(tree.Attr(n, "class")) {
		return false
	}
	_, err := strconv.Atoi(tree.Text(n))
	return err == nil
}

// statedCount reads the total that the page's own words give, as in "1–20 of 345", or returns 0.
func statedCount(p *tree.Page, set *rows.Set) int {
	inRows := map[*html.Node]bool{}
	for _, row := range set.Rows {
		inRows[row.Node] = true
	}
	text := tree.TextWithout(p.Root, func(n *html.Node) bool {
		return inRows[n] || tree.Is(n, "select", "nav", "button") && !strings.Contains(tree.Text(n), " of ")
	})
	for _, found := range declaration.FindAllStringSubmatch(text, -1) {
		if count, _ := strconv.Atoi(strings.ReplaceAll(cmp.Or(found[1:]...), ",", "")); count >= len(set.Rows) && !strings.HasSuffix(found[0], "page") {
			return count
		}
	}
	return 0
}
