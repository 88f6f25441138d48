package act

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// previewOnly, as the last argument of an assignment's method, asks only which value the control would show.
const previewOnly = true

// assignment is the gesture for a control whose popup is the browser's own, such as a select element or a date field.
// No input can reach that popup, so the page script sets the value.
type assignment struct {
	onTarget
	// method is the page script's method, and value its argument.
	method string
	value  any
	// want is the value that the control must show afterwards.
	want string
}

func (g assignment) send(ctx context.Context) error {
	g.step.verify = g.verify
	return g.sendTo(ctx, g.target.Doc, func(ctx context.Context) error {
		g.step.sent = true
		return g.target.Doc.Do(ctx, g.method, g.target.ID, g.value, !previewOnly)
	})
}

// verify checks that the page has let the value stand. A control that has gone has no value, and passes.
func (g assignment) verify(ctx context.Context) error {
	value, err := page.Call[*string](ctx, g.target.Doc, "assignedValue", g.target.ID)
	g.step.result.Value = value
	if err != nil || value == nil || *value == g.want {
		return err
	}
	const format = "%s was given %s, and the page then set it to %s"
	const hint = "the page has refused the value, or has acted on it as a menu does: " +
		"read what changed before repeating it"
	return problem.New(problem.ValueMismatch, format, g.target, quoted(g.want), quoted(*value)).Try(hint)
}
