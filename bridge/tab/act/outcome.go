package act

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const downloadLimit = 2 * time.Minute

// start is how things stood before a step.
type start struct {
	url  string
	news page.News
	// said are the lines that had the words of its Then already.
	said []view.Saying
	// messages is the number of the last message before its input.
	messages int
	// alerts are the pending answers about the alerts before its input, and standing those that have been received.
	alerts   []page.Reply
	standing []Alert
	// unsettled is set if the page was still busy with the step before.
	unsettled bool
}

func (r *run) startOf(ctx context.Context, s *step) start {
	from := start{
		url:       r.tab.URL(),
		news:      r.activity.News(),
		messages:  r.tab.Messages.Count(),
		unsettled: len(r.pending) > 0,
	}
	if s.Then != nil && s.Then.Says != "" && s.Then.Event != catalog.DialogEvent && r.tab.Dialog() == nil {
		ctx, cancel := r.tab.Responsive(ctx)
		defer cancel()
		from.said, _ = r.Reader.Sayings(ctx, s.Then.Says, nil) // The step itself will meet what is wrong with the page.
	}
	return from
}

// rebuff says how the site has turned a step down by an HTTP status, or "".
func (r *run) rebuff(s *step) string {
	switch news := r.activity.News(); {
	case news.NewPages > s.from.news.NewPages && r.tab.HTTPStatus() >= http.StatusBadRequest:
		return fmt.Sprintf("the site has answered with HTTP %d", r.tab.HTTPStatus())
	case len(news.RefusedWrites) > len(s.from.news.RefusedWrites):
		return textfmt.EscapeMarks(news.RefusedWrites[len(news.RefusedWrites)-1])
	}
	return ""
}

// formWasRefused reports whether a step has tried to send a form, which the browser's check has stopped.
func (r *run) formWasRefused(s *step) bool {
	return r.refusedForm != "" && slices.Contains([]string{"click", "dblclick", "press"}, s.Action)
}

func (s *step) unmet(why string) error {
	return problem.New(problem.Unmet, "%s, but %s", s.done.Summary, why).
		Try("the input was sent: read the page before repeating it")
}

// happened reports whether an event has followed from a step.
func (r *run) happened(s *step, event string) bool {
	news := r.activity.News()
	events := map[string]bool{
		catalog.DialogEvent:   r.tab.Dialog() != nil,
		catalog.DownloadEvent: len(news.Downloads) > len(s.from.news.Downloads),
		catalog.TabEvent:      len(news.Tabs) > len(s.from.news.Tabs),
	}
	if event != catalog.ChangeEvent {
		return events[event]
	}
	return r.changes > 0 || news.Moves > s.from.news.Moves || r.tab.Closed() || events[catalog.DialogEvent] ||
		events[catalog.DownloadEvent] ||
		events[catalog.TabEvent]
}

// lackingState says how a step's toggle is not in the wanted state, or "". Without a state to read, a change must do.
func (r *run) lackingState(ctx context.Context, s *step) string {
	switch state := r.toggleNow(ctx, s); {
	case state == "" && !r.happened(s, catalog.ChangeEvent):
		return "nothing has changed"
	case state != "" && state != s.Then.State:
		return "it is " + state + ", and was to be " + s.Then.State
	}
	return ""
}

// lacking says what of a step's Then does not hold just now, or "".
func (r *run) lacking(ctx context.Context, s *step) (string, error) {
	then := s.Then
	path := match.PathOf(r.tab.URL())
	needsEvent := then.Event != "" && (then.Event != catalog.ChangeEvent || !s.movesCaret)
	if needsEvent && !r.happened(s, then.Event) {
		return map[string]string{
			catalog.DialogEvent: "no dialog has opened", catalog.DownloadEvent: "no download has begun", catalog.TabEvent: "no tab has opened", catalog.ChangeEvent: "nothing has changed",
		}[then.Event], nil
	}
	if then.Path != "" &&
		(!match.PathFits(path, then.Path) || strings.Contains(then.Path, "*") && path == match.PathOf(s.from.url)) {
		return fmt.Sprintf("the page is at %s, and was to go to %s", quoted(path), quoted(then.Path)), nil
	}
	if then.State != "" {
		if why := r.lackingState(ctx, s); why != "" {
			return why, nil
		}
	}
	if then.Says == "" {
		return r.rebuff(s), nil
	}
	if dialog := r.tab.Dialog(); dialog != nil && then.Event == catalog.DialogEvent {
		return map[bool]string{false: "it was to say " + quoted(then.Says)}[match.Asks(dialog.Message, then.Says)], nil
	}
	entered := r.observer.EnteredData()
	said, err := r.Reader.Sayings(ctx, then.Says, entered)
	for _, past := range r.tab.Messages.Since(s.from.messages) {
		if past.Gone() && match.Says(match.Unquoted(past.Text, then.Says, entered), then.Says) {
			return "", nil
		}
	}
	if err != nil || slices.ContainsFunc(said, func(now view.Saying) bool {
		return now.Renewed ||
			!slices.ContainsFunc(s.from.said, func(was view.Saying) bool { return was.Text == now.Text })
	}) {
		return "", err
	} else if len(said) > 0 {
		return "no new line says " + quoted(then.Says), nil
	}
	return "the page does not say " + quoted(then.Says) + r.lastWords(s), nil
}

// confirm waits for what must follow from a step.
func (r *run) confirm(ctx context.Context, s *step) error {
	if r.formWasRefused(s) && (s.ByMeaning() || s.Then != nil) {
		return s.unmet("the form did not pass the browser's check: " + textfmt.EscapeMarks(r.refusedForm))
	}
	if s.Then == nil || r.dry || s.needless {
		return nil
	}
	responsive, cancel := r.tab.Responsive(ctx)
	defer cancel()
	for deadline, late := time.Now().Add(wait.Millis(s.WaitMs, keptLimit)), false; ; late = true {
		why, err := r.lacking(responsive, s)
		if why == "" && err == nil {
			if late {
				r.settle(responsive, thoroughly)
			}
			if err := r.checkAnswer(ctx, s); err != nil {
				return err
			}
			return r.finishDownloads(ctx, s)
		}
		if dialog := r.tab.Dialog(); dialog != nil {
			return s.unmet(
				dialog.String() + " has opened" + map[bool]string{true: ", and " + why}[s.Then.Event == catalog.DialogEvent],
			)
		} else if err != nil {
			return err
		} else if time.Now().After(deadline) || r.tab.Closed() || why == r.rebuff(s) {
			return s.unmet(why)
		}
		r.settle(responsive, briefly)
		if page.Sleep(ctx, 2*retryDelay) != nil {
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
