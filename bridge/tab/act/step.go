package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	// stepTimeout bounds the resolve, aim and send phases of one step.
	stepTimeout = 30 * time.Second
	// maxAttempts limits how often a step starts over because the record of its target keeps changing.
	maxAttempts = 4
)

// runStep takes one step through its phases.
func (r *run) runStep(ctx context.Context, s *step) error {
	defer r.lockHeld()()
	r.redirectToPrompt(s)
	r.beginStep(ctx, s)
	err := r.attempt(ctx, s, func(ctx context.Context) error {
		if err := r.checkHeld(s); err != nil {
			return err
		}
		gesture, err := s.action.resolve(r, ctx, s)
		if err != nil || gesture == nil {
			return err
		}
		if err := r.closePopupOverTarget(ctx); err != nil {
			return err
		}
		if err := gesture.aim(ctx); err != nil || r.dryRun || s.alreadyToggled {
			return err
		}
		return gesture.send(ctx)
	})

	responsive, cancel := r.tab.WhileResponsive(ctx)
	defer cancel()
	err = r.withCandidates(responsive, s, err)
	err = r.settleStep(responsive, s, err)
	if err == nil {
		err = r.verifyValue(responsive, s)
	}
	if err == nil {
		err = r.verifyOutcome(ctx, s)
	}
	// The last step is judged after the conditions that the caller awaits. See reportAction.
	if err == nil && !s.isLast {
		err = r.verifyChange(ctx, s)
	}
	if err == nil {
		r.readAheadOfReply(s)
	}
	return r.reportStep(ctx, s, err)
}

// step is one step of an action, with everything that its phases learn.
type step struct {
	catalog.Step
	action action
	// chord is the parsed key of a press.
	chord input.Chord
	// isLast is set for the last step of the call.
	isLast bool
	// nextTakesFocus is set if the next step will take the focus from this step's target.
	nextTakesFocus bool
	// nextKey is the key that the next step presses, or "".
	nextKey string

	// start is the state of the tab before the step.
	start startState
	// result is the step's part of the reply.
	result catalog.StepOutcome

	// element is the step's target or, for a key without a target, the element that has the focus.
	element page.Ref
	// byMeaning describes the target, and then a drag's destination, as a recipe would name them.
	byMeaning []catalog.Target
	// toggleBefore is the state that the target had, if the target is a toggle.
	toggleBefore string
	// alreadyToggled is set if toggleBefore is the state that the step is to reach, so that no input is needed.
	alreadyToggled bool
	// onlyMovesCaret is set for a key that moves the caret of a field, and so need not change the page.
	onlyMovesCaret bool
	// needsMouse is set if the step must use the mouse even on a touch device.
	needsMouse bool

	// authorized is set once the person's policy has allowed the step.
	authorized bool
	// typedSecret is set if the step's own text, rather than a stored secret, is entered as a secret.
	typedSecret bool
	// sent is set once the input that performs the action has gone out. From then on, a page that goes away is the
	// action's effect rather than a failure.
	sent bool
	// hasNoListeners is set if no script listens to the input, so that nothing can follow from it.
	hasNoListeners bool

	// verify, if set, reads the result back once the page has settled.
	verify func(context.Context) error
	// errIfUnchanged, if set, is the step's failure if it turns out not to have changed the page. The gesture must call
	// noteViewBefore.
	errIfUnchanged error
	// explainsChange, if set, reports whether a change of the view has another cause than the effect that is wanted.
	explainsChange func(context.Context) bool
}

// startState is the state of the tab before a step. The step's outcome is judged against it.
type startState struct {
	url    string
	events page.Summary
	// pagesAtInput counts the run's new pages just before the step looks for its target.
	pagesAtInput int
	// unsettled is set if the page was still busy with the previous step.
	unsettled bool
	// phraseLines are the lines that already had the words that the step's Then looks for.
	phraseLines []view.PhraseLine
	// lastMessage is the number of the last message before the step's input.
	lastMessage int
	// alertReplies are the outstanding answers about the alerts before the input, and alerts those received so far.
	// alertReplies is nil only if the page has not been asked.
	alertReplies []page.Reply
	alerts       []Alert
	// isFirstInput is set if no earlier step of the call has sent input, so that the baseline shows this step's start.
	isFirstInput bool
	// view is the view just before the step's input, if hasView is set.
	view    []view.Line
	hasView bool
}

// text returns the step's text, or "" if it has none.
func (s *step) text() string {
	if s.Text == nil {
		return ""
	}
	return *s.Text
}

// hold returns how long the step keeps its button or key down.
func (s *step) hold() time.Duration { return wait.Millis(s.HoldMs, 0) }

