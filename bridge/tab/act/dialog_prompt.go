package act

import (
	"context"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file answers the browser's own prompts, which leave the page usable. See page/prompts.go.

// saveTimeout is how long a page has to save into the file that it has been given.
const saveTimeout = 2 * time.Second

// promptAnswer is the gesture that accepts or dismisses a prompt.
type promptAnswer struct {
	*run
	step   *step
	prompt page.Prompt
}

// promptToAnswer returns the newest prompt that Gateway can dismiss, or else the newest of all.
func (r *run) promptToAnswer() (page.Prompt, bool) {
	if prompt, isOpen := r.tab.NewestPrompt(page.Prompt.CanDismiss); isOpen {
		return prompt, true
	}
	return r.tab.NewestPrompt(func(page.Prompt) bool { return true })
}

// resolvePrompt resolves a dialog step to the newest prompt.
func (r *run) resolvePrompt(s *step) (gesture, error) {
	prompt, isOpen := r.promptToAnswer()
	if !isOpen {
		return nil, problem.New(problem.NoDialog, "no dialog is open in %s", r.tab.ID()).
			Try("a dialog that the page draws itself is answered by clicking its buttons")
	}
	if s.text() != "" {
		return nil, problem.New(problem.BadRequest, "%s takes no text", prompt.Text).Try("%s", prompt.Hint())
	}
	r.summarizeAnswer(s, prompt.Text)
	return promptAnswer{r, s, prompt}, nil
}

// aim refuses an answer that cannot be given.
func (g promptAnswer) aim(context.Context) error {
	switch prompt := g.prompt; {
	case !*g.step.Accept && !prompt.CanDismiss():
		return problem.New(problem.NotSupported, "Gateway cannot dismiss %s", prompt.Text).Try("%s", prompt.Hint())
	case !*g.step.Accept:
		return nil
	case prompt.Class == page.OpenPicker && !prompt.Shown:
		return problem.New(problem.BadRequest, "%s needs a file", prompt.Text).Try("%s", prompt.Hint())
	}
	return g.tab.CheckAcceptable(g.prompt)
}

func (g promptAnswer) send(ctx context.Context) error {
	s := g.step
	if *s.Accept && g.prompt.Class == page.PermissionPrompt {
		request := "grant " + g.prompt.Origin + strings.TrimPrefix(g.prompt.Text, "a request for")
		if err := g.ConfirmGrant(request); err != nil {
			return err
		}
	}
	// Like the answer to a dialog, this is no input to the page, and so not subject to the rules for input.
	s.authorized = true
	doc := g.prompt.Doc()
	return g.sendTo(ctx, doc, func(ctx context.Context) error {
		if err := doc.Do(ctx, "ping"); err != nil {
			return err
		}
		s.sent = true
		if !*s.Accept {
			return g.tab.DismissPrompt(ctx, g.prompt)
		}
		if err := g.tab.AcceptPrompt(ctx, g.prompt); err != nil {
			return err
		}
		g.tab.AwaitPromptOutcomes(ctx)
		if g.prompt.Class == page.SavePicker {
			g.awaitSave(ctx)
		}
		return nil
	})
}

// awaitSave waits for the download of the file that the page saves, and says so if there is none yet.
func (g promptAnswer) awaitSave(ctx context.Context) {
	hasSaved := func() bool {
		return g.happened(g.step, catalog.DownloadEvent) || g.activity.Summary().Refused != nil
	}
	if !g.tab.Await(ctx, saveTimeout, hasSaved) {
		g.addNote("the page has saved nothing yet; each time that it does, the file is downloaded")
	}
}

// redirectToPrompt turns a press of Escape into the dismissal of a print dialog or of a modal prompt, as the key would
// dismiss the browser's own. A permission prompt is not modal, and does not take the key.
func (r *run) redirectToPrompt(s *step) {
	isEscape := strings.EqualFold(s.text(), "Escape") || strings.EqualFold(s.text(), "Esc")
	if s.result.Action != "press" || !isEscape || s.Given() || len(s.Modifiers) > 0 || !r.takesEscape() {
		return
	}
	s.Step = catalog.Step{Action: "dialog", Accept: new(false), Then: s.Then, WaitMs: s.WaitMs}
	s.action = action{resolve: (*run).resolveDialog, isPress: true}
	s.result.Action = s.Action
}

func (r *run) takesEscape() bool {
	if dialog := r.tab.Dialog(); dialog != nil {
		return dialog.Type == catalog.PrintDialog
	}
	prompt, isOpen := r.promptToAnswer()
	return isOpen && prompt.Class != page.PermissionPrompt && prompt.CanDismiss()
}

// newPrompts describes the prompts that no reply has named yet, including any that the page is just raising.
func (r *run) newPrompts(ctx context.Context) catalog.Prompts {
	r.tab.AwaitPromptOutcomes(ctx)
	if r.current != nil {
		r.tab.NotePromptOpener(r.current.element)
	}
	return r.tab.ReportNewPrompts()
}
