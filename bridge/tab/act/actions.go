package act

import (
	"context"
)

// setField is the action of fill_form's steps. It becomes fill, select, check or uncheck, whichever suits the field.
const setField = "set"

// actions has one row for each action that a step can name.
var actions = map[string]action{
	"click": {
		resolve: (*run).resolveClick, isPress: true, maySubmit: true, takesFocus: true, onlyPoints: true,
		allowsHeldKeys: true,
	},
	"dblclick": {resolve: (*run).resolveClick, isPress: true, maySubmit: true, onlyPoints: true, allowsHeldKeys: true},
	"hover": {
		resolve: (*run).resolveHover, isHarmless: true, onlyPoints: true, allowsHeldKeys: true, allowsHeldButton: true,
	},
	"mousedown": {resolve: (*run).resolveMouseDown, isPress: true, onlyPoints: true, allowsHeldKeys: true},
	"mousemove": {resolve: (*run).resolveHover, isHarmless: true, allowsHeldKeys: true, allowsHeldButton: true},
	"mouseup": {
		resolve: (*run).resolveMouseUp, isPress: true, maySubmit: true, allowsHeldKeys: true, allowsHeldButton: true,
	},
	"press":       keyAction((*run).resolvePress),
	"keydown":     keyAction((*run).resolveKeyDown),
	"keyup":       keyAction((*run).resolveKeyUp),
	"select_text": {resolve: (*run).resolveTextSelection, variantOf: "fill"},
	"focus":       {resolve: (*run).resolveFocus, isHarmless: true, allowsHeldKeys: true, allowsHeldButton: true},
	"type":        {resolve: (*run).resolveFill},
	"fill":        {resolve: (*run).resolveFill, takesFocus: true},
	"select":      {resolve: (*run).resolveSelect, takesFocus: true},
	"check":       {resolve: (*run).resolveCheck, takesFocus: true, allowsHeldKeys: true},
	"uncheck":     {resolve: (*run).resolveCheck, takesFocus: true, allowsHeldKeys: true},
	"scroll":      {resolve: (*run).resolveScroll, isHarmless: true, allowsHeldKeys: true, allowsHeldButton: true},
	"drag":        {resolve: (*run).resolveDrag, isPress: true, allowsHeldKeys: true},
	"upload":      {resolve: (*run).resolveUpload, prepare: prepareUpload},
	"dialog":      {resolve: (*run).resolveDialog, isPress: true, allowsHeldKeys: true, allowsHeldButton: true},
	setField:      {resolve: (*run).resolveSetField, takesFocus: true},
}

// keyAction returns the row of an action that sends a key.
func keyAction(resolve func(*run, context.Context, *step) (gesture, error)) action {
	return action{
		resolve: resolve, prepare: parseKey, variantOf: "press", isPress: true, maySubmit: true,
		allowsHeldKeys: true, allowsHeldButton: true,
	}
}

// action says how one kind of step is performed.
type action struct {
	// prepare, if set, validates the step's arguments before any step of the call touches the page.
	prepare func(*step) error
	// resolve finds the step's target, writes the step's summary and returns the gesture to perform.
	// It returns a nil gesture if the page is in the wanted state already.
	resolve func(*run, context.Context, *step) (gesture, error)

	// variantOf, if set, is the action that this one counts as when its target is searched for and when the person's
	// policy is applied. It becomes the step's Action, and the step's result keeps the name that the caller gave.
	variantOf string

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
	// allowsHeldKeys and allowsHeldButton are set if the action may run while keydown or mousedown has left those down.
	allowsHeldKeys, allowsHeldButton bool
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
