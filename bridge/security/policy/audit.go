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

const maxAuditTextLength = 500

// refusalCodes are the codes of the errors that LogRefusal logs.
var refusalCodes = []problem.Code{
	problem.Forbidden, problem.OutsideFolders, problem.HumanRequired, problem.Unauthorized, problem.RecordingOff,
}

// Audit writes the audit log: one line of JSON for each refusal, and for each of the person's answers.
type Audit struct {
	Out io.Writer
	// Redact removes secrets from a text before it is logged.
	Redact func(string) string
}

// Caller identifies the session on whose behalf something is checked or logged.
type Caller struct {
	Session string
	// Isolated is true for a session that must leave nothing on disk. Its audit entries have only a time and a kind.
	Isolated bool
}

type auditEntry struct {
	Time    string `json:"time"`
	Session string `json:"session,omitempty"`
	Kind    string `json:"kind"`
	What    string `json:"what,omitempty"`
}

// Log adds an entry. The kind is a tool's name, a kind of request, or the person's answer.
func (a *Audit) Log(caller Caller, kind, description string) {
	// A call's JSON arguments are cut off. They may hold a password that has not been typed yet, which Redact
	// therefore does not know.
	description, _, _ = strings.Cut(description, " {")
	if caller.Isolated {
		caller.Session = "(isolated)"
		description = ""
	}
	entry := auditEntry{
		Time:    time.Now().Format(time.RFC3339),
		Session: caller.Session,
		Kind:    kind,
		What:    textfmt.Truncate(a.Redact(description), maxAuditTextLength),
	}
	line, _ := json.Marshal(entry) // Strings always encode.
	if _, err := a.Out.Write(append(line, '\n')); err != nil {
		slog.Warn("the audit log cannot be written", "error", err)
	}
}

// LogRefusal adds an entry if err is a refusal. It ignores other errors, and nil.
func (a *Audit) LogRefusal(caller Caller, kind string, err error) {
	for _, code := range refusalCodes {
		if problem.Is(err, code) {
			a.Log(caller, kind, problem.From(err).Error())
		}
	}
}
