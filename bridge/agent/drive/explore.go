package drive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// exploration is the progress of a subgoal's search for a control that is not on the page yet.
type exploration struct {
	// breadcrumbs has the names and row subjects of the controls that led to the current page or menu.
	breadcrumbs []string
	// skippedItems counts the items on the earlier pages of a list.
	skippedItems int
	// hovered is a menu that has been hovered over and has not been seen to open.
	hovered *match.Control
	// waited is set if the drive has already waited for the page since the last probe or entered value.
	waited bool
	// atEnd is set once the page scrolls no further.
	atEnd bool
}

// These patterns recognise the controls that close an overlay, open a section, turn a page or extend a list. They help
// to find a subgoal's control, and never decide whether a drive is done.
var (
	closesOverlay = regexp.MustCompile(`(?i)^\W*(?:close|dismiss|no,? thanks|not now|maybe later|skip|got it|` +
		`(?:reject|decline)(?: all)?|cancel|[x×✕✖])\W*$`)
	opensSection = regexp.MustCompile(`(?i)expand|chevron|caret|accordion|disclosure|kebab|ellipsis`)
	turnsPage    = regexp.MustCompile(`(?i)^(?:\W*(?:next(?: page)?|older)\W*|[>›→])$`)
	extendsList  = regexp.MustCompile(`(?i)^\W*(?:(?:load|show|view) more(?: \w+)?|more results)\W*$`)
)

// isClosed reports whether a control looks as if it opens something: a menu, a collapsed section or another tab.
func isClosed(c *match.Control) bool {
	if c.IsField() || c.Is("expanded") {
		return false
	}
	isOtherTab := c.Role == "tab" && !c.Is("selected")
	return c.Is("collapsed") || c.Is("haspopup") || isOtherTab || opensSection.MatchString(strings.Join(c.Hints, " "))
}

func opensOnHover(c *match.Control) bool {
	return c.Is("hover") || (c.Role == "menuitem" && c.Is("haspopup"))
}

// dismissOverlay returns the move that closes the dialog or banner that covers the page.
func (p *LocalPlanner) dismissOverlay() (*Move, error) {
	buttons := p.usable(func(c *match.Control) bool { return isPressable(c) && closesOverlay.MatchString(c.Name) })
	buttons = preferring(buttons, inDialog)
	isInDialog := len(buttons) > 0 && inDialog(buttons[0])
	// Outside a dialog, Cancel may belong to the page's own form.
	isOnlyButton := len(buttons) == 1 && !strings.EqualFold(buttons[0].Name, "cancel")
	if !isInDialog && !isOnlyButton {
		return nil, newStop(catalog.DriveBlocked, "something lies over the page, and has no plain way to close it")
	}
	return &Move{Step: catalog.Step{Action: "click"}, On: buttons[0], Confidence: confidenceProbe, Probe: true}, nil
}

// explore returns a move that may reveal a subgoal's control, or a Stop once nothing is left to try. nearest has the
// near misses on the current page.
func (p *LocalPlanner) explore(t *subgoal, nearest match.Answer) (*Move, error) {
	type strategy func(*subgoal) (*Move, error)
	var strategies []strategy
	miss := nearMiss(t, nearest)
	switch {
	case miss == nil:
		strategies = []strategy{
			p.openHovered, p.continueCounting, p.openRecord, p.openClosed, p.waitOnce, p.turnPage, p.scrollFurther,
		}
	case miss.InList():
		// The control is here, but for other records. The right one can only be further down the list.
		strategies = []strategy{p.continueCounting, p.waitOnce, p.turnPage, p.scrollFurther}
	default:
		strategies = []strategy{p.openHovered, p.openRecord, p.waitOnce}
	}
	for _, try := range strategies {
		if move, err := try(t); move != nil || err != nil {
			return move, err
		}
	}
	return nil, notFound(t, nearest)
}

// untried lists the controls that pass a test, are harmless to click, and have not been used for the subgoal.
func (p *LocalPlanner) untried(t *subgoal, test func(*match.Control) bool) []*match.Control {
	return p.usable(func(c *match.Control) bool { return isHarmless(c) && !t.used[c.Identity()] && test(c) })
}

// isHarmless reports whether a control can be clicked just to see what it reveals.
func isHarmless(c *match.Control) bool {
	isUnnamedContainer := c.Container && c.Name == ""
	mayChangeData := c.Can("check") || c.Submits || match.HasRiskyVerb(c.Name)
	return isPressable(c) && !isUnnamedContainer && !mayChangeData
}

// probe returns the exploring move that clicks a control, or hovers over it if it is a menu that opens that way. A menu
// that has just been hovered over is clicked instead.
func (p *LocalPlanner) probe(t *subgoal, c *match.Control) *Move {
	move := &Move{
		Step:       catalog.Step{Action: "click"},
		On:         p.page.Innermost(c),
		Confidence: confidenceProbe,
		Probe:      true,
	}
	var hovered *match.Control
	if opensOnHover(c) && c != t.hovered {
		move.Action = "hover"
		hovered = c
	}
	return move.onDone(func() {
		t.used[c.Identity()] = true
		t.waited = false
		t.hovered = hovered
	})
}

