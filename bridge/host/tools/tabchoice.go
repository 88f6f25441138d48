package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// TabChoice is the tab that a call uses. It is made once, before the person's limits are checked, so that another
// caller who changes the session's active tab meanwhile cannot move the call. The calls that drive or a recipe makes
// share their outer call's choice. It holds ids, which stay the same when a lost browser's tabs are brought back.
type TabChoice struct {
	session *session.Session

	mu sync.Mutex
	// ids ends with the tab in use. The earlier ones are where a call goes on once a tab that it followed has closed.
	ids []string
	// named is set if the caller has named the tab, by its id or by a mark or cursor. The active tab is then left alone.
	named bool
}

// NewTabChoice returns a choice that is still to be made.
func NewTabChoice(s *session.Session) *TabChoice { return &TabChoice{session: s} }

func (c *TabChoice) state() (ids []string, named bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ids), c.named
}

// moveTo makes a tab the one in use.
func (c *TabChoice) moveTo(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.named {
		c.ids = nil
	}
	c.ids = append(c.ids, id)
}

// find returns the tab in use. It is nil, without an error, if no tab was named and the session has none.
func (c *TabChoice) find() (*session.Tab, error) {
	ids, named := c.state()
	var missing error
	for _, id := range slices.Backward(ids) {
		tab, err := c.session.FindTab(id)
		if err == nil {
			return tab, nil
		}
		missing = err
	}
	if named {
		return nil, missing
	}
	return c.session.ActiveTab(), nil
}

// Report says in a reply which tab was used. The text says so only if the session has others, and if no header does.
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

// choice returns the call's choice. Work that a call does in another session has none yet.
func (c Call) choice() *TabChoice {
	if c.Choice == nil || c.Choice.session != c.Session {
		return NewTabChoice(c.Session)
	}
	return c.Choice
}

// existingTab returns the call's tab, or nil if there is none.
func (c Call) existingTab() *session.Tab {
	if c.Tab != nil {
		return c.Tab
	}
	tab, _ := c.choice().find() // The tools that need the tab report that it has closed.
	return tab
}

// usedTab returns the call's tab, opening a blank one if the session has none.
func (c Call) usedTab(ctx context.Context) (*session.Tab, error) {
	if _, err := c.Supervisor.Browser(ctx); err != nil {
		return nil, err
	}
	tab, err := c.choice().find()
	if tab != nil || err != nil {
		return tab, err
	}
	tab, err = c.Session.EnsureActiveTab(ctx)
	if err != nil {
		return nil, err
	}
	c.choice().moveTo(tab.ID())
	return tab, nil
}

// goTo has the call go on in a tab, which also becomes the active one unless the caller has named its own.
func (c Call) goTo(ctx context.Context, tab *session.Tab) error {
	choice := c.choice()
	choice.moveTo(tab.ID())
	if _, named := choice.state(); named {
		c.Session.NoteUsed(tab)
		return nil
	}
	return c.Session.SwitchTo(ctx, tab)
}

// openTab opens a blank tab and has the call go on in it, as goTo does.
func (c Call) openTab(ctx context.Context) (*session.Tab, error) {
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

// chooseTab settles which tab a page tool uses, and returns the call for it with tab_id taken out of its arguments.
func (c Call) chooseTab(ctx context.Context, tool *catalog.Entry, raw []byte) (Call, []byte, error) {
	c.Choice = c.choice()
	if !tool.OnTab {
		return c, raw, nil
	}
	tabID, args, err := tool.SplitTab(raw)
	if err != nil {
		return c, nil, err
	}
	refs := tool.References(args)
	tab, err := c.namedTab(tabID, refs)
	if err != nil {
		// The tab may be one that is still to be brought back.
		if err := c.Restorer.Resume(ctx, c.Session); err != nil {
			return c, nil, err
		}
		tab, err = c.namedTab(tabID, refs)
		if err != nil {
			return c, nil, err
		}
	}
	if tab != nil {
		if inherited, _ := c.Choice.state(); len(inherited) > 0 {
			// What one step of drive or a recipe names holds for that step alone.
			c.Choice = NewTabChoice(c.Session)
		}
		c.Choice.mu.Lock()
		c.Choice.named = true
		c.Choice.mu.Unlock()
	} else if tab, err = c.Choice.find(); err != nil || tab == nil {
		return c, args, err
	}
	c.Choice.moveTo(tab.ID())
	c.Session.NoteUsed(tab)
	return c, args, nil
}

// namedTab returns the tab that a call's tab_id, cursor and marks agree on, or nil if they name none.
func (c Call) namedTab(tabID string, refs catalog.References) (*session.Tab, error) {
	var tab *session.Tab
	// because says what has named the tab, for a refusal.
	var because string
	if tabID != "" {
		var err error
		tab, err = c.Session.FindTab(tabID)
		if err != nil {
			return nil, err
		}
		because = "tab_id is " + tab.ID()
	}
	agree := func(own *session.Tab, what string) error {
		claim := what + " is in " + own.ID()
		if tab != nil && own != tab {
			return problem.New(problem.StaleRef, "%s, but %s, so nothing was done", claim, because).
				Try("a call uses one tab: give only that tab's marks, or leave tab_id out")
		}
		if tab == nil {
			tab, because = own, claim
		}
		return nil
	}
	if cursorsTab, _ := catalog.SplitCursor(refs.Cursor); cursorsTab != "" {
		own, err := c.Session.FindTab(cursorsTab)
		if err != nil {
			return nil, problem.New(problem.StaleRef, "cursor %.40s is for a tab that is not open", refs.Cursor).
				Try("start again without a cursor")
		}
		if err := agree(own, "cursor "+refs.Cursor); err != nil {
			return nil, err
		}
	}
	var lost error
	for _, mark := range refs.Marks {
		own := c.Session.TabOfMark(mark)
		if own == nil {
			lost = c.lostMark(mark, lost)
		} else if err := agree(own, fmt.Sprint("mark ", mark)); err != nil {
			return nil, err
		}
	}
	if tab == nil {
		return nil, lost
	}
	return tab, nil
}

// lostMark refuses a call whose only sign of its tab is a mark that is in none, since the steps before that mark's
// could act in the wrong tab. A number that was never a mark, in a session of one tab, is left for its step to refuse.
func (c Call) lostMark(mark int, earlier error) error {
	if earlier != nil {
		return earlier
	}
	if all, _ := c.Session.TabIDs(); len(all) < 2 && !c.Session.HasIssuedMark(mark) {
		return nil
	}
	return c.Session.MissingMarkError(mark)
}
