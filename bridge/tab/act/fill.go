package act

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// focusTimeout is how long a step without a target waits for a field to get the focus.
const focusTimeout = time.Second

// fieldFacts is the part of an element's description that only the work with fields needs. Its fields are documented
// in script/act/control.ts.
type fieldFacts struct {
	Labelled    int    `json:"labelled"`
	Checkbox    int    `json:"checkbox"`
	HasOptions  bool   `json:"hasOptions"`
	SegmentRole string `json:"segmentRole"`
	UnderPopup  bool   `json:"underPopup"`
}

// locateControl finds the step's target. If that is the label of a control, it returns the control.
func (r *run) locateControl(ctx context.Context, s *step) (*target, error) {
	t, err := r.locate(ctx, s, s.Target)
	if err != nil || t.Labelled == 0 || t.Checked != "" {
		return t, err
	}
	s.element = page.Ref{Doc: t.Doc, ID: t.Labelled}
	return inspect(ctx, s.element)
}

// resolveFill resolves fill, which replaces a field's text, and type, which adds to it.
func (r *run) resolveFill(ctx context.Context, s *step) (gesture, error) {
	t, err := r.locateField(ctx, s)
	if err != nil {
		return nil, err
	}
	return r.gestureToFill(ctx, s, t)
}

// locateField finds the step's target or, if the step names none, the element that has the focus.
func (r *run) locateField(ctx context.Context, s *step) (*target, error) {
	if s.Given() {
		return r.locateControl(ctx, s)
	}
	// After a key or a click, a page may move the focus a moment later, and leave it nowhere until then.
	deadline := time.Now().Add(focusTimeout)
	for {
		t, err := r.inspectFocused(ctx)
		isField := err == nil && (t.Kind != "other" || t.Inner != 0 || t.SegmentRole != "")
		mayBecomeField := err == nil || problem.Is(err, problem.NoTarget) || problem.Is(err, problem.StaleRef)
		if isField || !mayBecomeField || time.Now().After(deadline) {
			return t, err
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return nil, err
		}
	}
}

func (r *run) inspectFocused(ctx context.Context) (*target, error) {
	focused, err := r.focusedElement(ctx)
	if err != nil {
		return nil, err
	}
	if focused.ID == 0 {
		return nil, problem.New(problem.NoTarget, "no field has the focus").Try("name the field, or click it first")
	}
	return inspect(ctx, focused)
}

// gestureToFill returns the gesture that suits a target's kind of field. The field is the target itself, or the input
// that the target wraps.
func (r *run) gestureToFill(ctx context.Context, s *step, t *target) (gesture, error) {
	if segments, err := r.gestureToFillSegments(ctx, s, t); segments != nil || err != nil {
		return segments, err
	}
	field := t
	if t.Inner != 0 {
		inner, err := inspect(ctx, page.Ref{Doc: t.Doc, ID: t.Inner})
		if err != nil {
			return nil, err
		}
		field = inner
	}
	isDropdown := field.Kind == "other" && field.Role == "combobox"
	namesOption := s.Action != "type" && s.text() != "" && !s.Secret
	if field.Kind == "select" || (isDropdown && namesOption) {
		return r.gestureToSelect(ctx, s, t)
	}
	if err := checkTakesText(t, field); err != nil {
		return nil, err
	}
	text, isSecret, err := r.beginEntry(ctx, s, field)
	if err != nil {
		return nil, err
	}
	switch field.Kind {
	case "picker":
		return r.gestureToPick(ctx, s, field, text)
	case "slider":
		return r.gestureToSlide(ctx, s, field, text)
	case "terminal":
		r.summarize(s, "typed into", "type into", "%s", field)
		return terminalEntry{onTarget{r, s, field}, text}, nil
	}
	entry := &textEntry{
		onTarget:  onTarget{r, s, t},
		field:     field,
		text:      text,
		isSecret:  isSecret,
		appending: s.Action == "type" && !s.ClearFirst,
	}
	if entry.appending {
		r.summarize(s, "typed into", "type into", "%s", field)
	}
	return entry, entry.checkFits()
}

// beginEntry returns the text that a step is to enter in a field, and writes it and the summary into the step's result.
func (r *run) beginEntry(ctx context.Context, s *step, field *target) (text string, isSecret bool, err error) {
	text, isSecret, err = r.textToEnter(ctx, s, field)
	if err != nil {
		return "", isSecret, err
	}
	switch {
	// A secret stays out of the result.
	case isSecret:
	case r.dryRun:
		s.result.WouldType = &text
	default:
		s.result.Typed = &text
	}
	r.summarize(s, "filled", "fill", "%s", field)
	return text, isSecret, nil
}

// checkTakesText refuses a field that cannot be given text. t is the field, or the element that wraps it.
func checkTakesText(t, field *target) error {
	switch {
	case field.Kind == "file":
		return problem.New(problem.NotEditable, "%s takes files, not text", t).Try("use upload")
	case field.Kind == "other":
		return problem.New(problem.NotEditable, "%s takes no text", t).
			Try("click it, or use select or check; a grid's cell may take dblclick, and then type")
	case field.ReadOnly:
		return problem.New(problem.NotEditable, "%s is read-only", field).
			Try("if it opens a picker, click it and choose there")
	}
	return nil
}

// gestureToPick returns the gesture for a field whose picker is the browser's own, such as a date or a colour.
func (r *run) gestureToPick(ctx context.Context, s *step, field *target, text string) (gesture, error) {
	want, err := page.Call[string](ctx, field.Doc, "pick", field.ID, text, previewOnly)
	if err != nil {
		return nil, err
	}
	return assignment{onTarget: onTarget{r, s, field}, method: "pick", value: text, want: want}, nil
}

// mismatchError returns the failure for a field that holds another value than it was given.
func mismatchError(field *target, value string) error {
	return problem.New(problem.ValueMismatch, "%s holds %s, not what it was given", field, quoted(value)).
		Try("the page limits what it takes: read what changed, and give a value that fits")
}
