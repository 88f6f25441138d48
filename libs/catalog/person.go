package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// ListSecrets is the tools' one view of the secrets.
var ListSecrets = declare[NoArgs, Secrets](Entry{
	Name:   "list_secrets",
	Topic:  memory,
	Help:   "List the person's stored secrets, which act fills by secret_name.",
	Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true},
})

// These are no tools: they need the person's key, and have routes of their own.
var (
	SetSecret    = personal[SetSecretArgs, Said]("set_secret")
	DeleteSecret = personal[Named, Said]("delete_secret")
	Confirm      = personal[ConfirmArgs, Confirmations]("confirm")
	Check        = personal[NoArgs, Checkup]("check")
)

func personal[A, R any, P interface {
	*R
	Result
}](name string) Tool[A, R] {
	return Tool[A, R]{
		&Entry{
			Name:      name,
			Traits:    Traits{Personal: true},
			NewResult: func() Result { return P(new(R)) },
			args:      reflect.TypeFor[A](),
		},
	}
}

// SetSecretArgs are the arguments of set_secret.
type SetSecretArgs struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	Value   string   `json:"value"`
	TOTP    bool     `json:"totp"`
	// Replace allows a stored secret with this name to be lost.
	Replace bool `json:"replace,omitempty"`
}

// Secret describes one, without its value.
type Secret struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	TOTP    bool     `json:"totp,omitempty"`
}

// Secrets is the result of list_secrets.
type Secrets struct {
	Status
	Secrets []Secret `json:"secrets"`
}

// Text implements Result.
func (s *Secrets) Text() string {
	return listing(s.Secrets, "no secrets", func(one Secret) string {
		return one.Name + map[bool]string{true: " (TOTP)"}[one.TOTP] + " for " + strings.Join(one.Origins, ", ")
	})
}

// ConfirmArgs answer a confirmation. With no ID they ask for the list.
type ConfirmArgs struct {
	ID     string `json:"id"`
	Refuse bool   `json:"refuse" doc:"say no instead"`
}

// Confirmation is something that waits for the person.
type Confirmation struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	// Isolated tells an isolated session from a lasting one of the same name.
	Isolated bool   `json:"isolated,omitempty"`
	What     string `json:"what"`
	// Tab and URL name the page that it is about, if any.
	Tab string `json:"tab,omitempty"`
	URL string `json:"url,omitempty"`
	// Values are what the step may send.
	Values []FieldValue `json:"values,omitempty"`
}

// FieldValue is what one field holds. A password is masked.
type FieldValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Details is what it would do, followed by indented lines for its page and its values.
func (c Confirmation) Details() string {
	// No line of a script or a page may pass for another confirmation.
	parts := []string{strings.ReplaceAll(c.What, "\n", "\n  ")}
	if c.Tab != "" {
		parts = append(parts, fmt.Sprintf("  page: %s at %s", c.Tab, c.URL))
	}
	for _, field := range c.Values {
		parts = append(parts, fmt.Sprintf("  %s = %s", textfmt.Quote(field.Name), textfmt.Quote(field.Value)))
	}
	return lines(parts...)
}

// sessionLabel names a session for the person.
func sessionLabel(name string, isolated bool) string {
	if isolated {
		return name + ", isolated"
	}
	return name
}

// Confirmations is the result of confirm.
type Confirmations struct {
	Said
	Waiting []Confirmation `json:"waiting"`
}

// Text implements Result. Nothing is cut: the person must see all of what they grant.
func (c *Confirmations) Text() string {
	parts := []string{c.Message}
	for _, one := range c.Waiting {
		parts = append(
			parts,
			fmt.Sprintf("%s (%s): %s", one.ID, sessionLabel(one.Session, one.Isolated), one.Details()),
		)
	}
	return cmp.Or(lines(parts...), "nothing waits for confirmation")
}

// Finding is the outcome of one of doctor's checks. Fix is set if it has failed.
type Finding struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Checkup is what doctor has found.
type Checkup struct {
	Status
	Findings []Finding `json:"findings"`
}

// Add records a check, and reports whether it has passed.
func (c *Checkup) Add(name, detail string, failure error) bool {
	finding := Finding{Name: name, OK: failure == nil, Detail: detail}
	if failure != nil {
		finding.Detail, finding.Fix = problem.From(failure).Message, problem.From(failure).Hint
	}
	c.Findings = append(c.Findings, finding)
	return finding.OK
}

// Text implements Result.
func (c *Checkup) Text() string {
	var parts []string
	for _, finding := range c.Findings {
		if finding.OK {
			parts = append(parts, "ok    "+finding.Name+": "+finding.Detail)
		} else {
			parts = append(parts, "FAULT "+finding.Name+": "+finding.Detail, "      fix: "+finding.Fix)
		}
	}
	return lines(parts...)
}
