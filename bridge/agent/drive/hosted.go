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
	mostOffered = 99
	// guardAttempts is how often a model is asked until one of its answers passes the guard.
	guardAttempts = 3
)

// operations are what a model may choose, with the action that a target must take.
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

// Hosted is the pilot that puts each step to a model, through the guard. The model chooses, and never writes:
// it is told only the names of the values.
type Hosted struct {
	backend decide.Backend
	args    catalog.DriveArgs
	// read returns the page's text.
	read    func(context.Context) (string, error)
	values  []*value
	history []string
}

// Consult returns the pilot for a hosted model.
func Consult(args catalog.DriveArgs, backend decide.Backend, read func(context.Context) (string, error)) *Hosted {
	h := &Hosted{backend: backend, args: args, read: read, values: valuesOf(args), history: []string{}}
	for _, entry := range grammar.Texts(args.Goal) {
		h.values = append(h.values, &value{Entry: entry})
	}
	return h
}

// Next implements Pilot.
func (h *Hosted) Next(ctx context.Context, scene *Scene) (Move, error) {
	if scene.Dialog != nil {
		return Move{}, ending(catalog.NeedsAgent, "the goal does not say how to answer %s", scene.Dialog)
	}
	state, err := h.state(ctx, scene)
	if err != nil {
		return Move{}, err
	}
	controls := h.offered(scene)
	questions, guard := stepQuestions(controls)
	answers, err := h.ask(ctx, state, questions, guard)
	if err != nil {
		return Move{}, err
	}
	chosen := answers[decide.OperationQuestion]
	move := &Move{Step: catalog.Step{Action: chosen.Choice}, Confidence: *chosen.Confidence}
	if target, has := answers[chosen.Choice+"_target"]; has {
		// The guard has made sure that the target is one of those offered.
		move.On = where(controls, func(c *match.Control) bool { return strconv.Itoa(c.ID) == target.Choice })[0]
		move.Confidence = min(move.Confidence, *target.Confidence)
	}
	move.Then = func(acted *catalog.Acted) {
		line := move.String()
		if acted.Unchanged {
			line += ": nothing changed"
		}
		h.history = append(h.history, line)
	}
	err = h.complete(ctx, scene, state, move)
	return *move, err
}

// state is what the model is told.
func (h *Hosted) state(ctx context.Context, scene *Scene) (map[string]any, error) {
	text, err := h.read(ctx)
	names := []string{}
	for _, v := range pending(h.values) {
		names = append(names, v.Field)
	}
	return map[string]any{
		"goal": h.args.Goal, "url": scene.At.URL, "title": scene.At.Title, "page": text,
		"history": h.history, "values": names, "trouble": scene.Refusal,
	}, err
}

// offered lists the controls that the model may choose from. Of too many, it keeps those with the goal's words.
func (h *Hosted) offered(scene *Scene) []*match.Control {
	controls := scene.Where(isUsable)
	if len(controls) <= mostOffered {
		return controls
	}
	wanted := match.Terms(h.args.Goal)
	worth := map[*match.Control]int{}
	for _, c := range controls {
		inName := match.Shared(wanted, match.Terms(c.Called()))
		inContext := match.Shared(wanted, match.Terms(c.Context()))
		worth[c] = 2*len(inName) + len(inContext)
		if c.IsField() || c.Submits {
			worth[c] += 2
		}
	}
	slices.SortStableFunc(controls, func(a, b *match.Control) int { return worth[b] - worth[a] })
	return controls[:mostOffered]
}

// stepQuestions asks for an operation, and for the target of each operation that takes one.
func stepQuestions(controls []*match.Control) (map[string]catalog.Question, catalog.Guard) {
	questions := map[string]catalog.Question{}
	guard := catalog.Guard{Components: []catalog.Component{}}
	for _, c := range controls {
		component := catalog.Component{ID: catalog.Word(strconv.Itoa(c.ID)), Actions: c.Actions, Name: brief(c)}
		guard.Components = append(guard.Components, component)
	}
	var possible []catalog.Option
	for _, operation := range operations {
		var targets []catalog.Option
		for _, c := range where(controls, func(c *match.Control) bool { return c.Can(operation.needs) }) {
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
	questions[decide.OperationQuestion] = decide.Choice(
		decide.JSON("What is the next operation towards the goal?"),
		possible,
	)
	return questions, guard
}

func (h *Hosted) ask(
	ctx context.Context, state any, questions map[string]catalog.Question, guard catalog.Guard,
) (decide.Answers, error) {
	guard.Threshold = h.args.Threshold
	asking := decide.Asking{State: decide.JSON(state), Questions: questions}
	answers, _, report, err := decide.Guard{Guard: guard, Attempts: guardAttempts}.Ask(ctx, h.backend, asking)
	if err == nil && !report.Accepted {
		end := ending(catalog.NeedsAgent, "none of the model's answers has passed the guard")
		end.Reasons = report.Reasons
		return nil, end
	}
	return answers, err
}

// complete turns the model's operation into a step.
func (h *Hosted) complete(ctx context.Context, scene *Scene, state any, move *Move) error {
	switch move.Action {
	case "done":
		return errFinished
	case "blocked":
		return ending(catalog.DriveBlocked, "the model sees no way on")
	case "click":
		return checkRecord(h.args.Goal, move.On, scene)
	case "press_enter":
		move.Step = catalog.Step{Action: "press", Text: new("Enter")}
	case "check":
		if move.On.Is("checked") && move.On.Role != "radio" {
			move.Action = "uncheck"
		}
		return checkRecord(h.args.Goal, move.On, scene)
	case "type_text", "select":
		if v := h.valueFor(move.On, scene); v != nil {
			move.Step = v.step(move.On, scene.MonthFirst)
			move.also(func() { v.into = append(v.into, move.On) })
			return nil
		}
		return h.chooseOption(ctx, state, move)
	}
	return nil
}

// valueFor returns the value that names a field or, for a text field, the only one left if it names no other.
func (h *Hosted) valueFor(field *match.Control, scene *Scene) *value {
	left := pending(h.values)
	alone := match.Page{Controls: []*match.Control{field}}
	for _, page := range []match.Page{scene.Page, alone} {
		for _, v := range slices.Concat(left, h.values) {
			if among(v.fieldsFor(page), field) {
				return v
			}
		}
	}
	if len(left) != 1 || !field.Can("fill") || len(left[0].fieldsFor(scene.Page)) > 0 {
		return nil
	}
	// On the model's word alone, a secret goes only where it is not shown.
	if left[0].secret != "" && field.Type != "password" {
		return nil
	}
	return left[0]
}

func (h *Hosted) chooseOption(ctx context.Context, state any, move *Move) error {
	labels := move.On.Options
	if len(labels) == 0 {
		return wanting(move.On)
	}
	var options []catalog.Option
	for _, label := range labels[:min(len(labels), catalog.MostOptions)] {
		options = append(options, catalog.Option{Key: cmp.Or(label, " "), Description: label})
	}
	question := decide.Choice(decide.JSON("Which option of "+brief(move.On)+"?"), options)
	answers, err := h.ask(ctx, state, map[string]catalog.Question{"option": question}, catalog.Guard{})
	move.Step = catalog.Step{Action: "select", Text: new(answers["option"].Choice)}
	return err
}
