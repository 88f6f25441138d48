package consent

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// readTimeout bounds the search for banners on a page that is slow to answer.
	readTimeout = 10 * time.Second
	// effectBudget leaves room in the reply for the description of the banner.
	effectBudget = catalog.DefaultBudget - 500
)

// pollDelays are the pauses between searches for a banner that appears after its page has loaded.
var pollDelays = []time.Duration{
	300 * time.Millisecond,
	600 * time.Millisecond,
	time.Second,
	time.Second,
	1500 * time.Millisecond,
	2 * time.Second,
	3 * time.Second,
}

// Refuser refuses the consent banners of one tab. It is an act.PageObserver.
//
// In automatic mode it refuses a banner between a navigation and the first action on the new page. A banner that
// appears later may be one that the agent has opened, so it is left alone.
//
// The caller must hold the tab's queue, except for SetAutomatic and IsAutomatic.
type Refuser struct {
	actor     *act.Actor
	tab       *page.Tab
	automatic atomic.Bool

	// touched is the latest page that has been acted on, and polled the latest for which polling has started.
	touched, polled *page.Doc
	// tried has the banners of the polled page that are not to be refused automatically again.
	tried []banner
}

// Observe returns a Refuser for an actor's tab, and makes it the actor's page observer. Automatic mode is off.
func Observe(actor *act.Actor) *Refuser {
	refuser := &Refuser{actor: actor, tab: actor.Reader.Tab}
	actor.Observers.Page = refuser
	return refuser
}

// SetAutomatic turns automatic mode on or off.
func (r *Refuser) SetAutomatic(on bool) { r.automatic.Store(on) }

// IsAutomatic reports whether automatic mode is on.
func (r *Refuser) IsAutomatic() bool { return r.automatic.Load() }

// BeforeAction implements act.PageObserver.
func (r *Refuser) BeforeAction(ctx context.Context) { r.Sweep(ctx) }

// PageTouched implements act.PageObserver.
func (r *Refuser) PageTouched() { r.touched = r.tab.Current() }

// PageArrived implements act.PageObserver. A refusal is noted in the reply of the call that loaded the page.
func (r *Refuser) PageArrived(ctx context.Context, during *act.Operation) {
	banners := r.newBanners(ctx)
	if len(banners) == 0 {
		return
	}
	if result := r.refuse(ctx, during, banners, false); result.Framework != "" {
		during.Note(result.Message)
	}
}

// Sweep refuses a banner that has appeared since the page loaded, and leaves a notice for the session.
// It does nothing unless automatic mode is on.
func (r *Refuser) Sweep(ctx context.Context) {
	banners := r.newBanners(ctx)
	if len(banners) == 0 {
		return
	}
	operation := r.actor.Begin()
	defer operation.End()
	if result := r.refuse(ctx, operation, banners, false); result.Framework != "" {
		r.actor.Notify(result.Message + " in " + r.tab.ID())
	}
}

// Dismiss refuses the page's banner now, in any mode. It hides a banner that offers no way to refuse.
func (r *Refuser) Dismiss(ctx context.Context) (*catalog.Dismissed, error) {
	operation := r.actor.Begin()
	defer operation.End()
	readCtx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	readCtx, cancel = context.WithTimeout(readCtx, readTimeout)
	defer cancel()
	top, err := operation.TakeBaseline(readCtx)
	if err != nil {
		return nil, err
	}
	banners := findBanners(readCtx, r.tab, false)
	if !slices.ContainsFunc(banners, func(b banner) bool { return b.doc == top }) {
		// The quick search may have missed a banner that autoconsent knows.
		banners = append(banners, banner{doc: top})
	}
	result := &catalog.Dismissed{Result: r.refuse(ctx, operation, banners, true)}
	if result.Result.Framework == "" {
		return result, nil
	}
	result.Effect = operation.Effect(ctx, effectBudget)
	if !result.Result.Dismissed {
		return result, problem.New(problem.NoEffect, "the banner has not gone").Try("view it, and answer it with act")
	}
	return result, nil
}

// newBanners returns the page's banners if automatic mode applies and at least one has not been tried yet.
// The first call for a page also starts polling that page.
func (r *Refuser) newBanners(ctx context.Context) []banner {
	top := r.tab.Current()
	if !r.automatic.Load() || top == nil || top == r.touched || r.tab.PendingURL() != "" {
		return nil
	}
	if top != r.polled {
		r.polled = top
		r.tried = nil
		go r.poll(top)
	}
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if ctx.Err() != nil {
		return nil
	}
	banners := findBanners(ctx, r.tab, true)
	isNew := func(b banner) bool { return !slices.Contains(r.tried, b) }
	if !slices.ContainsFunc(banners, isNew) {
		return nil
	}
	r.tried = banners
	return banners
}

// poll sweeps a page a few times during its first seconds, and stops if the page goes.
func (r *Refuser) poll(top *page.Doc) {
	defer panics.Log("looking for consent banners")
	for _, delay := range pollDelays {
		if top.Tab.Await(context.Background(), delay, top.Gone) {
			return
		}
		r.sweepIfIdle()
	}
}

// sweepIfIdle sweeps unless a call holds the tab's queue. Such a call sweeps for itself.
func (r *Refuser) sweepIfIdle() {
	release, idle := r.tab.TryEnqueue()
	if !idle {
		return
	}
	defer release()
	ctx, cancel := r.tab.Watch(context.Background(), 0)
	defer cancel()
	r.Sweep(ctx)
}

// refuse refuses one of the banners and lets the page settle. The result has no Framework if nothing was touched.
func (r *Refuser) refuse(ctx context.Context, during *act.Operation, banners []banner, mayHide bool) catalog.Consent {
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	var result catalog.Consent
	during.Change(ctx, func() bool {
		result = refuseAndVerify(ctx, r.tab, banners, mayHide)
		return result.Framework != ""
	})
	if result.Framework == "" {
		return result
	}
	for _, b := range banners {
		r.tab.Messages.ForgetBanner(b.text)
	}
	// Any banner that remains is for the agent to answer.
	r.tried = findBanners(ctx, r.tab, false)
	return result
}
