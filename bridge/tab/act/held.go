package act

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	protocol "github.com/chromedp/cdproto/input"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// This file keeps the mouse button and the keys that mousedown and keydown have left down, and makes sure that they
// come up again: after a failure, on a new page, when the person takes over, and after a time without a step.

const (
	// heldTimeout is how long input stays held without a further step.
	heldTimeout = time.Minute
	// releaseTimeout is how long a page has to take an unasked release. The events are sent even if it does not answer.
	releaseTimeout = 500 * time.Millisecond
	// heldDialogTimeout is how long a release waits for a dialog to close. The browser drops input until then.
	heldDialogTimeout = time.Hour
)

// heldInput is the input that is down in a tab between steps.
type heldInput struct {
	// mu is held for the length of each step, and by anything that releases the input from outside a step.
	mu sync.Mutex
	heldState
	// stopWatching ends the wait for a new page or for heldTimeout.
	stopWatching context.CancelFunc
	// buttonLeftWithPage is set if the button was last released because the page was replaced.
	buttonLeftWithPage bool
}

type heldState struct {
	// top is the top document that got the input.
	top    *page.Doc
	button *heldButton
	keys   input.HeldKeys
	// keyPermit is that of the latest keydown.
	keyPermit pressPermit
}

// heldButton is a mouse button, or a finger, that is down.
type heldButton struct {
	mouse   *input.Mouse
	name    string
	pressed *target
	permit  pressPermit
	// nativeData is set once the browser has begun a native drag.
	nativeData *protocol.DragData
}

func (b *heldButton) String() string {
	if b.mouse.IsFinger() {
		return "the finger"
	}
	return "the " + b.name + " button"
}

// String lists the held input, or is "" if there is none.
func (h *heldState) String() string {
	names := h.keys.Names()
	if h.button != nil {
		names = append(names, h.button.String())
	}
	return strings.Join(names, " and ")
}

// pressPermit records on what the person's policy has allowed a button or a key to go down.
type pressPermit struct {
	element page.Ref
	// fingerprint is that of the page's fields at the time.
	fingerprint string
}

// permitFor captures an element and the page's fields. Without a policy to apply, it does not call the page.
func (r *run) permitFor(ctx context.Context, element page.Ref) (pressPermit, error) {
	if !r.Authorizer.Watches() {
		return pressPermit{element: element}, nil
	}
	state, err := FormState(ctx, r.tab, element)
	return pressPermit{element: element, fingerprint: state.Fingerprint}, err
}

// inheritPermit lets a release pass under the permit of its press, if it goes to the same element and the page's fields
// are unchanged. Any other release is authorized as a press of its own, because pages act on releases too.
func (r *run) inheritPermit(ctx context.Context, s *step, ofPress pressPermit) error {
	now, err := r.permitFor(ctx, s.element)
	s.authorized = err == nil && now == ofPress
	return err
}

// HeldKeys returns the names of the keys that keydown has left down.
func (a *Actor) HeldKeys() []string {
	a.held.mu.Lock()
	defer a.held.mu.Unlock()
	return a.held.keys.Names()
}

// ReleaseHeld lets go of any held button and keys, without a click or a drop, and tells the session. why completes the
// sentence "because …". The caller need not hold the tab's queue, but a step that is running finishes first.
func (a *Actor) ReleaseHeld(why string) {
	a.held.mu.Lock()
	defer a.held.mu.Unlock()
	a.releaseHeldLocked(why)
}

func (a *Actor) releaseHeldLocked(why string) {
	state := a.held.heldState
	names := state.String()
	if names == "" {
		return
	}
	a.held.heldState = heldState{}
	a.held.buttonLeftWithPage = state.button != nil && state.top.Gone()
	a.watchHeldLocked()
	tab := a.Reader.Tab
	if tab.Closed() {
		return
	}
	a.Notify(fmt.Sprintf("released %s in %s, because %s", names, tab.ID(), why))
	if tab.Dialog() == nil {
		state.release(tab)
		return
	}
	go func() {
		tab.Await(context.Background(), heldDialogTimeout, func() bool { return tab.Dialog() == nil || tab.Closed() })
		state.release(tab)
	}()
}