// holdClause returns the end of a summary that says how long the step holds, or "".
func (s *step) holdClause() string {
	if s.HoldMs == nil {
		return ""
	}
	return fmt.Sprintf(" for %d ms", *s.HoldMs)
}

// Validate returns the error that Act would return for the steps before it looks at the page.
func Validate(steps ...catalog.Step) error {
	_, err := prepareSteps(steps)
	return err
}

// prepareSteps validates the arguments of every step, so that a mistake in a late step stops the call before the first
// step acts.
func prepareSteps(given []catalog.Step) ([]*step, error) {
	steps := make([]*step, len(given))
	for i, args := range given {
		s := &step{
			Step:   args,
			action: actions[args.Action],
			isLast: i == len(given)-1,
			result: catalog.StepOutcome{Action: args.Action},
		}
		s.Action = cmp.Or(s.action.variantOf, s.Action)
		if !s.isLast {
			next := given[i+1]
			if next.Action == "press" {
				s.nextKey = (&step{Step: next}).key()
			}
			s.nextTakesFocus = actions[next.Action].takesFocus && next.Given() && !next.Optional
		}
		if s.action.prepare != nil {
			if err := s.action.prepare(s); err != nil {
				return nil, catalog.InStep(err, i, len(given))
			}
		}
		steps[i] = s
	}
	return steps, nil
}

// beginStep makes a step the current one, and notes the state of the tab.
func (r *run) beginStep(ctx context.Context, s *step) {
	s.start = startState{
		url:         r.tab.URL(),
		events:      r.activity.Summary(),
		lastMessage: r.tab.Messages.Count(),
		unsettled:   len(r.pending) > 0,
	}
	expectsWordsInPage := s.Then != nil && s.Then.Says != "" && s.Then.Event != catalog.DialogEvent
	if expectsWordsInPage && r.tab.Dialog() == nil {
		ctx, cancel := r.tab.WhileResponsive(ctx)
		defer cancel()
		// If the page cannot be read, the step itself will meet the same problem.
		s.start.phraseLines, _ = r.Reader.LinesWithPhrase(ctx, s.Then.Says, nil)
	}
	s.start.pagesAtInput = r.activity.Summary().NewPages
	r.current = s
	r.touched = false
	r.changes = 0
	r.refusedForm = ""
}

// attempt runs a step's resolve, aim and send phases within the step's timeout. It starts them over, up to maxAttempts
// in all, if the target changes and mayStartOver allows that.
func (r *run) attempt(ctx context.Context, s *step, phases func(context.Context) error) error {
	defer r.stopSending()
	page.ExtendBusyTimeout(ctx, stepBusyTimeout(s.Step))
	ctx, cancel := withExtendedTimeout(ctx, stepTimeout+s.Pauses())
	defer cancel()
	if s.Action != "dialog" {
		ctx, cancel = r.tab.WhileResponsive(ctx)
		defer cancel()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	fresh := *s
	for attempts := 1; ; attempts++ {
		err := phases(ctx)
		if attempts == maxAttempts || !s.mayStartOver(err, r.touched) {
			return err
		}
		*s = fresh
	}
}

// mayStartOver reports whether a step may look for its target again after an error. That is so if the target changed
// after it was found, the page has received no input (pointer input that the guard has stopped does not count), the
// step is not a drag, and the caller gave a name or a selector. Such a caller has read no particular record, so the
// element that has the name now is the target. A caller who gave a mark meant the record that it saw.
// Typing without a target starts over too, at the field that has the focus by then.
func (s *step) mayStartOver(err error, touched bool) bool {
	if s.Action == "type" && !s.Given() {
		return problem.Is(err, problem.StaleRef) && !s.sent
	}
	wasSearchedFor := s.MarkID == nil && s.Searches()
	if !problem.Is(err, problem.StaleRef) || s.sent || !wasSearchedFor || s.Action == "drag" {
		return false
	}
	return !touched || s.action.onlyPoints
}

// pageMovedOn reports whether an error only says that the page has raised a dialog, navigated away or closed.
func (r *run) pageMovedOn(err error) bool {
	hasLeft := errors.Is(err, page.ErrNavigating) || errors.Is(err, page.ErrGone)
	return hasLeft || problem.Is(err, problem.DialogOpen) || r.tab.Closed()
}

// summarize writes a step's summary, such as "clicked [#3 button]". The verb is past, or "would" and the infinitive in
// a dry run.
func (r *run) summarize(s *step, past, infinitive, format string, args ...any) {
	verb := past
	if r.dryRun {
		verb = "would " + infinitive
	}
	s.result.Summary = verb + " " + fmt.Sprintf(format, args...)
}
