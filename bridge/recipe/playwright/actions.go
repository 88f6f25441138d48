package playwright

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"gateway/bridge/recipe"
	"gateway/bridge/tab/input"
	"gateway/libs/catalog"
)

// actionArguments are the arguments of an action that are translated, besides those of its target.
const actionArguments = ` action then text options files button modifiers hold_ms offset from_offset to to_selector
	direction amount accept clear_first secret delay_ms secret_name wait_ms x y`

// translateAction translates one action of the act tool.
func (e *exporter) translateAction(step *recipe.Step) (*call, error) {
	if step.Action == "" {
		return nil, errors.New("write each of its actions as a step of its own")
	}
	args, err := decode(e, catalog.Act, step, targetArguments+actionArguments)
	if err != nil {
		return nil, err
	}
	return e.actionCall(step, args.Steps[0])
}

func (e *exporter) actionCall(step *recipe.Step, action catalog.Step) (_ *call, err error) {
	c := &call{step: step, action: &action}
	if action.Action == "dialog" {
		return c, nil
	}
	if action.Searches() {
		c.target, err = e.locator(action.Target)
		if err != nil {
			return nil, err
		}
		c.isPresent = e.isPresent(action.Target, c.target)
	}
	gesture, err := e.gesture(c)
	if err != nil {
		return nil, err
	}
	c.write = func() {
		// The target may have been given a name by now.
		for line := range strings.SplitSeq(strings.ReplaceAll(gesture, targetSlot, c.target), "\n") {
			e.writeLine("await %s;", line)
		}
	}
	return c, nil
}

// targetSlot stands for the locator in a gesture. No expression has this character, since quote escapes it.
const targetSlot = "\x00"

// gesture returns the calls that perform an action, one on each line.
func (e *exporter) gesture(c *call) (string, error) {
	action := c.action
	if action.X != nil && !action.Searches() {
		return e.gestureAtPosition(action)
	}
	if then := action.Then; then != nil && then.State != "" {
		return fmt.Sprintf("setState(%s, %s)", targetSlot, quote(then.State)), nil
	}
	switch action.Action {
	case "click", "dblclick", "hover", "focus":
		return fmt.Sprintf("%s.%s(%s)", targetSlot, action.Action, e.pointerOptions(action)), nil
	case "mousemove":
		return fmt.Sprintf("%s.hover(%s)", targetSlot, e.pointerOptions(action)), nil
	case "mousedown", "mouseup":
		return e.buttonGesture(c), nil
	case "check", "uncheck":
		return fmt.Sprintf("setState(%s, %s)", targetSlot, quote(action.Action+"ed")), nil
	case "fill", "type":
		return e.typingGesture(c), nil
	case "select":
		options := action.Options
		if action.Text != nil {
			options = []string{*action.Text}
		}
		return fmt.Sprintf("choose(%s, %s)", targetSlot, e.texts.list(options)), nil
	case "press", "keydown", "keyup":
		return e.keyGesture(c)
	case "scroll":
		return e.scrollGesture(c), nil
	case "upload":
		if c.target == "" {
			return fmt.Sprintf(`upload(page.locator("input[type=file]"), %s)`, oneOrArray(action.Files, e.path)), nil
		}
		return fmt.Sprintf("upload(%s, %s)", targetSlot, oneOrArray(action.Files, e.path)), nil
	case "drag":
		return e.dragGesture(action)
	}
	return "", errNoEquivalent
}

func (e *exporter) gestureAtPosition(action *catalog.Step) (string, error) {
	methods := map[string]string{"click": "click", "dblclick": "dblclick", "hover": "move", "mousemove": "move"}
	if methods[action.Action] == "" || len(action.Modifiers) > 0 {
		return "", errors.New("its target is a position")
	}
	args := arguments(e.texts.number(*action.X), e.texts.number(*action.Y), e.pointerOptions(action))
	return fmt.Sprintf("page.mouse.%s(%s)", methods[action.Action], args), nil
}

func (e *exporter) pointerOptions(action *catalog.Step) string {
	var options []string
	if action.Button != "" {
		options = append(options, "button: "+quote(action.Button))
	}
	if len(action.Modifiers) > 0 {
		options = append(options, "modifiers: "+array(action.Modifiers, quote))
	}
	if action.HoldMs != nil {
		options = append(options, "delay: "+e.texts.integer(*action.HoldMs))
	}
	return object(append(options, e.position("position", action.Offset)...)...)
}

