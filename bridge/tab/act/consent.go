package act

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/tab/consent"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// lateLooks are the pauses between looks for a banner that comes after its page.
var lateLooks = []time.Duration{
	300 * time.Millisecond,
	600 * time.Millisecond,
	time.Second,
	time.Second,
	1500 * time.Millisecond,
	2 * time.Second,
	3 * time.Second,
}

// banners is what an actor knows of consent banners.
type banners struct {
	// automatic is set while they are refused unasked. It is also read without the tab's queue.
	automatic atomic.Bool
	// worked is the page that has had its first action, and watched the one that is looked at now and then.
	worked, watched *page.Doc
	tried           []consent.Banner
}

// RefuseBanners sets whether consent banners are refused unasked, between each navigation and the first action on that page.
func (a *Actor) RefuseBanners(automatic bool) { a.banners.automatic.Store(automatic) }

// RefusesBanners reports what RefuseBanners has set.
func (a *Actor) RefusesBanners() bool { return a.banners.automatic.Load() }

// NoteWorked says that the page has been acted on.
func (a *Actor) NoteWorked() { a.banners.worked = a.Reader.Tab.Current() }

func (a *Actor) newBanners(ctx context.Context) []consent.Banner {
	b, tab := &a.banners, a.Reader.Tab
	if top := tab.Current(); !b.automatic.Load() || top == nil || top == b.worked || tab.Leaving() != "" {
		return nil
	} else if top != b.watched {
		b.watched, b.tried = top, nil
		go a.watch(top)
	}
	ctx, cancel := tab.Staying(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, readLimit)
	defer cancel()
	if ctx.Err() != nil {
		return nil
	}
	found := consent.Look(ctx, tab, true)
	if !slices.ContainsFunc(found, func(banner consent.Banner) bool { return !slices.Contains(b.tried, banner) }) {
		return nil
	}
	b.tried = found
	return found
}

func (a *Actor) watch(top *page.Doc) {
	defer panics.Log("looking for consent banners")
	for _, pause := range lateLooks {
		if top.Tab.Await(context.Background(), pause, top.Gone) {
			return
		}
		// It never queues behind a call, which looks for itself.
		if release, free := top.Tab.TryEnqueue(); free {
			ctx, cancel := top.Tab.Watch(context.Background(), 0)
			func() {
				defer release()
				defer cancel()
				a.SweepBanners(ctx)
			}()
		}
	}
}

// SweepBanners refuses a banner that has come since the page did, and tells the session.
func (a *Actor) SweepBanners(ctx context.Context) {
	if found := a.newBanners(ctx); len(found) > 0 {
		r := a.begin()
		defer r.end()
		if result := r.refuse(ctx, found, false); result.Framework != "" {
			a.Notify(result.Message + " in " + r.tab.ID())
		}
	}
}

// refuseOnArrival deals with the banner of a page that the run has come to.
func (r *run) refuseOnArrival(ctx context.Context) {
	if found := r.newBanners(ctx); len(found) > 0 {
		if result := r.refuse(ctx, found, false); result.Framework != "" {
			r.notes = append(r.notes, result.Message)
		}
	}
}

func (r *run) refuse(ctx context.Context, found []consent.Banner, mayHide bool) catalog.Consent {
	ctx, cancel := r.tab.Responsive(ctx)
	defer cancel()
	for _, doc := range r.docs() {
		doc.Start("beginAction", r.before == nil)
	}
	r.activity.Following()
	result := consent.Refuse(ctx, r.tab, found, mayHide)
	r.activity.Sent()
	if result.Framework != "" {
		r.settle(ctx, thoroughly)
		for _, banner := range found {
			r.tab.Messages.ForgetBanner(banner.Text)
		}
		// What is left of it is the agent's to answer.
		r.banners.tried = consent.Look(ctx, r.tab, false)
	}
	return result
}

// DismissConsent refuses the page's banner now, or else hides it.
func (a *Actor) DismissConsent(ctx context.Context) (*catalog.Dismissed, error) {
	r := a.begin()
	defer r.end()
	readable, cancel := r.tab.Responsive(ctx)
	defer cancel()
	readable, cancel = context.WithTimeout(readable, readLimit)
	defer cancel()
	if err := r.takeBaseline(readable, false); err != nil {
		return nil, err
	}
	found := consent.Look(readable, r.tab, false)
	if !slices.ContainsFunc(found, func(banner consent.Banner) bool { return banner.Doc == r.before.Top }) {
		// The quick look may have missed it.
		found = append(found, consent.Banner{Doc: r.before.Top})
	}
	result := &catalog.Dismissed{Result: r.refuse(ctx, found, true)}
	if result.Result.Framework == "" {
		return result, nil
	}
	result.Effect, _ = r.effect(ctx, catalog.DefaultBudget-500)
	if !result.Result.Dismissed {
		return result, problem.New(problem.NoEffect, "the banner has not gone").Try("view it, and answer it with act")
	}
	return result, nil
}
