package tools

import (
	"context"
	"slices"
	"strings"
	"sync"

	"gateway/bridge/session"
	"gateway/libs/catalog"
)

// TabChoice records which tab a call uses. The choice is made once, before the person's limits are checked, so that
// another caller who changes the session's active tab meanwhile cannot move the call. The calls that drive or a recipe
// makes share their outer call's choice.
//
// It holds IDs rather than tabs, because an ID stays the same when a lost browser's tabs are restored.
type TabChoice struct {
	session *session.Session

	mu sync.Mutex
	// ids ends with the tab in use. If that tab closes, the call falls back to the one before.
	ids []string
	// named is set if the caller has named the tab, by its ID, a mark or a cursor. The call then leaves the session's
	// active tab alone.
	named bool
}

// NewTabChoice returns a choice that has not been made yet.
func NewTabChoice(s *session.Session) *TabChoice { return &TabChoice{session: s} }

func (c *TabChoice) state() (ids []string, named bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ids), c.named
}

// moveTo makes the tab with this ID the one in use.
func (c *TabChoice) moveTo(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.named {
		c.ids = nil
	}
	c.ids = append(c.ids, id)
}

func (c *TabChoice) setNamed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.named = true
}

// find returns the tab in use. It returns nil without an error if no tab was named and the session has no tabs.
func (c *TabChoice) find() (*session.Tab, error) {
	ids, named := c.state()
	var notFound error
	for _, id := range slices.Backward(ids) {
		tab, err := c.session.FindTab(id)
		if err == nil {
			return tab, nil
		}
		notFound = err
	}
	if named {
		return nil, notFound
	}
	return c.session.ActiveTab(), nil
}

// Report sets a result's UsedTab. It also adds a notice if the session has other tabs, unless the result's first line
// names the tab already.
func (c *TabChoice) Report(result catalog.Result) {
	ids, _ := c.state()
	if len(ids) == 0 {
		return
	}
	status := result.Outcome()
	status.UsedTab = ids[len(ids)-1]
	all, _ := c.session.TabIDs()
	if len(all) < 2 {
		return
	}
	firstLine, _, _ := strings.Cut(result.Text(), "\n")
	if !strings.HasSuffix(firstLine, " · "+status.UsedTab) {
		status.Note("this was in " + status.UsedTab)
	}
}

// choice returns the call's choice, or a blank one if the call has been moved to another session.
func (c Call) choice() *TabChoice {
	if c.Choice == nil || c.Choice.session != c.Session {
		return NewTabChoice(c.Session)
	}
	return c.Choice
}

// ExistingTab returns the call's tab, or nil if there is none. It never starts the browser.
func (c Call) ExistingTab() *session.Tab {
	if c.ViewedTab != nil {
		return c.ViewedTab
	}
	tab, _ := c.choice().find() // Tools that need the tab use Tabs.Ensure, which reports that it has closed.
	return tab
}

// MoveTo continues the call in another tab. That tab becomes the active one, unless the caller has named a tab.
func (c Call) MoveTo(ctx context.Context, tab *session.Tab) error {
	choice := c.choice()
	choice.moveTo(tab.ID())
	if _, named := choice.state(); named {
		c.Session.NoteUsed(tab)
		return nil
	}
	return c.Session.SwitchTo(ctx, tab)
}

// OpenTab opens a blank tab and continues the call there, as MoveTo does.
func (c Call) OpenTab(ctx context.Context) (*session.Tab, error) {
	choice := c.choice()
	open := c.Session.OpenTab
	if _, named := choice.state(); named {
		open = c.Session.OpenInactiveTab
	}
	tab, err := open(ctx)
	if err == nil {
		choice.moveTo(tab.ID())
	}
	return tab, err
}
