package drive

import (
	"context"
	"slices"
	"strings"

	"gateway/bridge/agent/drive/grammar"
	"gateway/bridge/match"
	"gateway/libs/catalog"
)

// The confidences of the planner's moves. The matcher gives no scores, so these only tell kinds of choice apart.
const (
	// certain is for a move that needs no control, or whose control has exactly the name that the goal gives.
	certain = 1.0
	// accounted is for a control that accounts for every word of its description.
	accounted = 0.9
	// inferred is for the only control that can be meant, such as the one button that sends a form.
	inferred = 0.7
	// probing is for a move that only looks for something. It passes the usual threshold.
	probing = 0.5
)

// Planner is the pilot of the local back ends. It reads the goal by the grammar, and has the matcher find each
// clause's control.
type Planner struct {
	goal   string
	embed  match.Embedder
	values []*value
	// tasks are the clauses that are left, the current one first. It is nil until the goal has been read.
	tasks []*task

	scene *Scene
	// previous is the scene before the last move that was made on the page.
	previous *Scene
	// filled are the fields that have been set since the last press.
	filled []*match.Control
	// typed is the text that the last move has typed, or "".
	typed string
	// pressed is the control that was last pressed for a clause, or nil.
	pressed *match.Control
}

// task is a clause, and how far it has come.
type task struct {
	grammar.Clause
	// entries are the clause's texts.
	entries []*value
	// presses counts the presses that have been made for it, not counting probes.
	presses int
	// used has the identities of the controls that have been worked for it.
	used map[string]bool
	// finished is set once the task needs no further move.
	finished bool
	exploration
}

// Plan returns the planner for a goal.
func Plan(args catalog.DriveArgs, embed match.Embedder) *Planner {
	return &Planner{goal: args.Goal, embed: embed, values: valuesOf(args)}
}

// Next implements Pilot.
func (p *Planner) Next(_ context.Context, scene *Scene) (Move, error) {
	p.scene = scene
	if p.tasks == nil {
		if err := p.read(); err != nil {
			return Move{}, err
		}
	}
	move, err := p.choose()
	if err != nil {
		return Move{}, err
	}
	if scene.Dialog == nil {
		move.also(func() {
			p.previous, p.typed = scene, ""
			if move.Action == "fill" && move.Text != nil {
				p.typed = *move.Text
			}
		})
	}
	return *move, nil
}

// also adds to what is done once the move has been made.
func (m *Move) also(then func()) *Move {
	earlier := m.Then
	m.Then = func(acted *catalog.Acted) {
		if earlier != nil {
			earlier(acted)
		}
		then()
	}
	return m
}

// read parses the goal, and refuses it if there is any part that the planner would have to guess at.
func (p *Planner) read() error {
	clauses, err := grammar.Parse(p.goal, p.isVerb)
	if err != nil {
		return ending(catalog.NeedsAgent, "the local planner cannot read the goal, and has done nothing: %s", err)
	}
	p.previous = p.scene
	for _, clause := range clauses {
		t := &task{Clause: clause, used: map[string]bool{}}
		for _, entry := range clause.Entries {
			t.entries = append(t.entries, &value{Entry: entry})
		}
		p.tasks = append(p.tasks, t)
	}
	if err := p.checkUnquoted(); err != nil {
		return err
	}
	return p.checkFirstPage()
}

// isVerb reports whether a text begins with a usual verb of interfaces, or as a button on the page does. Links and
// boxes do not count, since their names are mostly nouns: "offers" begins no clause in "tick news and offers".
func (p *Planner) isVerb(text string) bool {
	beginsAlike := func(c *match.Control) bool {
		return (c.Role == "button" || c.Role == "menuitem") && sameVerb(c.Name, text)
	}
	return match.IsVerb(firstWord(text)) || slices.ContainsFunc(p.scene.Controls, beginsAlike)
}

func (p *Planner) choose() (*Move, error) {
	switch {
	case p.scene.Dialog != nil:
		return p.answerDialog()
	case p.scene.Covered:
		return p.uncover()
	case p.scene.Refusal != "" && len(p.tasks) > 1:
		return nil, ending(catalog.DriveFailed, "%s", p.scene.Refusal)
	}
	if move := p.confirmTyped(); move != nil {
		return move, nil
	}
	for len(p.tasks) > 0 {
		if t := p.tasks[0]; !t.finished {
			if move, err := p.work(t); move != nil || err != nil {
				return move, err
			}
		}
		p.tasks = p.tasks[1:]
	}
	if unplaced := p.unplaced(); unplaced != nil {
		return nil, ending(catalog.NeedsAgent, "the goal's steps are taken, but no field was found for the value %s",
			quote(unplaced.Field))
	}
	return nil, errFinished
}