// openHovered handles a menu that hovering has not opened. It waits once, and then clicks the menu.
func (p *LocalPlanner) openHovered(t *subgoal) (*Move, error) {
	switch {
	case t.hovered == nil || len(p.newControls()) > 0:
		return nil, nil
	case !t.waited:
		return p.waitOnce(t)
	}
	return p.probe(t, t.hovered), nil
}

// waitOnce returns a move that waits for the page, or nil if t.waited shows that the drive has waited already.
func (p *LocalPlanner) waitOnce(t *subgoal) (*Move, error) {
	if t.waited {
		return nil, nil
	}
	t.waited = true
	return &Move{}, nil
}

// continueCounting goes to the next page of a list that is too short for the subgoal's ordinal.
func (p *LocalPlanner) continueCounting(t *subgoal) (*Move, error) {
	// Measure the list by asking for its first item, its second, and so on.
	wanted := match.ParseDescription(t.within(t.Target))
	position := wanted.Ordinal - t.skippedItems
	length := 0
	for ; length+1 < position; length++ {
		wanted.Ordinal = length + 1
		answer, err := wanted.Find(p.scope(t, p.targets(t)), nil)
		if err != nil {
			return nil, err
		}
		if answer.One() == nil {
			break
		}
	}
	more := p.moreControl()
	if length == 0 || more == nil {
		return nil, nil
	}
	move := p.probe(t, more)
	// "Next" replaces the items, so they must be counted as skipped. "Load more" leaves them on the page.
	if turnsPage.MatchString(more.Name) {
		move.onDone(func() { t.skippedItems += length })
	}
	return move, nil
}

// moreControl returns the control that shows more of a list, or nil. "Next" counts only as a link, since a Next button
// may belong to a wizard.
func (p *LocalPlanner) moreControl() *match.Control {
	found := p.usable(func(c *match.Control) bool {
		isNextLink := c.Role == "link" && turnsPage.MatchString(c.Name)
		return isHarmless(c) && (extendsList.MatchString(c.Name) || isNextLink)
	})
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// turnPage shows the next page or the next batch of a list.
func (p *LocalPlanner) turnPage(t *subgoal) (*Move, error) {
	more := p.moreControl()
	// An ordinal or a superlative would mean something else on another page.
	if more == nil || t.Verb == grammar.Enter || match.ParseDescription(t.within(t.Target)).PicksFromList() {
		return nil, nil
	}
	return p.probe(t, more).onDone(func() { t.waited = true }), nil
}

// openRecord opens the menu or the page of the subgoal's record. To add the teapot to the cart, for example, it follows
// the teapot's link.
func (p *LocalPlanner) openRecord(t *subgoal) (*Move, error) {
	record := cmp.Or(t.Record, t.Object)
	// Breadcrumbs show that a control has already been followed for this subgoal, and only one record is opened.
	if record == "" || len(t.breadcrumbs) > 0 {
		return nil, nil
	}
	openers := []struct {
		description string
		test        func(*match.Control) bool
	}{
		{"the button in " + record, isClosed},
		{record, func(c *match.Control) bool { return c.Navigates() && !match.IsVerb(firstWord(c.Name)) }},
	}
	for _, opener := range openers {
		scope := p.scope(t, p.untried(t, opener.test))
		answer, err := match.ParseDescription(opener.description).Find(scope, nil)
		if err != nil {
			return nil, err
		}
		if c := answer.One(); c != nil {
			return p.probe(t, c).onDone(func() { t.breadcrumbs = append(t.breadcrumbs, c.Name, c.Subject()) }), nil
		}
	}
	return nil, nil
}

// openClosed opens the closed tab, section or menu whose name is closest to the subgoal.
func (p *LocalPlanner) openClosed(t *subgoal) (*Move, error) {
	// Tabs and sections that are open now have been searched, so never reopen them.
	for _, c := range p.page.Controls {
		if (c.Role == "tab" && c.Is("selected")) || c.Is("expanded") {
			t.used[c.Identity()] = true
		}
	}
	closed := p.untried(t, isClosed)
	// A row's menu would offer the action for that row, and not for the one that is meant.
	if t.Verb == grammar.Achieve || t.Record != "" {
		closed = filter(closed, func(c *match.Control) bool { return !c.InList() || c.Role == "tab" })
	}
	if len(closed) == 0 {
		return nil, nil
	}
	names := make([]string, len(closed))
	for i, c := range closed {
		names[i] = c.Name
	}
	probabilities, err := match.RankOptions(t.Text, names, p.embed)
	if err != nil {
		return nil, err
	}
	return p.probe(t, closed[slices.Index(probabilities, slices.Max(probabilities))]), nil
}

// scrollFurther scrolls a page or a list that may load more as it is scrolled.
func (p *LocalPlanner) scrollFurther(t *subgoal) (*Move, error) {
	areas := p.usable(func(c *match.Control) bool { return c.Can("scroll") && !c.IsField() })
	canScroll := p.page.Scrolls || len(areas) > 0
	if t.atEnd || !canScroll {
		return nil, nil
	}
	move := &Move{
		Step:       catalog.Step{Action: "scroll", Direction: "bottom"},
		Confidence: confidenceProbe,
		Probe:      true,
		Repeats:    true,
	}
	if len(areas) > 0 {
		move.On = areas[0]
		move.Direction = "down"
	}
	move.OnDone = func(acted *catalog.Acted) { t.atEnd = acted.Scrolled == nil || acted.Scrolled.Moved == 0 }
	return move, nil
}
