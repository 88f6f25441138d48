package act

import (
	"context"
	"slices"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// run is one tool call's work on a tab.
type run struct {
	*Actor
	tab      *page.Tab
	activity *page.Activity
	dry      bool
	// pace is nil for instant input.
	pace *input.Pace

	current *step
	// observer is set only for Act.
	observer StepObserver
	before   *baseline
	// focusDoc is the document that the latest input went to.
	focusDoc *page.Doc
	// justLocated is a target since whose description nothing has been aimed at, scrolled or sent.
	justLocated *target
	// touched is set once the current step has begun to send input, and sending until it has finished.
	touched, sending bool
	// acted is set once any step has sent input.
	acted   bool
	guarded []*page.Doc
	// changes counts what the page did after the latest input.
	changes        int
	notes, pending []string
	refusedForm    string
	// scrolled is set if a step has said how far it scrolled.
	scrolled bool
	// earlierMessages is the number of the last message that came before the run's input.
	earlierMessages int
}

// baseline is the page as it was before the first input.
type baseline struct {
	*view.Snapshot
	about catalog.Page
	facts page.Facts
	// screen is set if the answer is to be what has come on screen.
	screen bool
	// latest is the last step that has sent input since.
	latest *step
}

func (a *Actor) begin() *run {
	r := &run{Actor: a, tab: a.Reader.Tab, activity: a.Reader.Tab.Follow()}
	r.earlierMessages = r.tab.Messages.Count()
	if a.Paced() {
		r.pace = input.NewPace(&a.pointer)
	}
	return r
}

func (r *run) gesture(held input.Modifiers) *input.Mouse {
	mouse := input.Gesture(r.tab.Session, held)
	mouse.Watch = r.Pointed
	return mouse
}

func (r *run) end() {
	r.unguard()
	r.activity.End()
	if r.tab.Dialog() != nil {
		if r.focusDoc != nil {
			// The person may answer it, and must then find the guard down.
			r.focusDoc.Start("ping")
		}
		// Answering the dialog goes on with this action.
		if r.before != nil {
			r.interrupted = r.before
		}
		return
	}
	r.interrupted = nil
	for _, doc := range r.tab.Docs() {
		doc.Start("endAction")
	}
}

func (r *run) takeBaseline(ctx context.Context, screen bool) error {
	if r.before != nil {
		return nil
	}
	about, facts, err := r.Reader.Page(ctx)
	if err != nil {
		return err
	}
	snapshot, err := r.Reader.Snapshot(ctx, view.Moment{Screen: screen})
	if err != nil {
		return err
	}
	r.before = &baseline{Snapshot: snapshot, about: about, facts: facts, screen: screen}
	r.earlierMessages = r.tab.Messages.Count()
	return nil
}

// send runs a function that sends input to a document. From here on the page counts as touched.
// The function's context ends if the input makes the page leave. Input takes another way into the page than calls do,
// and could overtake them, so the function must wait for some call to the document before it sends any.
func (r *run) send(ctx context.Context, doc *page.Doc, work func(context.Context) error) error {
	if err := r.permit(ctx, doc); err != nil {
		return err
	}
	page.Need(ctx, doc)
	first := r.before == nil
	if err := r.takeBaseline(ctx, false); err != nil {
		return err
	}
	r.focusDoc, r.justLocated = doc, nil
	if !r.sending {
		r.noteStanding(r.current, doc)
		for _, each := range r.docs() {
			r.tell(each, "beginAction", first)
		}
		r.activity.Sending()
	}
	r.touched, r.sending = true, true
	r.NoteWorked()
	staying, cancel := r.tab.Staying(ctx)
	defer cancel()
	return work(staying)
}

func (r *run) stopSending() {
	r.unguard()
	if r.sending {
		r.sending = false
		r.activity.Sent()
	}
}

// docs lists the documents that an action may change: those that showed before it, and those that it has loaded.
func (r *run) docs() []*page.Doc {
	return slices.DeleteFunc(r.tab.Docs(), func(doc *page.Doc) bool {
		shown := r.before != nil && slices.Contains(r.before.Docs, doc)
		return !shown && doc != r.focusDoc && doc.Parent() != nil && !r.activity.Loaded(doc)
	})
}

// report is what a guard in script/act/guard.ts saw.
type report struct {
	Landed   bool          `json:"landed"`
	Stopped  bool          `json:"stopped"`
	Drift    catalog.Point `json:"drift"`
	Dragging bool          `json:"dragging"`
	Accepted bool          `json:"accepted"`
	Dropped  bool          `json:"dropped"`
}

// guardPointer expects an event on the target, and stops it if it arrives in any other frame.
func (r *run) guardPointer(ctx context.Context, target page.Ref, event string, anyPart bool) error {
	r.guarded = r.docs()
	var own page.Reply
	for _, doc := range r.guarded {
		if doc == target.Doc {
			own = doc.Start("guardPointer", target.ID, event, anyPart)
		} else {
			doc.Start("guardPointer", 0, event, false)
		}
	}
	if !slices.Contains(r.guarded, target.Doc) {
		return page.ErrGone
	}
	_, err := page.Receive[any](ctx, own)
	return err
}

func (r *run) unguard() {
	for _, doc := range r.guarded {
		r.tell(doc, "report", true)
	}
	r.guarded = nil
}

// tell calls a method whose answer is not needed. For the document being worked, which is always called again, it goes with that call.
func (r *run) tell(doc *page.Doc, method string, args ...any) {
	if doc == r.focusDoc {
		doc.Prepend(method, args...)
	} else {
		doc.Start(method, args...)
	}
}
