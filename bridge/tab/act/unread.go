package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

// Unread collects the effect of a series of calls whose own replies nobody reads, such as the calls of a plan. Those
// calls report their events, such as a download, but describe no view. NetEffect describes the view once, at the end.
//
// The calls find the Unread in their context. They must not run at the same time.
type Unread struct {
	// tab is the tab of the latest call.
	tab *page.Tab
	// before is the tab's view from before the first input that no reply has described, or nil.
	before *baseline
	// isNewPage is set if the caller has not seen the tab's page at all.
	isNewPage bool
}

type unreadKey struct{}

// WithUnread returns a context whose calls leave their effect to unread.
func WithUnread(ctx context.Context, unread *Unread) context.Context {
	return context.WithValue(ctx, unreadKey{}, unread)
}

// IsUnread reports whether nobody will read the reply of the call with this context.
func IsUnread(ctx context.Context) bool { return unreadIn(ctx) != nil }

func unreadIn(ctx context.Context) *Unread {
	unread, _ := ctx.Value(unreadKey{}).(*Unread)
	return unread
}

// BeginIn says in which tab the series begins, and that the caller knows the page there. The tab may be nil.
func (u *Unread) BeginIn(tab *page.Tab) { *u = Unread{tab: tab} }

// moveTo notes which tab the series is in.
func (u *Unread) moveTo(tab *page.Tab) {
	if tab != u.tab {
		*u = Unread{tab: tab, isNewPage: true}
	}
}

// baselineIn returns the baseline with which a run in a tab continues, or nil if the run is to take its own.
func (u *Unread) baselineIn(tab *page.Tab) *baseline {
	u.moveTo(tab)
	if u.before != nil && u.before.Top.Gone() {
		*u = Unread{tab: tab, isNewPage: true}
	}
	return u.before
}

// keep takes over the effect of a run. A run without a baseline has arrived at a page.
func (u *Unread) keep(r *run) {
	u.moveTo(r.tab)
	u.before = r.before
	u.isNewPage = u.isNewPage || r.before == nil
}

// NetEffect describes, in at most budget characters, how the page differs from what the caller saw before a series of
// unread calls. It gives the whole view of a page that the caller has not seen.
func (a *Actor) NetEffect(ctx context.Context, unread *Unread, budget int) catalog.Effect {
	r := a.begin()
	defer r.end()
	r.endsSeries = true
	r.before = unread.baselineIn(r.tab)
	switch {
	case unread.isNewPage:
		r.before = nil
	case r.before == nil:
		// No call has sent input, but the page may have changed by itself during a wait.
		return r.effectOfWaiting(ctx, budget)
	}
	effect, _ := r.effect(ctx, budget)
	if effect.View == nil {
		// An unread call may have been the first to find the gate.
		effect.Gate = r.Reader.Gate()
	}
	return effect
}

func (r *run) effectOfWaiting(ctx context.Context, budget int) catalog.Effect {
	effect := catalog.Effect{Dialog: r.tab.Dialog()}
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	// The changes only save the caller a call, so the reply stands if they cannot be read.
	effect.Changes, _ = r.Reader.SinceLastRead(ctx)
	effect.MissedMessages = r.tab.Messages.Take(effect.Text(), budget, 0)
	return effect
}
