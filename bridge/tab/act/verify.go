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

// This file is the verify phase: it reads a step's value back, and checks the step's Then, which is the outcome that a
// recipe expects.

// downloadTimeout is how long a recipe's step waits for a download that it has started.
const downloadTimeout = 2 * time.Minute

// missingEvent says, for each event that a step can expect, that the event has not happened.
var missingEvent = map[string]string{
	catalog.DialogEvent:   "no dialog has opened",
	catalog.DownloadEvent: "no download has begun",
	catalog.TabEvent:      "no tab has opened",
	catalog.ChangeEvent:   "nothing has changed",
}

// verifyValue reads a step's result back from the settled page, if the step's gesture has a way to do that.
// A page that has moved on has accepted the input, and has no value left to read.
func (r *run) verifyValue(ctx context.Context, s *step) error {
	if !r.touched || s.verify == nil {
		return nil
	}
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	if err := s.verify(ctx); err != nil && !r.pageMovedOn(err) {
		return err
	}
	return nil
}

// verifyOutcome waits for a step's Then, and for the downloads of a step that has a Then. It also fails a recipe's step
// whose form has not passed the browser's validation.
func (r *run) verifyOutcome(ctx context.Context, s *step) error {
	isRecipeStep := s.ByMeaning() || s.Then != nil
	if r.formWasRefused(s) && isRecipeStep {
		return s.unmet(refusedFormNote(r.refusedForm))
	}
	if s.Then == nil || r.dryRun || s.alreadyToggled {
		return nil
	}
	if err := r.awaitOutcome(ctx, s); err != nil {
		return err
	}
	if err := r.verifyNoAlert(ctx, s); err != nil {
		return err
	}
	return r.awaitDownloads(ctx, s)
}

// awaitOutcome polls until the step's Then holds. It gives up early if the outcome can no longer come.
func (r *run) awaitOutcome(ctx context.Context, s *step) error {
	responsive, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	deadline := time.Now().Add(wait.Millis(s.WaitMs, recipeTimeout))
	for polls := 0; ; polls++ {
		missing, err := r.missingOutcome(responsive, s)
		if missing == "" && err == nil {
			if polls > 0 {
				// The outcome came late, so more may follow from it.
				r.settle(responsive, settleFully)
			}
			return nil
		}
		if dialog := r.tab.Dialog(); dialog != nil {
			why := dialog.String() + " has opened"
			if s.Then.Event == catalog.DialogEvent {
				why += ", and " + missing
			}
			return s.unmet(why)
		}
		if err != nil {
			return err
		}
		// If the missing part is an HTTP error from the site, more waiting cannot help.
		if time.Now().After(deadline) || r.tab.Closed() || missing == r.httpRefusal(s) {
			return s.unmet(missing)
		}
		r.settle(responsive, settleBriefly)
		if page.Sleep(ctx, 2*retryDelay) != nil {
			return context.Cause(ctx)
		}
	}
}

// missingOutcome says which part of a step's Then does not hold just now. It returns "" if all of it holds. A Then
// without words to look for also needs the site not to have answered with an HTTP error.
func (r *run) missingOutcome(ctx context.Context, s *step) (string, error) {
	then := s.Then
	changeIsOptional := then.Event == catalog.ChangeEvent && s.onlyMovesCaret
	if then.Event != "" && !changeIsOptional && !r.happened(s, then.Event) {
		return missingEvent[then.Event], nil
	}
	if missing := missingPath(then.Path, s.start.url, r.tab.URL()); missing != "" {
		return missing, nil
	}
	if then.State != "" {
		if missing := r.missingToggleState(ctx, s); missing != "" {
			return missing, nil
		}
	}
	if then.Says == "" {
		return r.httpRefusal(s), nil
	}
	if dialog := r.tab.Dialog(); dialog != nil && then.Event == catalog.DialogEvent {
		if match.QuestionMatches(dialog.Message, then.Says) {
			return "", nil
		}
		return "it was to say " + quoted(then.Says), nil
	}
	return r.missingWords(ctx, s)
}

