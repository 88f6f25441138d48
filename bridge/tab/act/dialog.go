package act

import (
	"context"
	"time"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// dialogCloseTimeout is how long the browser has to report that an answered dialog has closed.
const dialogCloseTimeout = 2 * time.Second

// dialogAnswer is the gesture that closes the open dialog, which resumes the action that raised it.
type dialogAnswer struct {
	*run
	step   *step
	dialog *catalog.Dialog
}

func (r *run) resolveDialog(_ context.Context, s *step) (gesture, error) {
	dialog := r.tab.Dialog()
	if dialog == nil {
		return r.resolvePrompt(s)
	}
	if dialog.Type == catalog.PersonsPrintDialog {
		return nil, page.DialogError(dialog, r.tab.ID())
	}
	if s.text() != "" && dialog.Type != "prompt" {
		return nil, problem.New(problem.BadRequest, "%s takes no text", dialog).Try("leave the text out")
	}
	r.summarizeAnswer(s, dialog.String())
	return dialogAnswer{r, s, dialog}, nil
}

// summarizeAnswer writes the summary of a step that answers the named dialog or prompt.
func (r *run) summarizeAnswer(s *step, name string) {
	if *s.Accept {
		r.summarize(s, "accepted", "accept", "%s", name)
	} else {
		r.summarize(s, "dismissed", "dismiss", "%s", name)
	}
}

// aim has nothing to do: the dialog is the browser's, not the page's.
func (g dialogAnswer) aim(context.Context) error { return nil }

// send cannot use sendTo, because the page answers no call while the dialog is open.
func (g dialogAnswer) send(ctx context.Context) error {
	s := g.step
	params := pagedomain.HandleJavaScriptDialogParams{Accept: *s.Accept, PromptText: g.dialog.Default}
	if s.Text != nil {
		params.PromptText = *s.Text
	}
	if g.dialog.Type == catalog.PrintDialog && *s.Accept {
		if err := g.SavePrintout(ctx); err != nil {
			return err
		}
		// OK would open the browser's own print dialog. After Cancel, the page goes on as it does after printing.
		params.Accept = false
	}
	// The page cannot be read now, so the reply compares with the baseline of the action that raised the dialog.
	if g.before == nil {
		g.before = g.interrupted
	}
	g.inheritAlerts(s)
	g.activity.BeginInput()
	g.noteSending()
	s.sent = true
	if _, err := cdp.Call(ctx, g.tab.Session, pagedomain.HandleJavaScriptDialog, params); err != nil {
		return err
	}
	g.tab.Await(ctx, dialogCloseTimeout, func() bool { return g.tab.Dialog() != g.dialog })
	return nil
}