// position returns an option for an offset, if there is one.
func (e *exporter) position(option string, offset catalog.JSONText) []string {
	point, _ := catalog.ParseOffset(offset) // Decoding has checked it.
	if point == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s: { x: %s, y: %s }", option, e.texts.number(point.X), e.texts.number(point.Y))}
}

func (e *exporter) buttonGesture(c *call) string {
	method := strings.TrimPrefix(c.action.Action, "mouse")
	gesture := fmt.Sprintf("page.mouse.%s(%s)", method, e.pointerOptions(&catalog.Step{Button: c.action.Button}))
	if c.target == "" {
		return gesture
	}
	return fmt.Sprintf("%s.hover(%s)\n%s", targetSlot, object(e.position("position", c.action.Offset)...), gesture)
}

func (e *exporter) typingGesture(c *call) string {
	action := c.action
	text := e.enteredText(c)
	delay := ""
	if action.DelayMs != nil {
		delay = object("delay: " + e.texts.integer(*action.DelayMs))
	}
	field := targetSlot
	if c.target == "" {
		field = `page.locator(":focus")`
	}
	replaces := action.Action == "fill" || action.ClearFirst
	switch {
	case replaces:
		return fmt.Sprintf("fill(%s)", arguments(field, text, delay))
	case c.target == "":
		return fmt.Sprintf("page.keyboard.type(%s)", arguments(text, delay))
	}
	return fmt.Sprintf("append(%s)", arguments(field, text, delay))
}

// enteredText returns the expression for what a step types. A secret comes from the environment, even if the recipe
// has its text.
func (e *exporter) enteredText(c *call) string {
	action := c.action
	switch {
	case action.SecretName != "":
		return e.secret(e.texts.withoutMarkers(action.SecretName))
	case action.Secret && e.texts.withoutMarkers(*action.Text) != " ":
		return e.secret("secret_of_step_" + c.step.Number)
	}
	return e.texts.string(*action.Text)
}

// platformModifier matches the modifier that is Meta on macOS and Control elsewhere, which a test must decide itself.
var platformModifier = regexp.MustCompile(`(?i)^(?:controlormeta|mod)\+`)

func (e *exporter) keyGesture(c *call) (string, error) {
	action := c.action
	text := "Enter"
	if action.Text != nil {
		text = *action.Text
	}
	text = strings.Join(append(action.Modifiers, text), "+")
	if !e.texts.hasMarker(text) {
		chord, err := input.ParseChord(platformModifier.ReplaceAllString(text, "Control+"))
		if err != nil {
			return "", errors.New("it names an unknown key")
		}
		isForPlatform := platformModifier.MatchString(text)
		text = chord.String()
		if isForPlatform {
			text = strings.Replace(text, "Control+", "ControlOrMeta+", 1)
		}
	}
	args := arguments(e.texts.string(text), e.pointerOptions(&catalog.Step{HoldMs: action.HoldMs}))
	gesture := fmt.Sprintf("page.keyboard.%s(%s)", strings.TrimPrefix(action.Action, "key"), args)
	switch {
	case c.target == "":
		return gesture, nil
	case action.Action == "press":
		return fmt.Sprintf("%s.press(%s)", targetSlot, args), nil
	}
	return targetSlot + ".focus()\n" + gesture, nil
}

func (e *exporter) scrollGesture(c *call) string {
	action := c.action
	if c.target != "" && action.Direction == "" && action.Amount == nil {
		return targetSlot + ".scrollIntoViewIfNeeded()"
	}
	const defaultAmount, toTheEnd = "400", "1_000_000"
	amount := defaultAmount
	if action.Amount != nil {
		amount = e.texts.number(*action.Amount)
	}
	deltas := map[string]string{
		"down": "0, " + amount, "up": "0, -" + amount, "right": amount + ", 0", "left": "-" + amount + ", 0",
		"bottom": "0, " + toTheEnd, "top": "0, -" + toTheEnd,
	}
	wheel := "page.mouse.wheel(" + deltas[cmp.Or(action.Direction, "down")] + ")"
	if c.target == "" {
		return wheel
	}
	return targetSlot + ".hover()\n" + wheel
}

func (e *exporter) dragGesture(action *catalog.Step) (string, error) {
	if len(action.Modifiers) > 0 {
		return "", errors.New("its argument modifiers cannot be translated")
	}
	destination, err := e.locator(action.Destination())
	options := append(e.position("from", action.FromOffset), e.position("to", action.Offset)...)
	if action.HoldMs != nil {
		options = append(options, "holdMs: "+e.texts.integer(*action.HoldMs))
	}
	return fmt.Sprintf("drag(%s)", arguments(targetSlot, destination, object(options...))), err
}
