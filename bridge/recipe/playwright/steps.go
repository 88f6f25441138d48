package playwright

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// This file writes the order of a test: sequences, loops, optional steps, and the steps that have no equivalent.

// call is a step that calls a tool, translated.
type call struct {
	step *recipe.Step
	// write writes the statements. It is nil for a step that answers a dialog.
	write func()
	// isPresent is the condition under which the step runs if it is optional. It is "" if the step always runs.
	isPresent string
	// action is set for a step of the act tool, and target is the locator of its element, or "".
	action *catalog.Step
	target string
	// dialogs are the steps after this one that answer the dialogs that it opens.
	dialogs []*call
}

// These are the common reasons why a step has no equivalent.
var (
	errNoEquivalent  = errors.New("only Gateway does this")
	errOutputIsReply = errors.New("its output is Gateway's own reply")
)

func (e *exporter) writeSteps(steps []*recipe.Step) {
	for len(steps) > 0 {
		steps = e.writeNext(steps, false)
	}
}

// writeNext writes the first of some steps, with the answers to its dialogs, and returns the others. If decidesForAll
// is true, they are an optional group, and so all of them are written under the first one's condition.
func (e *exporter) writeNext(steps []*recipe.Step, decidesForAll bool) (rest []*recipe.Step) {
	step, rest := steps[0], steps[1:]
	switch {
	case step.ForEach != "":
		e.writeLoop(step)
		return rest
	case step.Tool == nil && step.Optional:
		e.writeSteps(e.writeNext(step.Steps, true))
		return rest
	case step.Tool == nil:
		return e.writeNext(slices.Concat(step.Steps, rest), decidesForAll)
	}

	first, err := e.translate(step)
	if err == nil && first.write == nil {
		err = errors.New("it must come right after the step that opens the dialog")
	}
	if err != nil {
		e.writeGap(step, err)
		return rest
	}
	first.dialogs, rest = e.cutDialogs(rest)
	if first.isPresent == "" || (!step.Optional && !decidesForAll) {
		e.writeWithOutcome(first)
		return rest
	}
	e.writeBlock("if ("+first.isPresent+")", func() {
		e.writeWithOutcome(first)
		if decidesForAll && !step.Optional {
			e.writeSteps(rest)
			rest = nil
		}
	})
	return rest
}

// cutDialogs splits off the leading steps that answer dialogs.
func (e *exporter) cutDialogs(steps []*recipe.Step) (dialogs []*call, rest []*recipe.Step) {
	for i, step := range steps {
		if step.Action != "dialog" && step.Tool != catalog.HandleDialog.Entry {
			return dialogs, steps[i:]
		}
		answer, err := e.translate(step)
		if err != nil {
			return dialogs, steps[i:]
		}
		dialogs = append(dialogs, answer)
	}
	return dialogs, nil
}

func (e *exporter) writeLoop(step *recipe.Step) {
	rows := e.arranged(e.names.of(step.ForEach), step)
	if rows == e.names.of(step.ForEach) {
		rows = "rowsOf(" + rows + ")"
	}
	e.writeBlock(fmt.Sprintf("for (const %s of %s)", e.names.of(step.As), rows), func() { e.writeSteps(step.Steps) })
}

// arranged returns the expression for some rows after a step's sort and first.
func (e *exporter) arranged(rows string, step *recipe.Step) string {
	if column, isDescending := strings.CutPrefix(step.Sort, "-"); isDescending {
		rows = fmt.Sprintf(`sortedBy(%s, %s, "descending")`, rows, quote(column))
	} else if column != "" {
		rows = fmt.Sprintf("sortedBy(%s, %s)", rows, quote(column))
	} else if step.First > 0 {
		rows = "rowsOf(" + rows + ")"
	}
	if step.First > 0 {
		rows += fmt.Sprintf(".slice(0, %d)", step.First)
	}
	return rows
}

// writeOutput writes a step that reads a value, and attaches the value to the test's report.
func (e *exporter) writeOutput(step *recipe.Step, value string) {
	if step.As == "" {
		e.writeLine("%s;", value)
		return
	}
	assignments := 0
	recipe.Walk(e.recipe.Steps, func(other *recipe.Step) {
		if other.As == step.As {
			assignments++
		}
	})
	name := e.names.of(step.As)
	keyword := "const "
	// Later steps may use an output outside the block that has read it.
	if e.indent != "" || assignments > 1 {
		e.declare("let %s;", name)
		keyword = ""
	}
	e.writeLine("%s%s = %s;", keyword, name, e.arranged(value, step))
	e.writeLine("await attach(%s, %s);", quote(step.As), name)
}

// writeGap writes a statement that fails the test in place of a step.
func (e *exporter) writeGap(step *recipe.Step, reason error) {
	const format = "step %s (line %d), %s, has no equivalent in Playwright: %v"
	gap := fmt.Sprintf(format, step.Number, step.Line, step.Title(), reason)
	e.gaps = append(e.gaps, gap)
	e.writeLine("noEquivalent(%s);", quote(gap))
	if step.As != "" {
		e.declare("let %s;", e.names.of(step.As))
	}
}

// replyArguments only shape a tool's reply to an agent, so a test can leave them out.
const replyArguments = "budget format quiet auto_dismiss_consent poll_ms"

// decode returns a step's arguments, with markers for its references. It fails if the step has an argument that is not
// among the words of translated, so that none is dropped silently.
func decode[A, R any](e *exporter, tool catalog.Tool[A, R], step *recipe.Step, translated string) (args A, err error) {
	raw := step.ArgsAsWritten(e.texts.marker)
	var given map[string]json.RawMessage
	if err := json.Unmarshal(raw, &given); err != nil {
		return args, err
	}
	known := strings.Fields(translated + " " + replyArguments)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return args, fmt.Errorf("its argument %s cannot be translated", name)
		}
	}
	// A marker is larger than any timeout that a tool accepts, so it is set after the validation.
	lateTimeout := "{}"
	if timeout := string(given["timeout_ms"]); e.texts.hasMarker(timeout) {
		lateTimeout = `{"timeout_ms":` + strings.Trim(timeout, `"`) + "}"
		delete(given, "timeout_ms")
		raw, _ = json.Marshal(given) // It has just been decoded.
	}
	args, err = tool.Decode(raw)
	if err != nil || json.Unmarshal([]byte(lateTimeout), &args) != nil {
		// The recipe is valid, so a marker is the cause.
		return args, errors.New("it has a variable in an argument that must be known when the test is written")
	}
	return args, nil
}