// work returns a task's next move, or nil if there is nothing left to do for it.
func (p *Planner) work(t *task) (*Move, error) {
	p.joinName(t)
	switch t.Verb {
	case grammar.Enter:
		return p.enter(t)
	case grammar.Search:
		return p.search(t)
	case grammar.Select, grammar.Check, grammar.Uncheck:
		return p.pick(t)
	case grammar.Scroll:
		return p.scroll(t)
	case grammar.PressKey:
		return p.pressKey(t)
	case grammar.Achieve:
		return p.achieve(t)
	}
	return p.point(t)
}

// following returns the task after the current one, or nil.
func (p *Planner) following() *task {
	if len(p.tasks) < 2 {
		return nil
	}
	return p.tasks[1]
}

// joinName takes back a split that has cut a control's name, such as "Save and close", in two.
func (p *Planner) joinName(t *task) {
	next := p.following()
	if next == nil || t.presses > 0 {
		return
	}
	// In "tick news and order updates", what looks like a clause is the label of another box.
	isLabel := func(c choice) bool { return strings.EqualFold(c.Called(), next.Text) }
	if len(t.Choices) > 0 && next.Verb == grammar.Achieve && slices.ContainsFunc(p.choices(), isLabel) {
		t.Choices = append(t.Choices, next.Text)
		p.tasks = slices.Delete(p.tasks, 1, 2)
	}
	if t.Target == "" || len(t.Choices) > 0 {
		return
	}
	joined := t.Target + " and " + next.Text
	isCut := func(c *match.Control) bool {
		return match.HasPhrase(joined, c.Name) && !match.HasPhrase(t.Target, c.Name) &&
			!match.HasPhrase(next.Text, c.Name)
	}
	if slices.ContainsFunc(p.usable(func(c *match.Control) bool { return c.Name != "" }), isCut) {
		t.Target = joined
		p.tasks = slices.Delete(p.tasks, 1, 2)
	}
}

// usable lists the controls that can be worked now and pass a test.
func (p *Planner) usable(test func(*match.Control) bool) []*match.Control {
	return p.scene.Where(func(c *match.Control) bool { return isUsable(c) && test(c) })
}

// arrivals lists the usable controls that the last move has brought.
func (p *Planner) arrivals() []*match.Control {
	return where(p.scene.arrivals(p.previous), isUsable)
}

// answerDialog answers one of the browser's dialogs as the goal says. An end, such as "delete the draft", includes
// saying yes when the page asks whether that is meant.
func (p *Planner) answerDialog() (*Move, error) {
	dialog := p.scene.Dialog
	move := &Move{Step: catalog.Step{Action: "dialog", Accept: new(true)}, Confidence: accounted}
	at := slices.IndexFunc(p.tasks, func(t *task) bool { return !t.finished && t.presses == 0 })
	if at >= 0 && p.tasks[at].Accepts != nil && dialog.Type != "prompt" {
		t := p.tasks[at]
		move.Accept = t.Accepts
		return move.also(func() { t.finished = true }), nil
	}
	hasBegun := p.previous != p.scene
	isOwnQuestion := hasBegun && dialog.Type == "confirm" && len(p.tasks) > 0 &&
		p.tasks[0].Verb == grammar.Achieve && p.asksOnlyOf(p.tasks[0], dialog.Message)
	if isOwnQuestion || hasBegun && dialog.Type == "alert" {
		return move, nil
	}
	return nil, ending(catalog.NeedsAgent, "the goal does not say how to answer %s", dialog)
}

// asksOnlyOf reports whether a question is only whether a task is really meant: it repeats the task's verb or is bare,
// and has no other verb that commits to something, and no name or number that the goal and the pressed control lack.
func (p *Planner) asksOnlyOf(t *task, question string) bool {
	known := t.Text + " " + t.Record
	if p.pressed != nil {
		known += " " + p.pressed.Name + " " + p.pressed.Context()
	}
	asked := match.Gist(question)
	unknown := match.Without(asked, match.Gist(known))
	isNew := func(word string) bool { return match.IsGrave(word) || word == "all" || isIdentifier(word) }
	repeatsVerb := slices.ContainsFunc(asked, func(word string) bool { return sameVerb(word, t.Target) })
	isBare := match.HasPhrase(question, "are you sure") || len(asked) <= 1
	return (repeatsVerb || isBare) && !slices.ContainsFunc(unknown, isNew)
}

func isIdentifier(word string) bool { return strings.ContainsAny(word, "0123456789@") }
