// Package act works a tab: it aims, sends input, checks the result, lets the page settle, and says what changed.
package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// Actor works one tab. The caller must hold the tab's queue.
type Actor struct {
	Reader *view.Reader
	// Describe gives the titles and URLs of tabs that an action has opened.
	Describe func(context.Context, []*page.Tab) []catalog.Tab
	// Notify tells the session's next caller of something that no call asked for.
	Notify func(string)
	// Paced reports whether input is to go at a person's pace.
	Paced func() bool
	// Pointed, if set, is told where the pointer goes.
	Pointed func(at catalog.Point, pressed bool)
	// Keeper is needed only for Act.
	Keeper    Keeper
	Observers Observers

	// pointer is where paced input left the pointer.
	pointer input.Pointer
	// interrupted is the view from before the action that raised the open dialog.
	interrupted *baseline
}

// step is one action on its way.
type step struct {
	catalog.Step
	chord input.Chord
	files []string

	done catalog.Done
	from start
	// kept has its target, and a drag's end, as a recipe would name them. secret is set if it has typed a password.
	kept   []catalog.Target
	secret bool
	// aimedAt is its target, or for a key the element that has the focus.
	aimedAt   page.Ref
	permitted bool
	// isLeft is set if the next step will take the focus from its target.
	isLeft bool
	// sent is set once the input that does the action has gone out, so that the page going away is no failure.
	sent bool
	// unheard is set if no script listened to the input, so that nothing can follow from it.
	unheard bool
	// toggleBefore is the state that its target had, if that is a toggle. needless is set if that was the wanted one.
	toggleBefore string
	needless     bool
	// movesCaret is set for a key that need not change anything.
	movesCaret bool
	// verify checks the result once the page has settled.
	verify func(context.Context) error
	// needsEffect, if set, is the failure for when nothing at all follows.
	needsEffect error
}

func (s *step) text() string {
	if s.Text == nil {
		return ""
	}
	return *s.Text
}

// A step that the page has kept waiting this long has failed.
const stepLimit = 30 * time.Second

// set is fill_form's action, which becomes whichever suits the field.
const set = "set"

func (r *run) verb(action string) func(context.Context, *step) error {
	return map[string]func(context.Context, *step) error{
		"click": r.click, "dblclick": r.click, "hover": r.hover, "focus": r.focus,
		"type": r.fill, "fill": r.fill, "select": r.choose, "check": r.check, "uncheck": r.check,
		"press": r.press, "scroll": r.scroll, "upload": r.upload, "drag": r.drag, "dialog": r.answer, set: r.set,
	}[action]
}

// prepare refuses what is wrong with any step's words before the first one acts.
func prepare(given []catalog.Step) ([]*step, error) {
	steps := make([]*step, len(given))
	for i, one := range given {
		s := &step{Step: one, done: catalog.Done{Action: one.Action}}
		if i+1 < len(given) {
			s.isLeft = slices.Contains(
				[]string{"click", "fill", "select", "check", "uncheck", set},
				given[i+1].Action,
			) &&
				given[i+1].Given()
		}
		var err error
		switch one.Action {
		case "press":
			s.chord, err = input.ParseChord(keyOf(s))
		case "upload":
			s.files, err = one.Files, checkFiles(one.Files)
		}
		if err != nil {
			return nil, catalog.InStep(err, i, len(given))
		}
		steps[i] = s
	}
	return steps, nil
}

// Check refuses what Act would before it looks at the page.
func Check(steps ...catalog.Step) error {
	_, err := prepare(steps)
	return err
}

// Act does the steps in order and stops at the first failure. Their paths must be absolute.
// The result is nil if the page was not touched.
func (a *Actor) Act(ctx context.Context, args catalog.ActArgs) (*catalog.Acted, error) {
	began := time.Now()
	steps, err := prepare(args.Steps)
	if err != nil {
		return nil, err
	}
	if !args.DryRun && a.Observers.Page != nil {
		a.Observers.Page.BeforeAction(ctx)
	}
	r := a.begin()
	defer r.end()
	r.dry = args.DryRun
	r.observer = a.observeAction()
	if steps[0].Action != "dialog" {
		if err := wait.Validate(ctx, a.Reader, args.AwaitConditions); err != nil {
			return nil, r.explainBusy(steps[0], err)
		}
	}

	result := &catalog.Acted{DryRun: args.DryRun}
	for i, s := range steps {
		started := time.Now()
		s.from = r.startOf(ctx, s)
		r.changes = 0
		r.refusedForm = ""
		err = r.perform(ctx, s, i == len(steps)-1)
		if err == nil {
			err = r.confirm(ctx, s)
		}
		if err != nil {
			err = r.explainBusy(s, err)
			r.notifyFailure(ctx, s, err)
			err = catalog.InStep(err, i, len(steps))
			break
		}
		if !r.dry {
			r.observer.StepDone(r.stepReport(ctx, s))
		}
		s.done.Took = time.Since(started)
		result.Done = s.done
		result.Steps = append(result.Steps, s.done)
		result.Result = s.done.Summary
	}
	if err == nil && len(args.AwaitConditions) > 0 && !r.dry {
		result.Awaited, err = r.await(ctx, args)
	}
	if !r.acted && len(result.Steps) == 0 {
		return nil, err
	}
	if r.acted {
		result.Effect, result.Delta = r.effect(ctx, max(leastView, catalog.DefaultBudget-len(result.Text())))
	}
	if last := steps[len(steps)-1]; err == nil && result.Unchanged && last.needsEffect != nil {
		result.Steps = result.Steps[:len(steps)-1]
		r.observer.StepRetracted()
		err = last.needsEffect
		r.notifyFailure(ctx, last, err)
	}
	r.observer.ActionEnded(ActionReport{
		Succeeded:   err == nil,
		Awaited:     len(args.AwaitConditions) > 0,
		Effect:      result.Effect,
		LinesBefore: r.linesBefore(),
	})
	if err == nil {
		err = cmp.Or(r.tab.Crash(), r.activity.News().Refused)
	}
	if err == nil && r.acted {
		err = busyAfterwards(ctx, "the input was sent")
	}
	result.DurationMs = int(time.Since(began).Milliseconds())
	return result, err
}

