package act

import (
	"context"
	"strings"

	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// A reply describes only the page on which a call or a plan ends. This file keeps what the caller must know of the
// pages before that one: where a step has led, and which errors the page showed there.

// maxErrorsPerStep limits the page's error messages in a step's outcome.
const maxErrorsPerStep = 2

// noteLanding adds to a step's outcome the page that the step has led to and the errors that the page has answered
// with, unless the reply will show them anyway.
func (r *run) noteLanding(ctx context.Context, s *step) {
	hasLeftPage := r.activity.Summary().NewPages > s.start.pagesAtInput || r.tab.URL() != s.start.url
	isShown := s.isLast && !r.unread
	mayBeLost := !isShown && (hasLeftPage || s.isLast)
	if !r.touched || !mayBeLost || !r.canRead() {
		return
	}
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	if hasLeftPage {
		s.result.LedTo = catalog.Page{Title: r.title(ctx), URL: r.tab.URL(), HTTPStatus: r.tab.HTTPStatus()}.Label()
	}
	for _, alert := range r.newAlerts(ctx, s) {
		if alert.Error && len(s.result.PageSays) < maxErrorsPerStep {
			s.result.PageSays = append(s.result.PageSays, alert.Text)
		}
	}
}

// canRead reports whether the tab has a page that can answer.
func (r *run) canRead() bool {
	return r.tab.Dialog() == nil && !r.tab.Closed() && r.tab.PendingURL() == ""
}

// title returns the page's title, or "" if the page cannot be read.
func (r *run) title(ctx context.Context) string {
	if !r.canRead() {
		return ""
	}
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	about, _, _ := r.Reader.Page(ctx)
	return about.Title
}

// newLines returns a function that lists the lines which a run has added to the view. On a new page, those are all the
// lines. It returns nil if the lines cannot be told from those that an earlier call has added.
func (r *run) newLines(ctx context.Context, effect catalog.Effect) func() []string {
	switch {
	case r.before == nil || (r.sharesBaseline && !r.before.Top.Gone()):
		return nil
	case r.unread:
		return func() []string { return r.readNewLines(ctx) }
	case effect.View != nil:
		return func() []string { return strings.Split(effect.View.Body, "\n") }
	}
	return func() (lines []string) {
		for _, change := range effect.Changes {
			if text, isNew := strings.CutPrefix(change, "+ "); isNew {
				lines = append(lines, text)
			}
		}
		return lines
	}
}

// readNewLines reads the lines that the baseline lacks. It gives their marks no numbers, since no caller sees them.
func (r *run) readNewLines(ctx context.Context) (lines []string) {
	if !r.canRead() {
		return nil
	}
	ctx, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	now, err := r.currentLines(ctx)
	if err != nil {
		return nil
	}
	for _, change := range view.Compare(r.before.Lines, now).Updated {
		if change.Sign == "+" {
			lines = append(lines, change.Doc.RenderRemoved(change.Text))
		}
	}
	return lines
}
