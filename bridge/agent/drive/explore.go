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

// exploration is how far a task has looked for a control that is not on the page.
type exploration struct {
	// trail has the names and rows of the controls that have led to this page or menu.
	trail []string
	// passed counts the items on the earlier pages of a list.
	passed int
	// hovered is a menu that has been pointed at, and has not been seen to open.
	hovered *match.Control
	// waited is set once the page has been given time since the last move, and atEnd once it scrolls no further.
	waited, atEnd bool
}

// These only choose what to try while looking. None of them decides what is acted on, or whether a drive is done.
var (
	closesOverlay = regexp.MustCompile(`(?i)^\W*(?:close|dismiss|no,? thanks|not now|maybe later|skip|got it|` +
		`(?:reject|decline)(?: all)?|cancel|[x×✕✖])\W*$`)
	opensSection = regexp.MustCompile(`(?i)expand|chevron|caret|accordion|disclosure|kebab|ellipsis`)
	turnsPage    = regexp.MustCompile(`(?i)^(?:\W*(?:next(?: page)?|older)\W*|[>›→])$`)
	extendsList  = regexp.MustCompile(`(?i)^\W*(?:(?:load|show|view) more(?: \w+)?|more results)\W*$`)
)

func isClosed(c *match.Control) bool {
	if c.IsField() || c.Is("expanded") {
		return false
	}
	isOtherTab := c.Role == "tab" && !c.Is("selected")
	return c.Is("collapsed") || c.Is("haspopup") || isOtherTab || opensSection.MatchString(strings.Join(c.Hints, " "))
}

func opensOnHover(c *match.Control) bool {
	return c.Is("hover") || c.Role == "menuitem" && c.Is("haspopup")
}

// uncover closes what lies over the page.
func (p *Planner) uncover() (*Move, error) {
	ways := p.usable(func(c *match.Control) bool { return isPressable(c) && closesOverlay.MatchString(c.Name) })
	ways = preferring(ways, inDialog)
	// Outside a dialog, Cancel may belong to the page's own form.
	isPlain := len(ways) > 0 && inDialog(ways[0]) || len(ways) == 1 && !strings.EqualFold(ways[0].Name, "cancel")
	if !isPlain {
		return nil, ending(catalog.DriveBlocked, "something lies over the page, and has no plain way to close it")
	}
	return &Move{Step: catalog.Step{Action: "click"}, On: ways[0], Confidence: probing, Probe: true}, nil
}

// explore returns a move that may bring a task's control onto the page. nearest is what the page has in its place.
func (p *Planner) explore(t *task, nearest match.Answer) (*Move, error) {
	ways := []func(*task) (*Move, error){
		p.openHovered, p.countOn, p.enterRecord, p.openClosed, p.waitOnce, p.turnPage, p.scrollOn,
	}
	// The control is here, but for something else. Only more of its list can have the right one.
	if miss := nearMiss(t, nearest); miss != nil && miss.InList() {
		ways = []func(*task) (*Move, error){p.countOn, p.waitOnce, p.turnPage, p.scrollOn}
	} else if miss != nil {
		ways = []func(*task) (*Move, error){p.openHovered, p.enterRecord, p.waitOnce}
	}
	for _, way := range ways {
		if move, err := way(t); move != nil || err != nil {
			return move, err
		}
	}
	return nil, notFound(t, nearest)
}

// untried lists the controls that pass a test, that a task has not used, and that it can do no harm to click.
func (p *Planner) untried(t *task, test func(*match.Control) bool) []*match.Control {
	return p.usable(func(c *match.Control) bool { return isHarmless(c) && !t.used[c.Identity()] && test(c) })
}

func isHarmless(c *match.Control) bool {
	return isPressable(c) && !c.Can("check") && !c.Submits && (!c.Holder || c.Name != "") && !match.Commits(c.Name)
}

func (p *Planner) probe(t *task, c *match.Control) *Move {
	move := &Move{Step: catalog.Step{Action: "click"}, On: p.scene.Innermost(c), Confidence: probing, Probe: true}
	var hovered *match.Control
	if opensOnHover(c) && c != t.hovered {
		move.Action, hovered = "hover", c
	}
	return move.also(func() {
		t.used[c.Identity()] = true
		t.waited, t.hovered = false, hovered
	})
}

// openHovered is for a menu that opens after a delay, or only to a click.
func (p *Planner) openHovered(t *task) (*Move, error) {
	switch {
	case t.hovered == nil || len(p.arrivals()) > 0:
		return nil, nil
	case !t.waited:
		return p.waitOnce(t)
	}
	return p.probe(t, t.hovered), nil
}