func (r *run) perform(ctx context.Context, s *step, last bool) error {
	pagesBefore := r.activity.News().NewPages
	r.touched, r.current = false, s
	err := r.attempt(ctx, s)
	r.stopSending()
	r.acted = r.acted || r.touched
	ctx, cancel := r.tab.Responsive(ctx)
	defer cancel()
	if err != nil && (!s.sent || !r.overtaken(err)) {
		if r.touched {
			r.settle(ctx, thoroughly)
		}
		return err
	}
	if !r.touched {
		return nil
	}
	care := thoroughly
	if last {
		care = lastly
	} else if s.Action != "press" && s.verify != nil {
		care = briefly
	}
	s.unheard = s.unheard && care == briefly
	if !s.unheard {
		r.settle(ctx, care)
	}
	if busy := page.GaveUp(ctx); busy != nil {
		return busy
	}
	if news := r.activity.News(); news.Refused != nil {
		return news.Refused
	} else if news.NewPages > pagesBefore && news.LoadFailure != "" {
		return loadFailure(r.tab.URL(), news.LoadFailure)
	}
	if r.activity.News().NewPages > pagesBefore {
		r.notifyArrival(ctx)
	}
	if s.verify == nil {
		return nil
	}
	staying, cancel := r.tab.Staying(ctx)
	defer cancel()
	if err := s.verify(staying); err != nil && !r.overtaken(err) {
		return err
	}
	return nil
}

func (r *run) attempt(ctx context.Context, s *step) error {
	page.ExtendPatience(ctx, stepPatience(s.Step))
	ctx, cancel := withLimit(ctx, stepLimit)
	defer cancel()
	if s.Action != "dialog" {
		ctx, cancel = r.tab.Responsive(ctx)
		defer cancel()
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	unbegun := *s
	for searches := 1; ; searches++ {
		err := r.verb(s.Action)(ctx, s)
		if searches == mostSearches || !r.maySearchAgain(s, err) {
			return err
		}
		*s = unbegun
	}
}

// mostSearches limits how often a step looks for a target whose record keeps changing.
const mostSearches = 4

// maySearchAgain reports whether a step's target changed after it was found, and before the page got any input.
// A caller who gave a name or a selector has read no record, so whatever has that name now is the target.
func (r *run) maySearchAgain(s *step, err error) bool {
	if !problem.Is(err, problem.StaleRef) || s.sent || s.MarkID != nil || !s.Searches() || s.Action == "drag" {
		return false
	}
	// A press that its guard has stopped has not reached the page.
	return !r.touched || slices.Contains([]string{"click", "dblclick", "hover"}, s.Action)
}

// overtaken reports whether an error only says that the page has moved on: it raised a dialog, left or closed.
func (r *run) overtaken(err error) bool {
	return errors.Is(err, page.ErrLeaving) || errors.Is(err, page.ErrGone) || problem.Is(err, problem.DialogOpen) ||
		r.tab.Closed()
}

func (r *run) await(ctx context.Context, args catalog.ActArgs) (*catalog.Awaited, error) {
	ctx, cancel := r.tab.Responsive(ctx)
	defer cancel()
	wait := wait.Wait{Conditions: args.AwaitConditions, Timeout: wait.Millis(args.TimeoutMs, wait.DefaultTimeout)}
	checks, met, err := wait.Run(ctx, r.Reader)
	switch {
	case err != nil:
		cause := problem.From(err)
		return nil, problem.New(cause.Code, "the input was sent, but its conditions could not be awaited: %s", cause.Message).
			Try("%s", cause.Hint)
	case !met:
		err = problem.New(problem.Unmet, "the input was sent, but no awaited condition held within %d ms", wait.Timeout.Milliseconds()).
			Try("do not repeat the action before reading what changed")
	default:
		r.pending = nil
	}
	return &catalog.Awaited{OK: met, Checks: checks}, err
}

// FillForm sets each field in the way that suits it, and then clicks the submit button if there is one.
func (a *Actor) FillForm(ctx context.Context, args catalog.FillFormArgs) (*catalog.Acted, error) {
	var steps []catalog.Step
	var selectors []catalog.Condition
	for _, field := range args.Fields {
		steps = append(
			steps,
			catalog.Step{Action: set, Target: catalog.Target{Selector: field.Selector}, Text: &field.Value},
		)
	}
	if args.SubmitSelector != "" {
		steps = append(steps, catalog.Step{Action: "click", Target: catalog.Target{Selector: args.SubmitSelector}})
	}
	for _, s := range steps {
		selectors = append(selectors, catalog.Condition{Selector: s.Selector})
	}
	if err := wait.Validate(ctx, a.Reader, selectors); err != nil {
		return nil, err
	}
	result, err := a.Act(ctx, catalog.ActArgs{Steps: steps})
	if result != nil {
		filled := min(len(result.Steps), len(args.Fields))
		result.Result = catalog.FormFilled{
			Success:      err == nil,
			FieldsFilled: filled,
			Submitted:    len(result.Steps) > filled,
			Details:      slices.Clone(result.Steps),
		}
	}
	return result, err
}

// say records what a step did, or in a dry run would do.
func (r *run) say(s *step, did, would string, format string, args ...any) {
	if r.dry {
		did = "would " + would
	}
	s.done.Summary = did + " " + fmt.Sprintf(format, args...)
}
