// Package catalog declares each tool once: its name, help, arguments, result and text form.
// The host's routes and validation, the MCP schemas and the commands' output all come from here.
package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// Entry is a tool without its Go types.
type Entry struct {
	Name  string
	Help  string
	Topic Topic
	Traits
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
	// UsedTab is the tab that a page tool has used.
	UsedTab string `json:"used_tab,omitempty"`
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

// Note adds a remark.
func (s *Status) Note(notes ...string) { s.Notices = append(s.Notices, notes...) }

// Conclude records how the call ended.
func (s *Status) Conclude(err error) {
	s.OK = err == nil
	s.Success = err == nil
	if err != nil {
		s.Error = problem.From(err)
	}
}

// NoArgs is for tools that take none.
type NoArgs struct{}

// Topic is a group of tools in the help.
type Topic string

const (
	primitives  Topic = "primitives"
	navigation  Topic = "navigation"
	interaction Topic = "interaction"
	inspection  Topic = "inspection"
	tabs        Topic = "tabs"
	network     Topic = "network"
	research    Topic = "research"
	memory      Topic = "memory"
	macros      Topic = "macros"
	system      Topic = "system"
)

// Topics lists them in the order of the help.
var Topics = []Topic{primitives, navigation, interaction, inspection, tabs, network, research, memory, macros, system}

var entries = map[string]*Entry{}

func declare[A, R any, P interface {
	*R
	Result
}](entry Entry) Tool[A, R] {
	entry.NewResult = func() Result { return P(new(R)) }
	entry.args = reflect.TypeFor[A]()
	entries[entry.Name] = &entry
	return Tool[A, R]{&entry}
}

// Local describes a tool that a client serves itself. It is no part of the catalog.
func Local[A any](name, help string) Tool[A, Status] {
	return Tool[A, Status]{&Entry{Name: name, Help: help, args: reflect.TypeFor[A]()}}
}

// CallArgs are the arguments of call_tool.
type CallArgs struct {
	Name      string `json:"name" is:"required" also:"tool toolname" doc:"the tool's"`
	Arguments Object `json:"arguments,omitempty" also:"args parameters input" doc:"the tool's"`
}

// CallTool lets a language model reach the tools that it is not shown.
var CallTool = Local[CallArgs]("call_tool", "Call any tool by its name, listed or not.")

// All returns every tool, sorted by name.
func All() []*Entry {
	return slices.SortedFunc(maps.Values(entries), func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
}

// Lookup finds a tool by its name.
func Lookup(name string) (*Entry, error) {
	if entry := entries[name]; entry != nil {
		return entry, nil
	}
	var names []string
	for _, entry := range All() {
		names = append(names, entry.Name)
	}
	return nil, problem.New(problem.UnknownTool, "there is no tool %.80q", name).
		Try("%s", spelling.Suggest(name, names))
}

// Said is a result that is only a sentence.
type Said struct {
	Status
	Message string `json:"message"`
}

// Text implements Result.
func (s *Said) Text() string { return s.Message }

// Deleted is the result of a tool that removes something stored.
type Deleted struct {
	Said
	Deleted bool `json:"deleted"`
}

// listing writes a line for each item, or else says that there is none. Past the budget, it leaves out the first items.
func listing[T any](items []T, none string, line func(T) string) string {
	parts := make([]string, len(items))
	room := DefaultBudget - 200
	for i, item := range slices.Backward(items) {
		parts[i] = textfmt.EscapeMarks(line(item))
		room -= len(parts[i]) + 1
		if room < 0 {
			parts[i] = fmt.Sprintf("… %d more before these: narrow the list", i+1)
			break
		}
	}
	return cmp.Or(lines(parts...), none)
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
