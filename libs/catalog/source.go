package catalog

import (
	"fmt"
	"strings"
)

// SourceLocation is a place in a script or a style sheet: in the file that the developer wrote if a source map leads
// there, and else in the file that was served.
type SourceLocation struct {
	// File is a path such as src/cart.ts, or the URL of a file of another site.
	File string `json:"file"`
	// Line and Column count from 1.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Text is the line itself, or the part of a long line that is around the column.
	Text string `json:"text,omitempty"`
	// Name is the identifier that the developer wrote at this place, if the source map has it.
	Name string `json:"name,omitempty"`
	// IsMapped is set if a source map has given the place.
	IsMapped bool `json:"mapped,omitempty"`
	// InLibrary is set for a file under node_modules, or one that its source map marks as not the developer's.
	InLibrary bool `json:"library,omitempty"`
	// Note says why the served line is given, if the file may have been built from another.
	Note string `json:"note,omitempty"`
}

// String returns a text such as src/cart.ts:42:7.
func (l SourceLocation) String() string { return fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column) }

// Trace is where in the code something happened.
type Trace struct {
	// Stack has a line for each call, innermost first.
	Stack string `json:"stack,omitempty"`
	// Source is the innermost place that is not in a library.
	Source *SourceLocation `json:"source,omitempty"`
}

func (t Trace) String() string {
	if t.Source == nil {
		return t.Stack
	}
	quoted := ""
	if t.Source.Text != "" {
		quoted = fmt.Sprintf("%d | %s", t.Source.Line, t.Source.Text)
	}
	note := ""
	if t.Source.Note != "" {
		note = "(" + t.Source.Note + ")"
	}
	// The line goes under the frame that it belongs to.
	frame := "(" + t.Source.String() + ")"
	before, after, hasFrame := strings.Cut(t.Stack, frame)
	if !hasFrame {
		return lines(t.Stack, quoted, note)
	}
	return lines(before+frame, indent(lines(quoted, note)), strings.TrimPrefix(after, "\n"))
}

// indent moves each line of a text two columns to the right.
func indent(text string) string {
	if text == "" {
		return ""
	}
	return "  " + strings.ReplaceAll(text, "\n", "\n  ")
}
