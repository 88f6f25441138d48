// Package drive works a tab towards a goal: it looks, has a pilot choose one step, takes it, and looks again.
//
// A pilot only says when it has nothing left to do. Whether the drive is then done is decided by evidence: the
// caller's conditions, or else what the ledger finds in the structure of the page.
package drive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	usualSteps = 10
	// mostMishaps limits the steps that fail without touching the page and are planned again.
	mostMishaps = 3
)

// Browser is the session that is driven.
type Browser interface {
	Look(context.Context) (*Scene, error)
	// Do takes a step within the person's limits, and goes to a tab that it has opened.
	Do(ctx context.Context, step catalog.Step, dryRun bool) (*catalog.Acted, error)
	// Holds checks a condition once.
	Holds(context.Context, catalog.Condition) (bool, error)
	// Await waits until any one of some conditions holds. It is no error if the time runs out.
	Await(ctx context.Context, conditions []catalog.Condition, timeoutMs *int) (*catalog.Awaited, error)
}

// Move is a pilot's choice. With no action, it is to wait for the page to change.
type Move struct {
	catalog.Step
	On         *match.Control
	Confidence float64
	// Again is set if the move is meant to repeat an earlier one.
	Again bool
	// Probe is set if the move only looks for something, and so needs no evidence.
	Probe bool
	// Literal is set if the goal asks for this very gesture, as "click Settings" does and "sign in" does not.
	Literal bool
	// Decisive is set if the rest of the goal depends on the move, as it does on "add the teapot to the cart".
	Decisive bool
	// Then, if set, is called once the move has been made.
	Then func(*catalog.Acted)
}

func (m Move) operation() string {
	if m.Action == "fill" {
		return "type_text"
	}
	return m.Action
}

func (m Move) String() string {
	if m.On == nil {
		return strings.TrimSpace(m.Action + " " + m.Direction + *cmp.Or(m.Text, new("")))
	}
	return m.operation() + " " + brief(m.On)
}

// Pilot chooses the next move. In place of one it may return an Ending, or errFinished.
type Pilot interface {
	Next(context.Context, *Scene) (Move, error)
}

var errFinished = errors.New("there is nothing left to do")

// Ending is how a drive ends, also when it is done.
type Ending struct {
	State, Message string
	Field          *match.Control
	Reasons        []string
}

func (e *Ending) Error() string { return e.Message }

func ending(state, format string, args ...any) *Ending {
	return &Ending{State: state, Message: fmt.Sprintf(format, args...)}
}

func wanting(field *match.Control) *Ending {
	return &Ending{State: catalog.NeedsInput, Message: "there is no value for " + brief(field), Field: field}
}

// Run is one drive.
type Run struct {
	catalog.DriveArgs
	Browser Browser
	Pilot   Pilot
	// Chosen is told of each move before it is taken, and how long the choice took.
	Chosen func(summary string, took time.Duration)

	result catalog.Driven
	ledger ledger
	// proofs are those of the AwaitConditions that can show that the goal is reached.
	proofs []catalog.Condition
	// taken has each move together with the scene that it was made in.
	taken   map[string]bool
	mishaps int
}

var hints = map[string]string{
	catalog.DriveBlocked: "view the page, and go on by marks",
	catalog.NeedsAgent:   "view the page, and go on by marks",
	catalog.DriveFailed:  "view the page before you try again",
	catalog.NeedsInput:   "give it in values (--value NAME=TEXT), and drive again",
	catalog.OutOfSteps:   "raise max_steps, or drive on with what is left of the goal",
	catalog.Unconfirmed: "the steps may have worked, so view the page before you repeat them; " +
		"await_conditions (--await-text TEXT) tell a drive what success looks like",
}

// Do drives until it ends. Any ending but done, or a dry run's, is also an error.
func (r *Run) Do(ctx context.Context) (*catalog.Driven, error) {
	began := time.Now()
	r.taken = map[string]bool{}
	r.result = catalog.Driven{Goal: r.Goal, DryRun: r.DryRun, Steps: []catalog.DriveStep{}}
	result := &r.result
	err := r.loop(ctx)
	result.DurationMs = int(time.Since(began).Milliseconds())

	end, isEnding := errors.AsType[*Ending](err)
	if !isEnding {
		cause := problem.From(err)
		result.State = stateOf(cause)
		result.Message = cause.Message
		return result, err
	}
	r.Chosen(end.State+": "+end.Message, 0)
	result.State = end.State
	result.Message = end.Message
	result.Reasons = end.Reasons
	if end.Field != nil {
		result.Field = &catalog.WantedField{ID: end.Field.ID, Name: end.Field.Called(), Tag: end.Field.Tag}
	}
	if end.State == catalog.DriveDone || r.DryRun && len(result.Steps) > 0 {
		return result, nil
	}
	message := strings.Join(append([]string{end.Message}, end.Reasons...), "\n")
	return result, problem.New(problem.NotDone, "%s", message).Try("%s", hints[end.State])
}

func stateOf(cause *problem.Error) string {
	switch {
	case cause.Code.ExitStatus() == problem.HumanRequired.ExitStatus():
		return catalog.HumanRequired
	case cause.Code == problem.Forbidden:
		return catalog.DriveBlocked
	}
	return catalog.DriveFailed
}

// loop always returns an error, which is an Ending unless something has gone wrong.
func (r *Run) loop(ctx context.Context) error {
	scene, err := r.look(ctx)
	if err == nil {
		err = r.sortConditions(ctx, scene)
	}
	for err == nil {
		scene, err = r.advance(ctx, scene)
	}
	return err
}

