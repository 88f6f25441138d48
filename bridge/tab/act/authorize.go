package act

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"weak"

	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/tab/page"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Authorizer applies the person's policy to an Actor's input, and gives it the person's stored secrets.
type Authorizer interface {
	// Secret returns the stored secret of a name, if it may be entered in a document of the origin.
	Secret(ctx context.Context, name, origin string) (string, error)
	// Entering is told of each secret, and of each text for a one-line field, before it is entered, so that sensitive
	// values can be redacted later.
	Entering(redact.Entry)
	// Watches reports whether Permit can refuse anything. If not, the Actor saves the calls that describe a step.
	Watches() bool
	// Permit returns an error if the policy forbids the action, or if the person has yet to confirm it.
	Permit(policy.Action) error
}

// authorize checks that the current step may send input to a document. It refuses input to a human check such as a
// CAPTCHA, and then asks the person's policy, once a step. A harmless action (see actions.go), and input that belongs
// to no step, pass unchecked.
func (r *run) authorize(ctx context.Context, doc *page.Doc) error {
	s := r.current
	if s == nil || s.authorized || s.action.isHarmless {
		return nil
	}
	element := s.element
	if element.Doc == nil {
		element.Doc = doc
	}
	if err := r.Reader.CheckGate(ctx, element); err != nil {
		return err
	}
	if !r.Authorizer.Watches() {
		return nil
	}

	urls := []string{r.tab.URL(), doc.URL()}
	presses, err := s.pressedNames(ctx, element)
	if err != nil {
		return err
	}
	err = r.Authorizer.Permit(policy.Action{
		URLs:     urls,
		Summary:  s.confirmationSummary(presses),
		Presses:  presses,
		Entered:  slices.Concat([]string{s.text()}, s.Options, s.Files),
		ReadPage: func() (policy.PageState, error) { return FormState(ctx, r.tab, element) },
	})
	s.authorized = err == nil
	return err
}

// pressedNames returns the names of the controls and options that a step's input would activate. For Enter in a field,
// those include the form's submit button.
func (s *step) pressedNames(ctx context.Context, element page.Ref) ([]string, error) {
	key := strings.ToLower(s.key())
	isEnter := strings.HasSuffix(key, "enter") || strings.HasSuffix(key, "return") || key == "\n"
	isSpace := strings.HasSuffix(key, "space") || key == " "
	isKey := s.Action == "press"
	choices := []string{}
	if s.result.Action == "select" {
		choices = append(slices.Clone(s.Options), s.text())
	}

	type pressed struct {
		Names []string `json:"names"`
	}
	args := map[string]any{"ref": element.ID, "enter": isKey && isEnter, "choices": choices}
	controls, err := page.Call[pressed](ctx, element.Doc, "pressed", args)
	if err != nil {
		return nil, err
	}
	if isKey && !isEnter && !isSpace {
		return nil, nil
	}
	return slices.Concat(controls.Names, choices), nil
}

// confirmationSummary describes a step for the person who is asked to confirm it. It ends with the names in presses
// that are not the target's own, and never includes a secret's value.
func (s *step) confirmationSummary(presses []string) string {
	words := []string{s.result.Action}
	switch {
	case s.result.Typed != nil:
		words = append(words, textfmt.Quote(*s.result.Typed), "into")
	case s.SecretName != "":
		words = append(words, "the secret", s.SecretName, "into")
	case s.Action == "press" || s.result.Action == "select":
		values := append(slices.Clone(s.Options), s.text())
		words = append(words, strings.Join(values, " "), "in")
	}
	aimed := s.result.Target
	if aimed != nil {
		words = append(words, fmt.Sprintf("[#%d %s %s]", aimed.ID, aimed.Role, textfmt.Quote(aimed.Name)))
	}
	var others []string
	for _, name := range presses {
		isTarget := aimed != nil && name == aimed.Name
		if name != "" && !isTarget {
			others = append(others, name)
		}
	}
	if len(others) > 0 {
		words = append(words, "("+quotedList(slices.Compact(others))+")")
	}
	// A key without a target leaves its "in" dangling.
	return strings.TrimSuffix(strings.Join(words, " "), " in") + s.holdClause()
}

// textToEnter returns the text that a step is to enter in a field, and whether that text must stay out of replies.
func (r *run) textToEnter(ctx context.Context, s *step, field *target) (text string, isSecret bool, err error) {
	if s.SecretName == "" {
		text = unixLines(s.text())
		isSecret = s.Secret || field.Secret
		s.typedSecret = isSecret
	} else {
		text, err = r.storedSecret(ctx, s.SecretName, field)
		if err != nil {
			return "", true, err
		}
		isSecret = true
	}
	if isSecret || !field.Multiline {
		r.Authorizer.Entering(redactionEntry(field, text, isSecret))
	}
	return text, isSecret, nil
}

// redactionEntry describes a text that goes into a field, for the redactor.
func redactionEntry(field *target, text string, isSecret bool) redact.Entry {
	names := field.SentAs
	if field.Name != "" {
		names = append(slices.Clip(names), field.Name)
	}
	// The entry outlives its tab, and must not keep the tab in memory.
	weakDoc := weak.Make(field.Doc)
	isGone := func() bool {
		doc := weakDoc.Value()
		return doc == nil || doc.Gone()
	}
	return redact.Entry{Value: text, Secret: isSecret, Names: names, IsSplit: len(field.Boxes) > 1, Gone: isGone}
}

// storedSecret returns the stored secret of a name, if it may go into the field.
func (r *run) storedSecret(ctx context.Context, name string, field *target) (string, error) {
	if field.Kind != "text" || field.Multiline {
		const format = "a secret goes only into a one-line text field, and %s is none"
		return "", problem.New(problem.NotEditable, format, field).Try("choose the field that asks for it")
	}
	origin, err := page.Call[string](ctx, field.Doc, "ownOrigin")
	if err != nil {
		return "", err
	}
	text, err := r.Authorizer.Secret(ctx, name, origin)
	if err == nil && !r.dryRun {
		field.Doc.NoteStoredSecret(origin, text)
	}
	return text, err
}