// missingPath says how the tab's URL fails to fit the wanted path, or returns "". A path with a wildcard may fit the
// page that the step began on, so it also needs the path to have changed.
func missingPath(wanted, urlBefore, url string) string {
	if wanted == "" {
		return ""
	}
	path := match.PathOf(url)
	hasStayed := strings.Contains(wanted, "*") && path == match.PathOf(urlBefore)
	if match.PathFits(path, wanted) && !hasStayed {
		return ""
	}
	return fmt.Sprintf("the page is at %s, and was to go to %s", quoted(path), quoted(wanted))
}

// missingWords returns "" if the step has brought a line with the words of its Then, or a message with those words that
// has gone again. A line that was there before the step does not count.
func (r *run) missingWords(ctx context.Context, s *step) (string, error) {
	words := s.Then.Says
	entered := r.observer.EnteredData()
	phraseLines, err := r.Reader.LinesWithPhrase(ctx, words, entered)
	for _, past := range r.tab.Messages.Since(s.start.lastMessage) {
		if past.Gone() && match.MessageMatches(match.WithoutEchoedInput(past.Text, words, entered), words) {
			return "", nil
		}
	}
	switch {
	case err != nil:
		return "", err
	case hasNewLine(s.start.phraseLines, phraseLines):
		return "", nil
	case len(phraseLines) > 0:
		return "no new line says " + quoted(words), nil
	}
	return "the page does not say " + quoted(words) + r.announcementClause(s), nil
}

// hasNewLine reports whether any line of now has a text that is not in before, or has been drawn again.
func hasNewLine(before, now []view.PhraseLine) bool {
	for _, line := range now {
		hasSameText := func(old view.PhraseLine) bool { return old.Text == line.Text }
		if line.Renewed || !slices.ContainsFunc(before, hasSameText) {
			return true
		}
	}
	return false
}

// happened reports whether one of catalog's events has followed from a step. Any effect at all is a ChangeEvent.
func (r *run) happened(s *step, event string) bool {
	events := r.activity.Summary()
	hasDialog := r.tab.Dialog() != nil
	hasDownload := len(events.Downloads) > len(s.start.events.Downloads)
	hasTab := len(events.Tabs) > len(s.start.events.Tabs)
	switch event {
	case catalog.DialogEvent:
		return hasDialog
	case catalog.DownloadEvent:
		return hasDownload
	case catalog.TabEvent:
		return hasTab
	case catalog.ChangeEvent:
		hasNavigated := events.Navigations > s.start.events.Navigations
		return r.changes > 0 || hasNavigated || r.tab.Closed() || hasDialog || hasDownload || hasTab
	}
	return false
}

// httpRefusal describes the HTTP error with which the site has answered a step, or returns "".
func (r *run) httpRefusal(s *step) string {
	events := r.activity.Summary()
	if events.NewPages > s.start.events.NewPages && r.tab.HTTPStatus() >= http.StatusBadRequest {
		return fmt.Sprintf("the site has answered with HTTP %d", r.tab.HTTPStatus())
	}
	if len(events.FailedWrites) > len(s.start.events.FailedWrites) {
		return textfmt.EscapeMarks(events.FailedWrites[len(events.FailedWrites)-1])
	}
	return ""
}

// formWasRefused reports whether a step has tried to submit a form, and the browser's validation has stopped that.
func (r *run) formWasRefused(s *step) bool {
	return r.refusedForm != "" && s.action.maySubmit
}

func refusedFormNote(browserMessage string) string {
	return "the form did not pass the browser's check: " + textfmt.EscapeMarks(browserMessage)
}

// unmet returns the failure of a step whose input was sent, but whose outcome has not come.
func (s *step) unmet(why string) error {
	return problem.New(problem.Unmet, "%s, but %s", s.result.Summary, why).
		Try("the input was sent: read the page before repeating it")
}

// awaitDownloads waits for the downloads that a step has started, and fails if one does not finish.
func (r *run) awaitDownloads(ctx context.Context, s *step) error {
	for _, file := range r.activity.Summary().Downloads[len(s.start.events.Downloads):] {
		deadline := time.Now().Add(downloadTimeout)
		for file.State().State == catalog.Downloading && time.Now().Before(deadline) {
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