// release sends the events that end the held input.
func (h *heldState) release(tab *page.Tab) {
	if h.button != nil {
		cancelPress(h.button.mouse, h.button.pressed.Doc, h.button.nativeData)
	}
	if len(h.keys.Names()) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	// The errors are ignored, here and in cancelPress: a page that is gone or busy cannot be helped any further.
	if doc := h.keyPermit.element.Doc; doc != nil && !doc.Gone() {
		_, _ = page.Receive[any](ctx, doc.StartUnqueued("disarmKeyRelease"))
	}
	_ = cdp.WaitAll(ctx, h.keys.UpAll(tab.Session)...)
}

// cancelPress ends a press so that it neither clicks nor drops: the pointer returns to where the press began, the page
// is told that the gesture is cancelled, and the button comes up. It works even after the call has been cancelled.
func cancelPress(mouse *input.Mouse, doc *page.Doc, nativeData *protocol.DragData) {
	if !mouse.IsDown() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), releaseTimeout)
	defer cancel()
	switch {
	case nativeData != nil:
		_ = mouse.Drag(ctx, "dragCancel", mouse.PressedAt(), nativeData)
	case !mouse.IsFinger() && !doc.Gone():
		if mouse.At() != mouse.PressedAt() {
			_ = mouse.Move(mouse.PressedAt()).Wait(ctx, nil)
		}
		_, _ = page.Receive[any](ctx, doc.StartUnqueued("announceCancel"))
	}
	_ = mouse.Cancel().Wait(ctx, nil)
}

// watchHeldLocked starts the wait after which held input is released by itself, and ends any earlier wait.
func (a *Actor) watchHeldLocked() {
	if a.held.stopWatching != nil {
		a.held.stopWatching()
		a.held.stopWatching = nil
	}
	if a.held.String() == "" {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.held.stopWatching = cancel
	tab, top := a.Reader.Tab, a.held.top
	go func() {
		why := fmt.Sprintf("no step followed for %.0f s", heldTimeout.Seconds())
		if tab.Await(ctx, heldTimeout, func() bool { return top.Gone() || tab.Closed() }) {
			why = pageWasReplaced
		}
		a.held.mu.Lock()
		defer a.held.mu.Unlock()
		if ctx.Err() == nil {
			a.releaseHeldLocked(why)
		}
	}()
}

const pageWasReplaced = "the page was replaced"

// lockHeld reserves the held input for one step. The step must call unlock when it has ended.
func (a *Actor) lockHeld() (unlock func()) {
	releaseIfPageLeft := func() {
		if a.held.top != nil && a.held.top.Gone() {
			a.releaseHeldLocked(pageWasReplaced)
		}
	}
	a.held.mu.Lock()
	releaseIfPageLeft()
	return func() {
		defer a.held.mu.Unlock()
		releaseIfPageLeft()
		a.watchHeldLocked()
	}
}

// checkHeld refuses a step that held input would turn into something else, such as a click while a button is down.
func (r *run) checkHeld(s *step) error {
	blocker, remedy := "", ""
	switch {
	case r.held.button != nil && !s.action.allowsHeldButton:
		blocker, remedy = r.held.button.String(), "mouseup"
	case len(r.held.keys.Names()) > 0 && !s.action.allowsHeldKeys:
		blocker, remedy = r.held.keys.Names()[0], "keyup"
	default:
		return nil
	}
	return problem.New(problem.BadRequest, "%s cannot be done while %s is held", s.result.Action, blocker).
		Try("use %s before it", remedy)
}

// releaseAfterFailure releases the held input, unless the call only waits for an answer after which it can go on.
func (r *run) releaseAfterFailure(err error) {
	canGoOn := problem.Is(err, problem.HumanRequired) || problem.Is(err, problem.DialogOpen)
	if err != nil && !canGoOn && !r.dryRun {
		r.ReleaseHeld("the action failed")
	}
}

// reportHeld tells the caller what is still held at the end of a call.
func (a *Actor) reportHeld() {
	a.held.mu.Lock()
	defer a.held.mu.Unlock()
	if names := a.held.String(); names != "" {
		a.Notify("still held: " + names)
	}
}
