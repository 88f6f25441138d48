package tools

import (
	"context"
	"fmt"

	"gateway/bridge/session"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Tabs provides a call with its tab. It starts the browser, and restores lost tabs, when that is needed.
type Tabs struct {
	Supervisor *supervisor.Supervisor
	Restorer   *session.Restorer
}

// Ensure returns the call's tab. It opens a blank tab if the session has none.
func (t *Tabs) Ensure(ctx context.Context, call Call) (*session.Tab, error) {
	if _, err := t.Supervisor.Browser(ctx); err != nil {
		return nil, err
	}
	tab, err := call.choice().find()
	if tab != nil || err != nil {
		return tab, err
	}
	tab, err = call.Session.EnsureActiveTab(ctx)
	if err != nil {
		return nil, err
	}
	call.choice().moveTo(tab.ID())
	return tab, nil
}

// Restore reopens the tabs that the call's session had in a browser that has exited. The dispatcher does this for every
// tool without the NoBrowser trait.
func (t *Tabs) Restore(ctx context.Context, call Call) error {
	return t.Restorer.Resume(ctx, call.Session)
}

// ReloadIfCrashed loads a tab's page again if it has crashed. The caller must hold the tab's queue.
func (t *Tabs) ReloadIfCrashed(ctx context.Context, tab *session.Tab) error {
	return t.Restorer.ReloadIfCrashed(ctx, tab)
}

// KeepBrowserOpen gives the call's session a tab before work starts in a temporary session. Gateway's own browser exits
// with its last window, so it would otherwise end when the temporary session closes its tabs.
func (t *Tabs) KeepBrowserOpen(ctx context.Context, call Call) error {
	if err := t.Restore(ctx, call); err != nil {
		return err
	}
	if t.Supervisor.Attachment().Via != "" {
		return nil
	}
	_, err := call.Session.EnsureActiveTab(ctx)
	return err
}

// Choose decides which tab a page tool uses: the tab that its arguments name, or else the outer call's tab, or else
// the active tab. It returns the call with its Choice set, and the arguments without tab_id.
func (t *Tabs) Choose(ctx context.Context, call Call, tool *catalog.Entry, raw []byte) (Call, []byte, error) {
	call.Choice = call.choice()
	if !tool.OnTab {
		return call, raw, nil
	}
	tabID, args, err := tool.SplitTab(raw)
	if err != nil {
		return call, nil, err
	}
	refs := tool.References(args)
	tab, err := call.namedTab(tabID, refs)
	if err != nil {
		// The tab may still be waiting to be restored.
		if err := t.Restore(ctx, call); err != nil {
			return call, nil, err
		}
		tab, err = call.namedTab(tabID, refs)
		if err != nil {
			return call, nil, err
		}
	}
	if tab == nil {
		tab, err = call.Choice.find()
		if err != nil || tab == nil {
			return call, args, err
		}
	} else {
		inherited, _ := call.Choice.state()
		if len(inherited) > 0 {
			// A tab that one step of drive or of a recipe names applies to that step alone.
			call.Choice = NewTabChoice(call.Session)
		}
		followsActiveTab := tool.MovesBetweenTabs && tabID == "" && tab == call.Session.ActiveTab()
		if !followsActiveTab {
			call.Choice.setNamed()
		}
	}
	call.Choice.moveTo(tab.ID())
	call.Session.NoteUsed(tab)
	return call, args, nil
}

// namedTab returns the tab that a call's tab_id, cursor and marks name, or nil if they name none. It fails if they
// name different tabs.
func (c Call) namedTab(tabID string, refs catalog.References) (*session.Tab, error) {
	var agreed tabAgreement
	if tabID != "" {
		tab, err := c.Session.FindTab(tabID)
		if err != nil {
			return nil, err
		}
		agreed = tabAgreement{tab: tab, reason: "tab_id is " + tab.ID()}
	}
	if cursorTabID, _ := catalog.SplitCursor(refs.Cursor); cursorTabID != "" {
		tab, err := c.Session.FindTab(cursorTabID)
		if err != nil {
			return nil, problem.New(problem.StaleRef, "cursor %.40s is for a tab that is not open", refs.Cursor).
				Try("start again without a cursor")
		}
		if err := agreed.add(tab, "cursor "+refs.Cursor); err != nil {
			return nil, err
		}
	}
	var unknownMark error
	for _, mark := range refs.Marks {
		tab := c.Session.TabOfMark(mark)
		if tab == nil {
			if unknownMark == nil {
				unknownMark = c.unknownMarkError(mark)
			}
			continue
		}
		if err := agreed.add(tab, fmt.Sprint("mark ", mark)); err != nil {
			return nil, err
		}
	}
	if agreed.tab == nil {
		return nil, unknownMark
	}
	return agreed.tab, nil
}

// tabAgreement checks that the arguments of a call all belong to one tab.
type tabAgreement struct {
	tab *session.Tab
	// reason says which argument named the tab first, for an error message.
	reason string
}

// add records that an argument, such as "mark 12", belongs to a tab.
func (a *tabAgreement) add(tab *session.Tab, argument string) error {
	claim := argument + " is in " + tab.ID()
	if a.tab == nil {
		*a = tabAgreement{tab: tab, reason: claim}
	}
	if tab != a.tab {
		return problem.New(problem.StaleRef, "%s, but %s, so nothing was done", claim, a.reason).
			Try("a call uses one tab: give only that tab's marks, or leave tab_id out")
	}
	return nil
}

// unknownMarkError refuses a call whose only clue to its tab is a mark that is in no tab: the steps before the one with
// that mark could act in the wrong tab. It returns nil if the session has one tab and the number was never a mark,
// because there is no wrong tab then, and the step itself gives the better error.
func (c Call) unknownMarkError(mark int) error {
	all, _ := c.Session.TabIDs()
	if len(all) < 2 && !c.Session.HasIssuedMark(mark) {
		return nil
	}
	return c.Session.MissingMarkError(mark)
}
