package catalog

import (
	"cmp"
	"fmt"
	"strings"

	"gateway/libs/textfmt"
)

// ListSecrets lists the secrets' names. No tool gives their values.
var ListSecrets = declare[NoArgs, Secrets](Entry{
	Name:   "list_secrets",
	Topic:  memory,
	Help:   "List the person's stored secrets, which act fills by secret_name.",
	Traits: Traits{ReadOnly: true, NoBrowser: true, HUD: true},
})

// The person's calls for secrets, confirmations and gw-browser doctor. Agents cannot make them.
var (
	SetSecret    = personal[SetSecretArgs, MessageResult]("set_secret")
	DeleteSecret = personal[NameArgs, MessageResult]("delete_secret")
	Confirm      = personal[ConfirmArgs, Confirmations]("confirm")
	Check        = personal[NoArgs, Checkup]("check")
)

// SetSecretArgs are the arguments of set_secret.
type SetSecretArgs struct {
	Name    string   `json:"name"`
	Origins []string `json:"origins"`
	Value   string   `json:"value"`
	TOTP    bool     `json:"totp"`
	// Replace allows an existing secret with this name to be overwritten.
	Replace bool `json:"replace,omitempty"`
}

// Secret describes a stored secret, without its value.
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
	return listKeepingLast(s.Secrets, "no secrets", func(secret Secret) string {
		name := secret.Name
		if secret.TOTP {
			name += " (TOTP)"
		}
		return name + " for " + strings.Join(secret.Origins, ", ")
	})
}

// ConfirmArgs answer a confirmation. Without an ID, confirm lists the waiting confirmations.
type ConfirmArgs struct {
	ID     string `json:"id"`
	Refuse bool   `json:"refuse" doc:"refuse rather than confirm"`
}

// Confirmation is a call or an action that waits for the person's approval.
type Confirmation struct {
	ID      string `json:"id"`
	Session string `json:"session"`
	// Isolated distinguishes an isolated session from an ordinary one of the same name.
	Isolated bool   `json:"isolated,omitempty"`
	What     string `json:"what"`
	// Tab and URL name the page that it is about, if any.
	Tab string `json:"tab,omitempty"`
	URL string `json:"url,omitempty"`
	// Values are the contents of the form fields that the action may submit.
	Values []FieldValue `json:"values,omitempty"`
}

// FieldValue is what one field holds. A password is masked.
type FieldValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Details describes what would be done, followed by indented lines for the page and the fields' values.
func (c Confirmation) Details() string {
	// Further lines are indented, so that text from a script or a page cannot pass for another confirmation.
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
	MessageResult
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
