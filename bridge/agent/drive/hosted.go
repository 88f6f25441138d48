package drive

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// maxOfferedControls limits the controls that a model chooses from.
	maxOfferedControls = 99
	// guardAttempts is the most times that a model is asked for an answer that passes the guard.
	guardAttempts = 3
)

// operations are what a model may choose to do. needs is the action that the target must support, or "" for an
// operation with no target.
var operations = []struct{ name, help, needs string }{
	{"click", "click a control", "click"},
	{"type_text", "enter one of the values in a field", "fill"},
	{"select", "choose an option of a list", "select"},
	{"check", "tick or untick a box", "check"},
	{"scroll", "scroll down for more", ""},
	{"press_enter", "press Enter in the field that was filled last", ""},
	{"done", "the goal is reached", ""},
	{"blocked", "the goal cannot be reached from here", ""},
}

// HostedPlanner is the Planner that asks a hosted model to choose each move, and checks the choice with a decide.Guard.
// The model only chooses and never writes text. It is given the keys of the caller's values, and sees a value itself
// only if the goal or the page has it.
type HostedPlanner struct {
	backend decide.Backend
	args    catalog.DriveArgs
	// readPage returns the page's text for the model.
	readPage func(context.Context) (string, error)
	// values are the caller's values and secrets, and the texts in the goal.
	values []*value
	// history has a line for each move made so far.
	history []string
}

// NewHostedPlanner returns a HostedPlanner for a goal. readPage returns the text of the current page.
func NewHostedPlanner(
	args catalog.DriveArgs,
	backend decide.Backend,
	readPage func(context.Context) (string, error),
) *HostedPlanner {
	h := &HostedPlanner{backend: backend, args: args, readPage: readPage, values: valuesOf(args), history: []string{}}
	for _, entry := range grammar.Texts(args.Goal) {
		h.values = append(h.values, &value{Entry: entry})
	}
	return h
}

// Next implements Planner.
func (h *HostedPlanner) Next(ctx context.Context, page *PageState) (Move, error) {
	if page.Dialog != nil {
		return Move{}, newStop(catalog.NeedsAgent, "the goal does not say how to answer %s", page.Dialog)
	}
	state, err := h.state(ctx, page)
	if err != nil {
		return Move{}, err
	}
	controls := h.offered(page)
	questions, guard := stepQuestions(controls)
	answers, err := h.ask(ctx, state, questions, guard)
	if err != nil {
		return Move{}, err
	}
	chosen := answers[decide.OperationQuestion]
	move := &Move{Step: catalog.Step{Action: chosen.Choice}, Confidence: *chosen.Confidence}
	if target, has := answers[chosen.Choice+"_target"]; has {
		// The guard has made sure that the target is one of those offered.
		move.On = filter(controls, func(c *match.Control) bool { return strconv.Itoa(c.ID) == target.Choice })[0]
		move.Confidence = min(move.Confidence, *target.Confidence)
	}
	move.OnDone = func(acted *catalog.Acted) {
		line := move.String()
		if acted.Unchanged {
			line += ": nothing changed"
		}
		h.history = append(h.history, line)
	}
	err = h.complete(ctx, page, state, move)
	return *move, err
}

// state returns what the model is told about the goal, the page and the moves so far.
func (h *HostedPlanner) state(ctx context.Context, page *PageState) (map[string]any, error) {
	text, err := h.readPage(ctx)
	names := []string{}
	for _, v := range pending(h.values) {
		names = append(names, v.Field)
	}
	return map[string]any{
		"goal": h.args.Goal, "url": page.At.URL, "title": page.At.Title, "page": text,
		"history": h.history, "values": names, "trouble": page.Refusal,
	}, err
}

// offered lists the controls that the model may choose from. If there are too many, it prefers fields, submit buttons
// and the controls that have the goal's words.
func (h *HostedPlanner) offered(page *PageState) []*match.Control {
	controls := page.Where(isUsable)
	if len(controls) <= maxOfferedControls {
		return controls
	}
	wanted := match.Terms(h.args.Goal)
	scores := map[*match.Control]int{}
	for _, c := range controls {
		inName := match.Shared(wanted, match.Terms(c.DisplayName()))
		inContext := match.Shared(wanted, match.Terms(c.Context()))
		scores[c] = 2*len(inName) + len(inContext)
		if c.IsField() || c.Submits {
			scores[c] += 2
		}
	}
	slices.SortStableFunc(controls, func(a, b *match.Control) int { return scores[b] - scores[a] })
	return controls[:maxOfferedControls]
}

