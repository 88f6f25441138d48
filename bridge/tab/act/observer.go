package act

import (
	"context"

	"gateway/libs/catalog"
)

// Observers follow an Actor's work from outside this package. Any of them may be nil.
// They are called synchronously, by the goroutine that holds the tab's queue.
type Observers struct {
	// Actions is the recipe recorder.
	Actions ActionObserver
	// Page is the handler of consent banners.
	Page PageObserver
	// Leave is the memory, which reads a page before it goes.
	Leave LeaveObserver
}

// ActionObserver is told of each call of Actor.Act.
type ActionObserver interface {
	// ObserveAction is called before the first step, and returns the observer of that one action.
	ObserveAction() StepObserver
}

// StepObserver is told how the steps of one action went. A dry run reports no steps.
type StepObserver interface {
	// StepDone reports a step that has succeeded.
	StepDone(StepReport)
	// StepFailed reports a step that has failed after it began to send input.
	StepFailed(StepReport, error)
	// StepSkipped reports an optional step whose target was not there. Only Step, TabID and URLBefore are set.
	StepSkipped(StepReport)
	// StepRetracted withdraws the latest StepDone, because the step has turned out to have had no effect.
	StepRetracted()
	// ActionEnded is the last call. It is left out if the action failed before it did anything.
	ActionEnded(ActionReport)
	// EnteredData returns the values that recent steps have typed or chosen. A page that merely echoes those values
	// does not satisfy a step's check for words.
	EnteredData() []string
}

// PageObserver is told when it may change a page, for example to refuse a cookie banner, and when the caller's own
// input begins, after which it must leave the page alone.
type PageObserver interface {
	// BeforeAction is called before an action looks at the page. It is not called for a dry run.
	BeforeAction(ctx context.Context)
	// PageArrived is called when a new page has settled, before the reply describes that page.
	PageArrived(ctx context.Context, during *Operation)
	// PageTouched is called when input is about to go to the current page.
	PageTouched()
}

// LeaveObserver is told when the Actor is about to navigate away from the current page.
type LeaveObserver interface {
	Leave(ctx context.Context)
}

// StepReport says what one step did and what followed. Its functions are valid only during the observer's call.
type StepReport struct {
	// Step is the step as it was given, except that its Action is the one that was performed.
	Step catalog.Step
	// Targets describes the step's target by meaning, followed by the destination of a drag.
	Targets []catalog.Target
	// Key is the key of a "press" step, and IsCaretKey is set for a key such as ArrowLeft or Home.
	Key        string
	IsCaretKey bool
	// IsPress is set for a click, a key, a drag and the answer to a dialog, which have no value to read back.
	IsPress bool
	// TypedSecret is set if Step.Text is a secret: the step says so, or the field is secret, as for a password.
	TypedSecret bool
	// Sent is set if the input that performs the action has gone out.
	Sent bool

	TabID string
	// URLBefore and URL are the tab's address before and after the step.
	URLBefore, URL string
	// Dialog is the JavaScript dialog that is open now, or nil.
	Dialog *catalog.Dialog
	// OpenedTabs has the ids of the tabs that the step has opened.
	OpenedTabs []string
	Downloaded bool
	TabClosed  bool
	// Changed is set if anything at all has followed from the step.
	Changed bool
	// FormRefused is set if the browser's form validation has stopped a submission.
	FormRefused bool
	// SiteRefused is set if the site has answered with an HTTP error.
	SiteRefused bool
	// SettledBefore and Settled say whether the page was quiet before and after the step.
	SettledBefore, Settled bool

	// LinesBefore returns the view from before the action. It is nil if no view was taken.
	LinesBefore func() []string
	// ToggledTo returns the new state of a toggle that the step has flipped, or "". It may call the page.
	ToggledTo func() string
	// Feedback returns the page's alerts and announcements since the step's input. It may call the page.
	Feedback func() Feedback
}

// Feedback is what a page has told its user in response to a step.
type Feedback struct {
	// Alerts are the new alerts and error messages, including those that have gone again.
	Alerts []Alert
	// Announced is set if a live region has spoken, and Announcement is the latest text.
	Announced    bool
	Announcement string
}

// ActionReport says how a whole action ended.
type ActionReport struct {
	// Succeeded is set if no step has failed and the awaited conditions have held.
	Succeeded bool
	// Awaited is set if the caller gave conditions to wait for.
	Awaited bool
	Effect  catalog.Effect
	// LinesBefore returns the view from before the action. It is nil if no view was taken.
	LinesBefore func() []string
	// NewLines returns the lines that the action has added to the view. It is nil if they are not known. It may call the
	// page.
	NewLines func() []string
}

// noStepObserver stands in when the Actor has no ActionObserver.
type noStepObserver struct{}

func (noStepObserver) StepDone(StepReport)          {}
func (noStepObserver) StepFailed(StepReport, error) {}
func (noStepObserver) StepSkipped(StepReport)       {}
func (noStepObserver) StepRetracted()               {}
func (noStepObserver) ActionEnded(ActionReport)     {}
func (noStepObserver) EnteredData() []string        { return nil }

func (a *Actor) observeAction() StepObserver {
	if a.Observers.Actions == nil {
		return noStepObserver{}
	}
	return a.Observers.Actions.ObserveAction()
}

// NotifyTouched tells the observers that the current page is being acted on. The Actor calls it for its own input. Code
// that changes the page by other means, such as a script, must call it too.
func (a *Actor) NotifyTouched() {
	if a.Observers.Page != nil {
		a.Observers.Page.PageTouched()
	}
}

// notifyArrival tells the observers that the run has come to a new page.
func (r *run) notifyArrival(ctx context.Context) {
	if r.Observers.Page != nil {
		r.Observers.Page.PageArrived(ctx, &Operation{run: r})
	}
}