// advance does what the pilot says next, and returns the scene after it.
func (r *Run) advance(ctx context.Context, scene *Scene) (*Scene, error) {
	if r.ledger.attempt != nil {
		scene.Refusal = r.ledger.judgeAttempt(scene).refusal
	}
	began := time.Now()
	move, err := r.Pilot.Next(ctx, scene)
	switch {
	case errors.Is(err, errFinished):
		return nil, r.conclude(ctx, scene)
	case err != nil:
		return nil, r.withRemarks(err, scene)
	case move.Action == "":
		return r.awaitChange(ctx, scene)
	case r.needsCheckpoint(move, scene):
		return r.checkpoint(ctx, scene)
	}
	r.Chosen(fmt.Sprintf("%s (%.2f)", move, move.Confidence), time.Since(began))
	if err := r.admit(scene, move); err != nil {
		return nil, err
	}
	return r.take(ctx, scene, move)
}

// withRemarks adds to a pilot's ending what the page has said about the latest attempt, which may be its cause.
func (r *Run) withRemarks(err error, scene *Scene) error {
	end, isEnding := errors.AsType[*Ending](err)
	if isEnding && r.ledger.attempt != nil && scene.Dialog == nil {
		if v := r.ledger.judgeAttempt(scene); !v.confirmed() {
			end.Message += v.remarks()
		}
	}
	return err
}

func (r *Run) look(ctx context.Context) (*Scene, error) {
	scene, err := r.Browser.Look(ctx)
	if err != nil {
		return nil, err
	}
	r.result.URL = scene.At.URL
	r.result.Title = scene.At.Title
	if scene.Gate != nil {
		r.result.Gate = scene.Gate.Code()
		return nil, scene.Gate.Refusal()
	}
	return scene, nil
}

// admit returns the ending for a move that must not be made.
func (r *Run) admit(scene *Scene, move Move) error {
	key := scene.fingerprint() + move.Action + move.Direction + *cmp.Or(move.Text, new(""))
	if move.On != nil {
		key += fmt.Sprint(move.On.Identity(), move.On.Center)
	}
	threshold := *cmp.Or(r.Threshold, new(catalog.UsualThreshold))
	maySend := move.Action == "press" || move.Action == "click" && !move.Probe
	undone := r.ledger.undone(scene)
	switch {
	case move.Confidence < threshold:
		return ending(
			catalog.NeedsAgent,
			"it is not sure enough to %s: %.2f is under %.2f",
			move,
			move.Confidence,
			threshold,
		)
	case r.taken[key] && !move.Again:
		return ending(catalog.DriveBlocked, "it is going in a loop: to %s has led back to the same page", move)
	case maySend && undone != nil:
		return ending(
			catalog.DriveFailed,
			"the page has undone what was set in %s, so it will not %s",
			brief(undone),
			move,
		)
	case len(r.result.Steps) >= *cmp.Or(r.MaxSteps, new(usualSteps)):
		return ending(catalog.OutOfSteps, "it is out of steps, and would next %s", move)
	}
	r.taken[key] = true
	return nil
}

// take makes a move, and returns the scene after it.
func (r *Run) take(ctx context.Context, scene *Scene, move Move) (*Scene, error) {
	if move.On != nil {
		move.MarkID = &move.On.ID
	}
	acted, err := r.Browser.Do(ctx, move.Step, r.DryRun)
	r.report(move, acted, err)
	if err != nil {
		return r.recoverFrom(ctx, err)
	}
	if r.DryRun {
		return nil, ending(catalog.NeedsAgent, "this is a dry run, and nothing was touched")
	}
	if move.Then != nil {
		move.Then(acted)
	}
	after, err := r.look(ctx)
	if err == nil {
		r.ledger.add(step{Move: move, before: scene, after: after, acted: acted})
	}
	return after, err
}

// recoverFrom looks again after a failure that has touched nothing, since the pilot may find another way.
func (r *Run) recoverFrom(ctx context.Context, failure error) (*Scene, error) {
	r.mishaps++
	isCovered := problem.Is(failure, problem.Covered)
	isHarmless := isCovered || problem.Is(failure, problem.StaleRef)
	if r.DryRun || r.mishaps >= mostMishaps || !isHarmless {
		return nil, failure
	}
	clear(r.taken)
	scene, err := r.look(ctx)
	if err == nil {
		scene.Covered = isCovered
	}
	return scene, err
}

// report adds a step to the result.
func (r *Run) report(move Move, acted *catalog.Acted, failure error) {
	reported := catalog.DriveStep{
		Step: len(r.result.Steps) + 1, Operation: move.operation(), Confidence: move.Confidence,
		Note: move.String(), OK: failure == nil,
	}
	if move.On != nil {
		reported.Target, reported.TargetName = move.On.ID, move.On.Called()
	}
	switch {
	case failure != nil:
		reported.Warning = problem.From(failure).Error()
	case r.DryRun:
		reported.Note = "would " + reported.Note
	default:
		reported.URLChanged = acted.Delta.URLChanged
		r.result.Effect = acted.Effect.Text()
		if move.Action == "fill" && move.Text != nil {
			reported.TypedChars = len([]rune(*move.Text))
		}
		if acted.Unchanged && move.Action == "click" {
			reported.Warning = "nothing changed"
		}
	}
	r.result.Steps = append(r.result.Steps, reported)
}
