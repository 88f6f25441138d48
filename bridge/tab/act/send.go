package act

import (
	"context"
	"errors"
	"slices"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// This file is the send phase. It sends input under a "guard": a listener in the page script that stops any event which
// would reach another element than the target.

// errMissed says that a guard has stopped pointer input that would have reached the wrong element.
var errMissed = errors.New("the input missed")

// sendTo asks for permission, takes the baseline, and calls a function that sends input to a document. From then on the
// page counts as touched. The function's context ends if the page begins to navigate.
//
// Input reaches a page by another path than script calls do, and could overtake the calls that prepare for it. So the
// function must wait for some call to the document before it sends any input.
func (r *run) sendTo(ctx context.Context, doc *page.Doc, sendInput func(context.Context) error) error {
	if err := r.authorize(ctx, doc); err != nil {
		return err
	}
	page.DependOn(ctx, doc)
	isFirstInput := r.before == nil
	if err := r.takeBaseline(ctx, false); err != nil {
		return err
	}
	if r.current != nil && !r.touched {
		r.current.start.isFirstInput = !r.acted && !r.sharesBaseline
	}
	r.inputDoc = doc
	r.justLocated = nil
	if !r.sending {
		r.askForAlerts(r.current, doc)
		for _, each := range r.docs() {
			r.post(each, "beginAction", isFirstInput)
		}
		r.activity.BeginInput()
		if s := r.current; s != nil && s.isLast && (s.Action == "fill" || s.Action == "type") {
			r.activity.HoldWindowUntilSampled()
		}
	}
	r.noteSending()
	r.NotifyTouched()
	ctx, cancel := r.tab.UntilNavigation(ctx)
	defer cancel()
	return sendInput(ctx)
}

// noteSending records that input is going out.
func (r *run) noteSending() {
	r.sending = true
	r.touched = true
	r.acted = true
}

// stopSending ends the input that sendTo has begun.
func (r *run) stopSending() {
	r.lowerGuards()
	if r.sending {
		r.sending = false
		r.activity.EndInput()
	}
}

// post calls a method of the page script without waiting for its answer. The document that gets the input is always
// called again, so a call to that document is held back and sent along with the next call.
func (r *run) post(doc *page.Doc, method string, args ...any) {
	if doc == r.inputDoc {
		doc.Prepend(method, args...)
	} else {
		doc.Start(method, args...)
	}
}

// newMouse begins a use of the pointer, with some modifier keys held.
func (r *run) newMouse(held input.Modifiers) *input.Mouse {
	mouse := input.NewMouseWhile(r.tab.Session, held, r.held.keys.Modifiers())
	mouse.OnEvent = r.OnPointer
	return mouse
}

// pointerInput sends the events of one pointer gesture. It returns errMissed if the guard has stopped them.
type pointerInput func(context.Context, *input.Mouse) error

// sendUntilLanded sends pointer input to a target that has been aimed at. While the page keeps changing under the
// pointer, it aims and sends again, for up to readyTimeout.
func (r *run) sendUntilLanded(ctx context.Context, s *step, t *target, why purpose, sendInput pointerInput) error {
	if t.keysOnly {
		return noPlaceError(t)
	}
	deadline := time.Now().Add(readyTimeout)
	for {
		err := r.sendTo(ctx, t.Doc, func(ctx context.Context) error {
			mouse := r.newMouse(input.ModifiersNamed(s.Modifiers))
			defer mouse.End()
			if why == toPress && r.usesFinger(s) {
				mouse.UseFinger()
			}
			if err := r.pace.Glide(ctx, mouse, t.point); err != nil {
				return err
			}
			return sendInput(ctx, mouse)
		})
		r.lowerGuards()
		if !errors.Is(err, errMissed) {
			return err
		}
		if time.Now().After(deadline) || t.pointGiven {
			const format = "something else comes between the pointer and %s, so nothing was pressed"
			return problem.New(problem.Covered, format, t).
				Try("view the page to see what appears there; if nothing does, the browser may be asking for HTTP " +
					"credentials: reload, or give them with the route tool")
		}
		if err := r.pace.Retreat(ctx, r.newMouse(0)); err != nil {
			return err
		}
		if err := t.Doc.Do(ctx, "nextFrame"); err != nil {
			return err
		}
		if err := r.aimAt(ctx, s, t, why); err != nil {
			return err
		}
	}
}

// guardReport is what a document's guard has seen. The page can change between aiming and the input's arrival, so a
// guard checks each event as it arrives, and stops a stray event before the page's own scripts see it. The fields are
// documented in script/act/guard.ts.
type guardReport struct {
	Landed       bool          `json:"landed"`
	Stopped      bool          `json:"stopped"`
	Strayed      bool          `json:"strayed"`
	ClickMissing bool          `json:"clickMissing"`
	Drift        catalog.Point `json:"drift"`
	Dragging     bool          `json:"dragging"`
	Accepted     bool          `json:"accepted"`
	Dropped      bool          `json:"dropped"`
}

// askGuard returns what a document's guard has seen so far, and leaves the guard up.
func askGuard(ctx context.Context, doc *page.Doc) (guardReport, error) {
	return page.Call[guardReport](ctx, doc, "report", false)
}

// guardScope says what a pointer guard takes for its target.
type guardScope string

const (
	// controlOnly is the target, but not another control inside it.
	controlOnly guardScope = "control"
	// withParts includes the controls inside the target.
	withParts guardScope = "parts"
	// atPoint is withParts for a target that the caller has given as a position. Its element must keep its name. The text
	// around it may change, because the caller has not chosen by that text.
	atPoint guardScope = "point"
)

// guardPointer raises a guard in every document. The guards let a pointer event through only if it arrives on the
// target.
func (r *run) guardPointer(ctx context.Context, target page.Ref, event string, scope guardScope) error {
	r.guarded = r.docs()
	var targetReply page.Reply
	for _, doc := range r.guarded {
		if doc == target.Doc {
			targetReply = doc.Start("guardPointer", target.ID, event, scope)
		} else {
			// With ref 0, the guard expects the pointer nowhere in this document.
			doc.Start("guardPointer", 0, event, controlOnly)
		}
	}
	if !slices.Contains(r.guarded, target.Doc) {
		return page.ErrGone
	}
	_, err := page.Receive[any](ctx, targetReply)
	return err
}

// noteKeyGuard records that a document has a key guard to lower. The page script raises that guard by itself when it
// focuses a field.
func (r *run) noteKeyGuard(doc *page.Doc) { r.guarded = []*page.Doc{doc} }

// lowerGuards lets all input through again, without waiting for the page.
func (r *run) lowerGuards() {
	for _, doc := range r.guarded {
		// With true, the script's report method also removes the guard.
		r.post(doc, "report", true)
	}
	r.guarded = nil
}

// pressKey presses and releases a key by its standard name, such as Escape.
func (r *run) pressKey(ctx context.Context, name string) error {
	return input.Press(ctx, r.tab.Session, input.Named(name))
}
