package action

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gateway/bridge/condition"
	"gateway/bridge/likeness"
	"gateway/bridge/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const downloadLimit = 2 * time.Minute

// start is how things stood before a step.
type start struct {
	url  string
	news page.News
}

// happened reports whether an event has followed from a step.
func (r *run) happened(s *step, event string) bool {
	news := r.activity.News()
	events := map[string]bool{
		catalog.DialogEvent: r.tab.Dialog() != nil, catalog.DownloadEvent: len(news.Downloads) > len(s.from.news.Downloads), catalog.TabEvent: len(news.Tabs) > len(s.from.news.Tabs),
	}
	if event != catalog.ChangeEvent {
		return events[event]
	}
	return r.changes > 0 || news.Moves > s.from.news.Moves || r.tab.Closed() || events[catalog.DialogEvent] || events[catalog.DownloadEvent] || events[catalog.TabEvent]
}

// outcome is what a later run of a step can be checked by. Entries and choices check themselves.
func (r *run) outcome(s *step) *catalog.Then {
	for _, event := range []string{catalog.DialogEvent, catalog.DownloadEvent, catalog.TabEvent} {
		if r.happened(s, event) {
			return &catalog.Then{Event: event}
		}
	}
	if path := likeness.PathOf(r.tab.URL()); path != likeness.PathOf(s.from.url) && !r.tab.Closed() {
		return &catalog.Then{Path: path}
	}
	if slices.Contains([]string{"click", "dblclick", "press", "drag", "dialog"}, s.Action) && r.happened(s, catalog.ChangeEvent) {
		return &catalog.Then{Event: catalog.ChangeEvent}
	}
	return nil
}

// lacking says what of a step's Then does not hold just now, or "".
func (r *run) lacking(ctx context.Context, s *step) (string, error) {
	then, path := s.Then, likeness.PathOf(r.tab.URL())
	if then.Event != "" && !r.happened(s, then.Event) {
		return map[string]string{
			catalog.DialogEvent: "no dialog has opened", catalog.DownloadEvent: "no download has begun", catalog.TabEvent: "no tab has opened", catalog.ChangeEvent: "nothing has changed",
		}[then.Event], nil
	}
	if then.Path != "" && (!likeness.PathFits(path, then.Path) || strings.Contains(then.Path, "*") && path == likeness.PathOf(s.from.url)) {
		return fmt.Sprintf("the page is at %s, and was to go to %s", quoted(path), quoted(then.Path)), nil
	}
	if then.Says == "" {
		return "", nil
	}
	if said, err := r.Reader.Says(ctx, then.Says); said || err != nil {
		return "", err
	}
	return "the page does not say " + quoted(then.Says), nil
}

// confirm waits for what must follow from a step.
func (r *run) confirm(ctx context.Context, s *step) error {
	unmet := func(why string) error {
		return problem.New(problem.Unmet, "%s, but %s", s.done.Summary, why).Try("the input was sent: read the page before repeating it")
	}
	if r.refusedForm != "" && s.ByMeaning() && (s.Action == "click" || s.Action == "press") {
		return unmet("the form did not pass the browser's check: " + catalog.Escape(r.refusedForm))
	}
	if s.Then == nil || r.dry {
		return nil
	}
	responsive, cancel := r.tab.Responsive(ctx)
	defer cancel()
	for deadline, late := time.Now().Add(condition.Millis(s.WaitMs, keptLimit)), false; ; late = true {
		why, err := r.lacking(responsive, s)
		if why == "" && err == nil {
			if late {
				r.settle(responsive, thoroughly)
			}
			return r.finishDownloads(ctx, s)
		}
		if dialog := r.tab.Dialog(); dialog != nil {
			return unmet(dialog.String() + " has opened")
		} else if err != nil {
			return err
		} else if time.Now().After(deadline) || r.tab.Closed() {
			return unmet(why)
		}
		if r.settle(responsive, briefly); page.Sleep(ctx, 2*retryDelay) != nil {
			return context.Cause(ctx)
		}
	}
}

func (r *run) finishDownloads(ctx context.Context, s *step) error {
	for _, file := range r.activity.News().Downloads[len(s.from.news.Downloads):] {
		for deadline := time.Now().Add(downloadLimit); file.State().State == catalog.Downloading && time.Now().Before(deadline); {
			if err := page.Sleep(ctx, retryDelay); err != nil {
				return err
			}
		}
		if state := file.State(); state.State != catalog.Downloaded {
			return problem.New(problem.DownloadFailed, "%s", state).Try("start it again")
		}
	}
	return nil
}
