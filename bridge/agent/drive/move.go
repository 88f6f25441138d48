package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// Move is the step that a planner has chosen. A Move with no Action means "wait for the page to change".
type Move struct {
	catalog.Step
	// On is the control to act on, or nil for a move that needs none, such as a key press.
	On         *match.Control
	Confidence float64
	// Repeats is set if the move may repeat an earlier one on purpose, so that it does not count as a loop.
	Repeats bool
	// Probe is set if the move only explores the page, and so needs no evidence of success.
	Probe bool
	// Literal is set if the goal asks for this very gesture ("click Settings") rather than for a result ("sign in").
	Literal bool
	// Decisive is set if the rest of the goal depends on the move, as it does on "add the teapot to the cart".
	Decisive bool
	// OnDone, if set, is called after the move has been made. Planners update their state there, so that a move that
	// fails leaves the state unchanged.
	OnDone func(*catalog.Acted)
}

// operation returns the move's action under the name that results and models use.
func (m Move) operation() string {
	if m.Action == "fill" {
		return "type_text"
	}
	return m.Action
}

// String describes the move for results, messages and a model's history.
func (m Move) String() string {
	if m.On == nil {
		return strings.TrimSpace(m.Action + " " + m.Direction + m.text())
	}
	return m.operation() + " " + describe(m.On)
}

// text returns the text or key of the move, or "".
func (m Move) text() string {
	if m.Text == nil {
		return ""
	}
	return *m.Text
}

// Planner chooses a drive's moves.
type Planner interface {
	// Next returns the move to make on a page. It returns errFinished when it has nothing left to do, and a *Stop when
	// it cannot go on.
	Next(context.Context, *PageState) (Move, error)
}

var errFinished = errors.New("there is nothing left to do")

// Stop is the outcome of a drive, including success. It is an error so that any function can end the drive by
// returning one.
type Stop struct {
	// State is the drive's final state, such as catalog.DriveDone or catalog.NeedsInput.
	State   string
	Message string
	// Field is the field that needs a value, if State is catalog.NeedsInput.
	Field *match.Control
	// Reasons are further lines of explanation, such as the controls that nearly matched.
	Reasons []string
}

// Error returns the message.
func (e *Stop) Error() string { return e.Message }

func newStop(state, format string, args ...any) *Stop {
	return &Stop{State: state, Message: fmt.Sprintf(format, args...)}
}

// needsInput returns the Stop for a field that must be filled and has no value.
func needsInput(field *match.Control) *Stop {
	return &Stop{State: catalog.NeedsInput, Message: "there is no value for " + describe(field), Field: field}
}
