package page

import (
	"context"
	"errors"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// ErrNavigating is the cause of a context from UntilNavigation that a navigation has ended.
var ErrNavigating = errors.New("the page is being left")

// interrupt is a context to cancel as soon as the page can no longer answer commands.
type interrupt struct {
	cancel context.CancelCauseFunc
	// onNavigation makes the start of a navigation cancel the context too.
	onNavigation bool
}

// DialogError returns the DIALOG_OPEN error for a call that an open dialog blocks.
func DialogError(dialog *catalog.Dialog, tabID string) error {
	return problem.New(problem.DialogOpen, "%s is open in %s", dialog, tabID).Try("%s", dialog.Hint())
}

// WhileResponsive returns a context that ends once the page cannot answer: a dialog is open, or the tab has closed or
// crashed. The context's cause is the error to give the caller.
func (t *Tab) WhileResponsive(ctx context.Context) (context.Context, context.CancelFunc) {
	return t.interruptible(ctx, false)
}

// UntilNavigation is like WhileResponsive, but the context also ends when a navigation begins, because the browser
// holds back every command from then until the new page arrives.
func (t *Tab) UntilNavigation(ctx context.Context) (context.Context, context.CancelFunc) {
	return t.interruptible(ctx, true)
}

func (t *Tab) interruptible(ctx context.Context, onNavigation bool) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	waiting := &interrupt{cancel: cancel, onNavigation: onNavigation}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interrupts[waiting] = true
	t.checkInterrupt(waiting)
	return ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.interrupts, waiting)
		cancel(nil)
	}
}

// checkInterrupt cancels the interrupt's context if the page cannot answer. The tab must be locked.
func (t *Tab) checkInterrupt(waiting *interrupt) {
	switch {
	case t.closed:
		waiting.cancel(problem.New(problem.NoTab, "%s has closed", t.id).Try("list the tabs"))
	case t.crashed:
		waiting.cancel(t.crashError())
	case t.dialog != nil:
		waiting.cancel(DialogError(t.dialog, t.id))
	case t.frozenBy.dialog != nil:
		waiting.cancel(t.frozenError())
	case waiting.onNavigation && t.mainFrame().pendingURL != "":
		waiting.cancel(ErrNavigating)
	}
}

// Sleep waits for the duration. If the context ends first, Sleep returns the context's cause.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
