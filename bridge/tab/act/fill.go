package act

import (
	"context"
	"strconv"
	"strings"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// set gives a field a value in whichever way suits it.
func (r *run) set(ctx context.Context, s *step) error {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil {
		return err
	}
	switch {
	case t.Checked != "":
		on, err := strconv.ParseBool(
			strings.NewReplacer("on", "true", "yes", "true", "off", "false", "no", "false").
				Replace(strings.ToLower(s.text())),
		)
		if err != nil {
			return problem.New(problem.BadRequest, "%s takes true or false, not %.40q", t, s.text()).
				Try("for a radio button, select the one to check and give true")
		}
		s.done.Action = map[bool]string{true: "check", false: "uncheck"}[on]
		return r.setChecked(ctx, s, t, on)
	case t.Kind == "select" || t.Kind == "other" && (t.Role == "combobox" || t.Role == "listbox"):
		s.done.Action = "select"
		return r.chooseIn(ctx, s, t)
	}
	s.done.Action = "fill"
	return r.fillIn(ctx, s, t)
}

func (r *run) fill(ctx context.Context, s *step) error {
	if s.Given() {
		t, err := r.locate(ctx, s, s.Target)
		if err != nil {
			return err
		}
		return r.fillIn(ctx, s, t)
	}
	ref, err := r.focused(ctx)
	if err != nil {
		return err
	}
	if ref.ID == 0 {
		return problem.New(problem.NoTarget, "no field has the focus").Try("give the field's mark")
	}
	t, err := inspect(ctx, ref)
	if err != nil {
		return err
	}
	return r.fillIn(ctx, s, t)
}

func (r *run) fillIn(ctx context.Context, s *step, t *target) (err error) {
	field := t
	if t.Inner != 0 {
		field, err = inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Inner})
		if err != nil {
			return err
		}
	}
	switch field.Kind {
	case "select":
		return r.chooseIn(ctx, s, t)
	case "file":
		return problem.New(problem.NotEditable, "%s takes files, not text", t).Try("use upload")
	case "other":
		return problem.New(problem.NotEditable, "%s takes no text", t).
			Try("click it, or use select or check; a grid's cell may take dblclick, and then type")
	}
	if field.ReadOnly {
		return problem.New(problem.NotEditable, "%s is read-only", field).
			Try("if it opens a picker, click it and choose there")
	}
	text, secret, err := r.textFor(ctx, s, field)
	if err != nil {
		return err
	}
	if !secret && r.dry {
		s.done.WouldType = &text
	} else if !secret {
		s.done.Typed = &text
	}
	r.say(s, "filled", "fill", "%s", field)
	switch field.Kind {
	case "picker":
		return r.pick(ctx, s, field, text)
	case "slider":
		return r.slide(ctx, s, field, text)
	case "terminal":
		return r.relay(ctx, s, field, text)
	}
	e := &entry{
		run:       r,
		step:      s,
		field:     field,
		text:      text,
		secret:    secret,
		appending: s.Action == "type" && !s.ClearFirst,
	}
	if e.appending {
		r.say(s, "typed into", "type into", "%s", field)
	}
	if err := e.plan(); err != nil {
		return err
	}
	if err := r.aim(ctx, s, t, pressing); err != nil || r.dry {
		return err
	}
	return r.send(ctx, field.Doc, func(ctx context.Context) error {
		if s.Given() {
			if err := r.pace.Glide(ctx, r.gesture(0), t.point); err != nil {
				return err
			}
		}
		return e.enter(ctx)
	})
}

func quoted(value string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(value, 300)))
}

func quotedList(values []string) string {
	list := make([]string, len(values))
	for i, value := range values {
		list[i] = quoted(value)
	}
	return strings.Join(list, ", ")
}

func mismatch(t *target, value string) error {
	return problem.New(problem.ValueMismatch, "%s holds %s, not what it was given", t, quoted(value)).
		Try("the page limits what it takes: read what changed, and give a value that fits")
}

// pick sets a field whose picker is the browser's own.
func (r *run) pick(ctx context.Context, s *step, t *target, text string) error {
	want, err := page.Call[string](ctx, t.Doc, "pick", t.ID, text, true)
	if err != nil {
		return err
	}
	return r.assign(ctx, s, t, want, "pick", text)
}

// assign has the script set a native control, and checks later that the page has let the value stand.
func (r *run) assign(ctx context.Context, s *step, t *target, want, method string, value any) error {
	if err := r.aim(ctx, s, t, pressing); err != nil || r.dry {
		return err
	}
	s.verify = func(ctx context.Context) error {
		held, err := page.Call[*string](ctx, t.Doc, "assignedValue", t.ID)
		s.done.Value = held
		if err == nil && held != nil && *held != want {
			return problem.New(problem.ValueMismatch, "%s was given %s, and the page then set it to %s", t, quoted(want), quoted(*held)).
				Try("the page has refused the value, or has acted on it as a menu does: read what changed before repeating it")
		}
		return err
	}
	return r.send(ctx, t.Doc, func(ctx context.Context) error {
		s.sent = true
		return t.Doc.Do(ctx, method, t.ID, value, false)
	})
}
