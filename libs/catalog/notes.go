package catalog

import (
	"cmp"
	"fmt"
	"time"

	"gateway/libs/textfmt"
)

// SiteNoteArgs are the arguments of site_notes.
type SiteNoteArgs struct {
	Domain string  `json:"domain,omitempty" also:"site host" doc:"a domain, with its subdomains"`
	Text   *string `json:"text,omitempty" also:"note notes" help:"replaces yours; empty deletes it"`
}

// SiteNote is a playbook for a domain. A domain has at most one note by the person and one by agents.
type SiteNote struct {
	Domain string `json:"domain"`
	Text   string `json:"text"`
	// By is "person" or "agent". Session names the agent's session.
	By      string `json:"by"`
	Session string `json:"session,omitempty"`
	SavedAt int64  `json:"savedAt"`
}

// PersonsNote is the prefix of a notice that shows the person's own note. Such a notice is trusted, unlike page text.
const PersonsNote = "the person's note for "

func (n SiteNote) String() string {
	date := time.UnixMilli(n.SavedAt).Format(time.DateOnly)
	if n.By == "person" {
		return fmt.Sprintf("%s%s (%s): %s", PersonsNote, n.Domain, date, textfmt.Quote(n.Text))
	}
	return fmt.Sprintf("an agent's note for %s (session %s, %s): %s", n.Domain, n.Session, date, textfmt.Quote(n.Text))
}

// NotesListed is the result of site_notes.
type NotesListed struct {
	MessageResult
	Notes []SiteNote `json:"notes"`
}

// Text implements Result.
func (n *NotesListed) Text() string {
	return cmp.Or(n.Message, listKeepingFirst(n.Notes, "no notes", SiteNote.String))
}
