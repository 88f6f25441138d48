package act

import (
	"cmp"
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

// Keeper stands for the person: it has their secrets, and knows what they want to be asked about.
type Keeper interface {
	// Secret returns what may be entered under a name in a document of an origin.
	Secret(ctx context.Context, name, origin string) (string, error)
	// Entering is told of each text that is about to go into a field.
	Entering(redact.Entry)
	// Watches reports whether Permit can refuse anything.
	Watches() bool
	Permit(policy.Deed) error
}

// permit asks, once, whether the present step may send input to a document.
func (r *run) permit(ctx context.Context, doc *page.Doc) error {
	s := r.current
	if s == nil || s.permitted || slices.Contains([]string{"hover", "scroll", "focus"}, s.Action) {
		return nil
	}
	if err := r.Reader.RefuseGate(
		ctx,
		page.Ref{Doc: cmp.Or(s.aimedAt.Doc, doc), ID: s.aimedAt.ID},
	); err != nil ||
		!r.Keeper.Watches() {
		return err
	}
	deed := policy.Deed{URLs: []string{r.tab.URL(), doc.URL()}}
	words := []string{s.done.Action}
	switch {
	case s.done.Typed != nil:
		words = append(words, textfmt.Quote(*s.done.Typed), "into")
	case s.SecretName != "":
		words = append(words, "the secret", s.SecretName, "into")
	case s.Action == "press" || s.done.Action == "select":
		words = append(words, strings.Join(append(s.Options, s.text()), " "), "in")
	}
	aimed := s.done.Target
	if aimed != nil {
		words = append(words, fmt.Sprintf("[#%d %s %s]", aimed.ID, aimed.Role, textfmt.Quote(aimed.Name)))
	}
	key := strings.ToLower(keyOf(s))
	choices := []string{}
	isEnter := strings.HasSuffix(key, "enter") || strings.HasSuffix(key, "return") || key == "\n"
	isSpace := strings.HasSuffix(key, "space") || key == " "
	if s.done.Action == "select" {
		choices = append(slices.Clone(s.Options), s.text())
	}
	got, err := page.Call[struct {
		Names []string `json:"names"`
	}](ctx, cmp.Or(s.aimedAt.Doc, doc), "pressed", map[string]any{"ref": s.aimedAt.ID, "enter": s.Action == "press" && isEnter, "choices": choices})
	if err != nil {
		return err
	}
	deed.Entered = slices.Concat([]string{s.text()}, s.Options, s.files)
	deed.Scene = func() (policy.Scene, error) {
		return FormScene(ctx, r.tab, page.Ref{Doc: cmp.Or(s.aimedAt.Doc, doc), ID: s.aimedAt.ID})
	}
	if s.Action != "press" || isEnter || isSpace {
		deed.Presses = slices.Concat(got.Names, choices)
	}
	if others := slices.DeleteFunc(
		slices.Clone(deed.Presses),
		func(name string) bool { return name == "" || aimed != nil && name == aimed.Name },
	); len(
		others,
	) > 0 {
		words = append(words, "("+quotedList(slices.Compact(others))+")")
	}
	deed.Summary = strings.TrimSuffix(strings.Join(words, " "), " in")
	err = r.Keeper.Permit(deed)
	s.permitted = err == nil
	return err
}

// textFor returns what a step is to enter in a field, and whether that must stay out of sight.
func (r *run) textFor(ctx context.Context, s *step, field *target) (text string, secret bool, err error) {
	text = unixLines(s.text())
	secret = s.Secret || field.Secret
	s.secret = secret && s.SecretName == ""
	if s.SecretName != "" {
		secret = true
		text, err = r.storedSecret(ctx, s.SecretName, field)
		if err != nil {
			return "", true, err
		}
	}
	if secret || !field.Multiline {
		names := field.SentAs
		if field.Name != "" {
			names = append(slices.Clip(names), field.Name)
		}
		// An entry outlasts its tab, and must not keep that in memory.
		weakDoc := weak.Make(field.Doc)
		isGone := func() bool {
			doc := weakDoc.Value()
			return doc == nil || doc.Gone()
		}
		r.Keeper.Entering(
			redact.Entry{Value: text, Secret: secret, Names: names, IsSplit: len(field.Boxes) > 1, Gone: isGone},
		)
	}
	return text, secret, nil
}

// storedSecret returns the secret of a name, if it may go into a field.
func (r *run) storedSecret(ctx context.Context, name string, field *target) (string, error) {
	if field.Kind != "text" || field.Multiline {
		return "", problem.New(problem.NotEditable, "a secret goes only into a one-line text field, and %s is none", field).
			Try("choose the field that asks for it")
	}
	origin, err := page.Call[string](ctx, field.Doc, "ownOrigin")
	if err != nil {
		return "", err
	}
	text, err := r.Keeper.Secret(ctx, name, origin)
	if err == nil && !r.dry {
		field.Doc.NoteStoredSecret(origin, text)
	}
	return text, err
}