func (p *Planner) waitOnce(t *task) (*Move, error) {
	if t.waited {
		return nil, nil
	}
	t.waited = true
	return &Move{}, nil
}

// countOn goes to the next page of a list that is too short for the task's ordinal.
func (p *Planner) countOn(t *task) (*Move, error) {
	wanted := match.ParseDescription(t.within(t.Target))
	sought := wanted.Ordinal - t.passed
	length := 0
	for ; length+1 < sought; length++ {
		wanted.Ordinal = length + 1
		answer, err := wanted.Find(p.page(t, p.targets(t)), nil)
		if err != nil {
			return nil, err
		} else if answer.One() == nil {
			break
		}
	}
	onward := p.onward()
	if length == 0 || onward == nil {
		return nil, nil
	}
	move := p.probe(t, onward)
	if turnsPage.MatchString(onward.Name) {
		move.also(func() { t.passed += length })
	}
	return move, nil
}

// onward returns the control that brings more of a list, or nil. A Next that is a button may belong to a wizard.
func (p *Planner) onward() *match.Control {
	found := p.usable(func(c *match.Control) bool {
		return isHarmless(c) && (extendsList.MatchString(c.Name) || turnsPage.MatchString(c.Name) && c.Role == "link")
	})
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

func (p *Planner) turnPage(t *task) (*Move, error) {
	onward := p.onward()
	// An ordinal or a superlative would mean something else on another page.
	if onward == nil || t.Verb == grammar.Enter || match.ParseDescription(t.within(t.Target)).Counts() {
		return nil, nil
	}
	return p.probe(t, onward).also(func() { t.waited = true }), nil
}

// enterRecord opens the page or the menu of what the task is about: the teapot's link, for adding it to the cart.
func (p *Planner) enterRecord(t *task) (*Move, error) {
	record := cmp.Or(t.Record, t.Object)
	if record == "" || len(t.trail) > 0 {
		return nil, nil
	}
	for _, way := range []struct {
		description string
		test        func(*match.Control) bool
	}{
		{"the button in " + record, isClosed},
		{record, func(c *match.Control) bool { return c.LeadsAway() && !match.IsVerb(firstWord(c.Name)) }},
	} {
		answer, err := match.ParseDescription(way.description).Find(p.page(t, p.untried(t, way.test)), nil)
		if err != nil {
			return nil, err
		}
		if c := answer.One(); c != nil {
			return p.probe(t, c).also(func() { t.trail = append(t.trail, c.Name, c.Subject()) }), nil
		}
	}
	return nil, nil
}

// openClosed opens the tab, section or menu whose name is nearest to the task.
func (p *Planner) openClosed(t *task) (*Move, error) {
	// What is open now has been seen, and need not be come back to.
	for _, c := range p.scene.Controls {
		if c.Role == "tab" && c.Is("selected") || c.Is("expanded") {
			t.used[c.Identity()] = true
		}
	}
	closed := p.untried(t, isClosed)
	// A row's menu would offer the action for that row, and not for the one that is meant.
	if t.Verb == grammar.Achieve || t.Record != "" {
		closed = where(closed, func(c *match.Control) bool { return !c.InList() || c.Role == "tab" })
	}
	if len(closed) == 0 {
		return nil, nil
	}
	names := make([]string, len(closed))
	for i, c := range closed {
		names[i] = c.Name
	}
	shares, err := match.Options(t.Text, names, p.embed)
	if err != nil {
		return nil, err
	}
	return p.probe(t, closed[slices.Index(shares, slices.Max(shares))]), nil
}

// scrollOn is for a page or a list that loads more as it is scrolled.
func (p *Planner) scrollOn(t *task) (*Move, error) {
	areas := p.usable(func(c *match.Control) bool { return c.Can("scroll") && !c.IsField() })
	if t.atEnd || !p.scene.Scrolls && len(areas) == 0 {
		return nil, nil
	}
	move := &Move{
		Step:       catalog.Step{Action: "scroll", Direction: "bottom"},
		Confidence: probing,
		Probe:      true,
		Again:      true,
	}
	if len(areas) > 0 {
		move.On, move.Direction = areas[0], "down"
	}
	move.Then = func(acted *catalog.Acted) { t.atEnd = acted.Scrolled == nil || acted.Scrolled.Moved == 0 }
	return move, nil
}
