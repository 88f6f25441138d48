// Package catalog declares each tool once: its name, help, arguments, result and text form.
// The host's routes and validation, the MCP schemas and the commands' output all come from here.
package catalog

import (
	"reflect"
	"slices"
	"strings"

	"gateway/libs/problem"
)

// Entry is a tool without its Go types.
type Entry struct {
	Name string
	Help string
	// ReadOnly tools change nothing in the browser.
	ReadOnly bool
	// NewResult returns an empty result to decode an answer into.
	NewResult func() Result

	args reflect.Type
}

// Tool is an Entry whose arguments are an A and whose result is an R.
type Tool[A, R any] struct{ *Entry }

// Result is what a tool answers. Every result embeds Status.
type Result interface {
	// Text is the form that commands and the MCP server print, without the error.
	Text() string
	Outcome() *Status
}

// Status says whether a call succeeded.
type Status struct {
	OK bool `json:"ok"`
	// Success repeats OK for callers of Hyperbolic Gateway.
	Success bool           `json:"success"`
	Error   *problem.Error `json:"error,omitempty"`
	// Evidence is set when a failed call has the result's other fields too.
	Evidence bool `json:"evidence,omitempty"`
	// Notices tell of what happened to the session since its last call.
	Notices []string `json:"notices,omitempty"`
}

// Outcome implements Result.
func (s *Status) Outcome() *Status { return s }

// Text implements Result for a failure that has no evidence.
func (s *Status) Text() string { return "" }

// Remarks are the lines that are no data: the notices, and then the error.
func (s *Status) Remarks() []string {
	var remarks []string
	for _, notice := range s.Notices {
		remarks = append(remarks, "note: "+notice)
	}
	if s.Error != nil {
		remarks = append(remarks, s.Error.Text())
	}
	return remarks
}

// Conclude records how the call ended.
func (s *Status) Conclude(err error) {
	s.OK, s.Success = err == nil, err == nil
	if err != nil {
		s.Error = problem.From(err)
	}
}

// NoArgs is for tools that take none.
type NoArgs struct{}

type access bool

const (
	reads   access = true
	changes access = false
)

var entries []*Entry

func declare[A, R any, P interface {
	*R
	Result
}](name string, access access, help string) Tool[A, R] {
	entry := &Entry{
		Name: name, Help: help, ReadOnly: access == reads,
		NewResult: func() Result { return P(new(R)) },
		args:      reflect.TypeFor[A](),
	}
	entries = append(entries, entry)
	return Tool[A, R]{entry}
}

// All returns every tool, by name.
func All() []*Entry {
	return slices.SortedFunc(slices.Values(entries), func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Lookup finds a tool by name.
func Lookup(name string) (*Entry, error) {
	var names []string
	for _, entry := range All() {
		if entry.Name == name {
			return entry, nil
		}
		names = append(names, entry.Name)
	}
	return nil, problem.New(problem.UnknownTool, "there is no tool %q", name).Try("%s", Suggest(name, names))
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
