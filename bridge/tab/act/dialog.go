package act

import (
	"context"
	"time"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/problem"
)

const dialogCloseLimit = 2 * time.Second

// answer closes the open dialog, which goes on with the action that raised it.
func (r *run) answer(ctx context.Context, s *step) error {
	dialog := r.tab.Dialog()
	if dialog == nil {
		return problem.New(problem.NoDialog, "no dialog is open in %s", r.tab.ID()).
			Try("a dialog that the page draws itself is answered by clicking its buttons")
	}
	params := pagedomain.HandleJavaScriptDialogParams{Accept: *s.Accept, PromptText: dialog.Default}
	if s.Text != nil {
		params.PromptText = *s.Text
		if dialog.Type != "prompt" && *s.Text != "" {
			return problem.New(problem.BadRequest, "%s takes no text", dialog).Try("leave the text out")
		}
	}
	r.say(s, "dismissed", "dismiss", "%s", dialog)
	if *s.Accept {
		r.say(s, "accepted", "accept", "%s", dialog)
	}
	if r.dry {
		return nil
	}
	if r.before == nil {
		r.before = r.interrupted
	}
	r.inheritStanding(s)
	r.activity.Sending()
	r.touched = true
	r.sending = true
	s.sent = true
	_, err := cdp.Call(ctx, r.tab.Session, pagedomain.HandleJavaScriptDialog, params)
	if err == nil {
		r.tab.Await(ctx, dialogCloseLimit, func() bool { return r.tab.Dialog() != dialog })
	}
	return err
}
