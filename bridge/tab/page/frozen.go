package page

import (
	"slices"

	"gateway/bridge/internal/urlmatch"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// A popup and its opener share one script thread if they can reach each other and are on the same host. A dialog in
// either tab then freezes the other.

// freeze is another tab's dialog that has frozen a tab.
type freeze struct {
	tab    *Tab
	tabID  string
	dialog *catalog.Dialog
}

// NoteOpened records that the tab has opened another tab.
func (t *Tab) NoteOpened(opened *Tab) {
	t.update(func() {
		if t.activity != nil {
			t.activity.summary.Tabs = append(t.activity.summary.Tabs, opened)
		}
	})
	if opened.CanAccessOpener {
		t.update(func() { t.relatives = append(t.relatives, opened) })
		opened.update(func() { opened.relatives = append(opened.relatives, t) })
	}
}

// tellRelatives freezes or releases the tabs that share the tab's thread, if the tab's dialog is no longer the one that
// they were last told of. The tab must not be locked.
func (t *Tab) tellRelatives() {
	t.mu.Lock()
	state := freeze{tab: t, tabID: t.id, dialog: t.dialog}
	isNews := t.dialog != t.dialogToldOf || t.closed
	t.dialogToldOf = t.dialog
	relatives := slices.Clone(t.relatives)
	url := t.mainFrame().url
	isClosed := t.closed
	t.mu.Unlock()
	if !isNews {
		return
	}
	for _, other := range relatives {
		other.update(func() {
			if state.dialog != nil && shareThread(url, other.mainFrame().url) {
				other.frozenBy = state
			} else if other.frozenBy.tab == t {
				other.frozenBy = freeze{}
			}
			if isClosed {
				other.relatives = slices.DeleteFunc(other.relatives, func(relative *Tab) bool { return relative == t })
			}
		})
	}
}

// shareThread reports whether a popup and its opener, at these URLs, run in one process. A blank popup has its opener's
// origin.
func shareThread(a, b string) bool {
	hostA, hostB := urlmatch.Host(a), urlmatch.Host(b)
	return hostA == hostB || hostA == "" || hostB == ""
}

// CheckBlocked returns a DIALOG_OPEN error if a dialog in the tab's opener or popup has frozen the tab.
func (t *Tab) CheckBlocked() error { return locked(t, t.frozenError) }

func (t *Tab) frozenError() error {
	by := t.frozenBy
	if by.dialog == nil {
		return nil
	}
	return problem.From(DialogError(by.dialog, by.tabID)).Try("with tab_id %s (--tab), %s", by.tabID, by.dialog.Hint())
}
