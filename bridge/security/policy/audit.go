package policy

import (
	"encoding/json"
	"io"
	"log/slog"
	"strings"
	"time"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// Audit is the log of what was refused, and of what the person has answered.
type Audit struct {
	Out io.Writer
	// Clean takes secrets out of a text.
	Clean func(string) string
}

// Caller is who has asked.
type Caller struct {
	Session string
	// Isolated is set for one that is to leave nothing on disk. Its entries say only what kind of thing was refused.
	Isolated bool
}

// Note adds an entry. kind is a tool's name, or a kind of request.
func (a *Audit) Note(who Caller, kind, what string) {
	// A call's arguments may hold a password that has not been typed yet, and so is not known as one.
	what, _, _ = strings.Cut(what, " {")
	if who.Isolated {
		who.Session, what = "(isolated)", ""
	}
	line, _ := json.Marshal(struct { // Strings always encode.
		Time    string `json:"time"`
		Session string `json:"session,omitempty"`
		Kind    string `json:"kind"`
		What    string `json:"what,omitempty"`
	}{time.Now().Format(time.RFC3339), who.Session, kind, textfmt.Truncate(a.Clean(what), 500)})
	if _, err := a.Out.Write(append(line, '\n')); err != nil {
		slog.Warn("the audit log cannot be written", "error", err)
	}
}

// Refused adds an entry if an error is a refusal.
func (a *Audit) Refused(who Caller, kind string, err error) {
	for _, code := range []problem.Code{problem.Forbidden, problem.OutsideFolders, problem.HumanRequired, problem.Unauthorized, problem.RecordingOff} {
		if problem.Is(err, code) {
			a.Note(who, kind, problem.From(err).Error())
		}
	}
}