// stepQuestions returns the questions for one move, and the guard for their answers. One question asks for the
// operation, and one more asks for the target of each operation that needs a target.
func stepQuestions(controls []*match.Control) (map[string]catalog.Question, catalog.Guard) {
	questions := map[string]catalog.Question{}
	guard := catalog.Guard{Components: []catalog.Component{}}
	for _, c := range controls {
		component := catalog.Component{ID: catalog.Word(strconv.Itoa(c.ID)), Actions: c.Actions, Name: describe(c)}
		guard.Components = append(guard.Components, component)
	}
	var possible []catalog.Option
	for _, operation := range operations {
		var targets []catalog.Option
		for _, c := range filter(controls, func(c *match.Control) bool { return c.Can(operation.needs) }) {
			description := strings.TrimSpace(c.Line + " " + textfmt.Truncate(c.Near+" "+c.Context(), 100))
			targets = append(targets, catalog.Option{Key: strconv.Itoa(c.ID), Description: description})
		}
		if len(targets) > 0 {
			question := decide.JSON("If the next operation is " + operation.name + ", on which control?")
			questions[operation.name+"_target"] = decide.Choice(question, targets)
		}
		if operation.needs == "" || len(targets) > 0 {
			possible = append(possible, catalog.Option{Key: operation.name, Description: operation.help})
			guard.Operations = append(guard.Operations, operation.name)
		}
	}
	question := decide.JSON("What is the next operation towards the goal?")
	questions[decide.OperationQuestion] = decide.Choice(question, possible)
	return questions, guard
}

// ask puts questions to the model, and returns a Stop if the guard rejects all of its answers.
func (h *HostedPlanner) ask(
	ctx context.Context, state any, questions map[string]catalog.Question, guard catalog.Guard,
) (decide.Answers, error) {
	guard.Threshold = h.args.Threshold
	asking := decide.Request{State: decide.JSON(state), Questions: questions}
	answers, _, report, err := decide.Guard{Guard: guard, Attempts: guardAttempts}.Ask(ctx, h.backend, asking)
	if err == nil && !report.Accepted {
		end := newStop(catalog.NeedsAgent, "none of the model's answers has passed the guard")
		end.Reasons = report.Reasons
		return nil, end
	}
	return answers, err
}

// complete turns the operation that the model chose into a step that the browser can take, or into the drive's end.
func (h *HostedPlanner) complete(ctx context.Context, page *PageState, state any, move *Move) error {
	switch move.Action {
	case "done":
		return errFinished
	case "blocked":
		return newStop(catalog.DriveBlocked, "the model finds no way to reach the goal from this page")
	case "click":
		return checkRecord(h.args.Goal, move.On, page)
	case "press_enter":
		move.Step = catalog.Step{Action: "press", Text: new("Enter")}
	case "check":
		if move.On.Is("checked") && move.On.Role != "radio" {
			move.Action = "uncheck"
		}
		return checkRecord(h.args.Goal, move.On, page)
	case "type_text", "select":
		if v := h.valueFor(move.On, page); v != nil {
			move.Step = v.step(move.On, page.MonthFirst)
			move.onDone(func() { v.enteredIn = append(v.enteredIn, move.On) })
			return nil
		}
		return h.chooseOption(ctx, state, move)
	}
	return nil
}

// valueFor returns the value to enter in a field, or nil. It is the value whose key matches the field. Failing that, a
// text field gets the only value that has not been entered yet, if that value matches no other field.
func (h *HostedPlanner) valueFor(field *match.Control, page *PageState) *value {
	left := pending(h.values)
	alone := match.Page{Controls: []*match.Control{field}}
	// Prefer a value whose key matches this field best on the whole page to one whose key merely matches the field.
	for _, scope := range []match.Page{page.Page, alone} {
		for _, v := range slices.Concat(left, h.values) {
			if containsMark(v.fieldsFor(scope), field) {
				return v
			}
		}
	}
	if len(left) != 1 || !field.Can("fill") || len(left[0].fieldsFor(page.Page)) > 0 {
		return nil
	}
	// With only the model's choice to go by, a secret may go only in a field that hides it.
	if left[0].secret != "" && field.Type != "password" {
		return nil
	}
	return left[0]
}

// chooseOption asks the model which option of a dropdown to select.
func (h *HostedPlanner) chooseOption(ctx context.Context, state any, move *Move) error {
	labels := move.On.Options
	if len(labels) == 0 {
		return needsInput(move.On)
	}
	var options []catalog.Option
	for _, label := range labels[:min(len(labels), catalog.MaxOptions)] {
		// An empty choice is not a valid answer, so a blank option gets a space as its key.
		options = append(options, catalog.Option{Key: cmp.Or(label, " "), Description: label})
	}
	question := decide.Choice(decide.JSON("Which option of "+describe(move.On)+"?"), options)
	answers, err := h.ask(ctx, state, map[string]catalog.Question{"option": question}, catalog.Guard{})
	move.Step = catalog.Step{Action: "select", Text: new(answers["option"].Choice)}
	return err
}
