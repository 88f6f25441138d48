package act

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	// After settling, a page that still cannot be read is reported as busy.
	readLimit  = 10 * time.Second
	titleLimit = time.Second
	leastView  = 1000
	// When a route change has replaced this many lines, the new view says it better than the changes.
	replacedLines = 8
)

// events gathers everything but the view.
func (r *run) events(ctx context.Context) catalog.Effect {
	news := r.activity.News()
	effect := catalog.Effect{
		Dialog: r.tab.Dialog(), PageErrors: news.PageErrors, FailedRequests: news.FailedRequests,
		Pending: r.pending[:min(len(r.pending), 5)], Notes: r.notes,
	}
	for _, file := range news.Downloads {
		if state := file.State(); state.State == catalog.Broken {
			effect.FailedRequests = append(effect.FailedRequests, "the download of "+state.String())
		} else {
			effect.Downloads = append(effect.Downloads, state.Path)
		}
	}
	for _, opened := range news.Tabs {
		opened.AwaitFirstPage(ctx, titleLimit)
	}
	if len(news.Tabs) > 0 {
		effect.NewTabs = r.Describe(ctx, news.Tabs)
	}
	if news.Chooser {
		effect.Notes = append(effect.Notes, "it opens a file chooser: use upload on it")
	}
	if r.refusedForm != "" {
		effect.Notes = append(
			effect.Notes,
			"the form did not pass the browser's check: "+textfmt.EscapeMarks(r.refusedForm),
		)
	}
	if r.tab.Closed() {
		effect.Notes = append(effect.Notes, r.tab.ID()+" has closed")
	}
	return effect
}

// effect says what has followed from the input, within a budget.
func (r *run) effect(ctx context.Context, budget int) (catalog.Effect, catalog.Delta) {
	var delta catalog.Delta
	if r.before != nil {
		delta.BeforeURL = r.before.about.URL
		delta.RevisionBefore = r.before.about.Revision
	}
	effect := r.events(ctx)
	if effect.Dialog == nil && !r.tab.Closed() && r.tab.Leaving() == "" {
		readable, cancel := r.tab.Responsive(ctx)
		defer cancel()
		readable, cancel = withLimit(readable, readLimit)
		defer cancel()
		_, err := view.Steadily(
			func() (any, error) { return nil, r.describe(readable, &effect, budget-r.tab.Messages.Room(budget)) },
		)
		if err != nil {
			// A dialog may have opened, or the tab closed, just now.
			effect = r.events(ctx)
			if effect.Dialog == nil && !r.tab.Closed() && page.GaveUp(ctx) == nil {
				effect.Notes = append(effect.Notes, "the page could not be read: "+problem.From(err).Error())
			}
		}
	}
	effect.Missed = r.tab.Messages.Take(effect.Text(), budget, r.earlierMessages)
	if slices.ContainsFunc(effect.Messages, func(message catalog.PastMessage) bool { return !message.Earlier }) {
		effect.Unchanged = false
	}
	delta.AfterURL, delta.RevisionAfter = r.tab.URL(), r.Reader.Revision()
	delta.URLChanged = delta.AfterURL != delta.BeforeURL
	return effect, delta
}

const unseenBudget = 1500

func (r *run) describe(ctx context.Context, effect *catalog.Effect, budget int) error {
	room := func() int {
		if budget == 0 {
			return 0
		}
		return max(budget-len(effect.Events())-2, min(budget, leastView))
	}
	showPage := func() (err error) {
		effect.View, _, err = r.Reader.Observe(ctx, view.Request{Budget: room()})
		return err
	}
	if r.before == nil || r.before.Top.Gone() {
		return showPage()
	}
	about, facts, err := r.Reader.Page(ctx)
	if err != nil {
		return err
	}
	known := r.Reader.Gate()
	unseen := r.Reader.Unseen(r.before.Snapshot)
	changes, err := r.compare(ctx, facts, effect)
	if err != nil {
		return err
	}
	switch {
	case about.URL != r.before.about.URL && len(changes.Gone) > replacedLines:
		return showPage()
	case about.URL != r.before.about.URL || about.Title != r.before.about.Title:
		effect.Notes = append(effect.Notes, "now: "+about.Header())
	case changes.Empty() && !r.before.screen && math.Abs(facts.ScrollY-r.before.facts.ScrollY) >= 1:
		effect.Notes = append(effect.Notes, fmt.Sprintf("the page is scrolled to %.0f px", facts.ScrollY))
	}
	if known == nil {
		effect.Gate = r.Reader.Gate()
	}
	effect.Changes = changes.Show(room())
	effect.Unchanged = changes.Empty() && effect.Events() == "" && !r.scrolled
	// They are no effect of this action, but the caller has no marks for them.
	if late := unseen.Without(changes).Show(unseenBudget); len(late) > 0 && len(effect.Text())+unseenBudget < budget {
		effect.Earlier = late
	}
	return nil
}

func (r *run) compare(ctx context.Context, facts page.Facts, effect *catalog.Effect) (view.Changes, error) {
	after, err := r.Reader.Snapshot(ctx, view.Moment{After: true, Screen: r.before.screen})
	if err != nil {
		return view.Changes{}, err
	}
	r.Reader.Remember(facts, after)
	changes := view.Compare(r.before.Lines, after.Lines)
	if r.before.screen || after.Whole != r.before.Whole {
		return changes.Arrivals(), nil
	}
	if after.Removed && changes.Empty() && len(after.Elsewhere) == 0 {
		effect.Notes = append(effect.Notes, "the screen is the same, but something was removed elsewhere on the page")
	}
	if !after.Jumped {
		return changes.Also(after.Elsewhere), nil
	}
	screen, err := r.Reader.Snapshot(ctx, view.Moment{Screen: true})
	if err != nil {
		return changes, err
	}
	changes.Now = append(changes.Now, view.Compare(after.Lines, screen.Lines).Now...)
	return changes, nil
}
