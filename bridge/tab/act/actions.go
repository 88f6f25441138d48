package act

import (
	"context"
)

// setField is the action of fill_form's steps. It becomes fill, select, check or uncheck, whichever suits the field.
const setField = "set"

// actions has one row for each action that a step can name.
var actions = map[string]action{
	"click":    {resolve: (*run).resolveClick, isPress: true, maySubmit: true, takesFocus: true, onlyPoints: true},
	"dblclick": {resolve: (*run).resolveClick, isPress: true, maySubmit: true, onlyPoints: true},
	"hover":    {resolve: (*run).resolveHover, isHarmless: true, onlyPoints: true},
	"focus":    {resolve: (*run).resolveFocus, isHarmless: true},
	"press":    {resolve: (*run).resolvePress, prepare: parseKey, isPress: true, maySubmit: true},
	"type":     {resolve: (*run).resolveFill},
	"fill":     {resolve: (*run).resolveFill, takesFocus: true},
	"select":   {resolve: (*run).resolveSelect, takesFocus: true},
	"check":    {resolve: (*run).resolveCheck, takesFocus: true},
	"uncheck":  {resolve: (*run).resolveCheck, takesFocus: true},
	"scroll":   {resolve: (*run).resolveScroll, isHarmless: true},
	"drag":     {resolve: (*run).resolveDrag, isPress: true},
	"upload":   {resolve: (*run).resolveUpload, prepare: prepareUpload},
	"dialog":   {resolve: (*run).resolveDialog, isPress: true},
	setField:   {resolve: (*run).resolveSetField, takesFocus: true},
}

// action says how one kind of step is performed.
type action struct {
	// prepare, if set, validates the step's arguments before any step of the call touches the page.
	prepare func(*step) error
	// resolve finds the step's target, writes the step's summary and returns the gesture to perform.
	// It returns a nil gesture if the page is in the wanted state already.
	resolve func(*run, context.Context, *step) (gesture, error)

	// isPress is set for a click, a key, a drag and the answer to a dialog. These have no value to read back, so the
	// page's alerts are the evidence of failure.
	isPress bool
	// maySubmit is set if the action can submit a form.
	maySubmit bool
	// takesFocus is set if the previous step may count on the action to take the focus from that step's field. See
	// mayBeRewrittenOnBlur in fill_text.go.
	takesFocus bool
	// isHarmless is set if the action needs no permission from the person's policy, and may go to a CAPTCHA too.
	isHarmless bool
	// onlyPoints is set if all of the action's input is guarded pointer input. An attempt that the guard has stopped
	// has then not reached the page, and can be repeated.
	onlyPoints bool
}

// gesture is the way in which one step is performed on its resolved target. One action can have several: fill types
// into a text field, but works a slider with the arrow keys.
type gesture interface {
	// aim makes sure that the input can reach the target. It must send no input, because a dry run calls it too.
	aim(context.Context) error
	// send sends the input, through run.sendTo. If the result can be read back, send also sets step.verify.
	send(context.Context) error
}

// onTarget is embedded by the gestures that work one element.
type onTarget struct {
	*run
	step   *step
	target *target
}

// aim is the default for these gestures: the element must be ready to be pressed.
func (g onTarget) aim(ctx context.Context) error {
	return g.aimAt(ctx, g.step, g.target, toPress)
}
