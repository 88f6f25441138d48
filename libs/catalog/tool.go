package catalog

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Entry describes a tool, for code that handles all tools alike. Tool adds the types of its arguments and result.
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

// NoArgs is the argument type of tools that take no arguments.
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

// Topics lists the topics in the order of the help.
var Topics = []Topic{primitives, navigation, interaction, inspection, tabs, network, research, memory, macros, system}

// entries holds every tool by its name.
var entries = map[string]*Entry{}

// declare adds a tool to the catalog. A is its argument type, and *R its Result.
func declare[A, R any, P interface {
	*R
	Result
}](entry Entry) Tool[A, R] {
	entry.NewResult = func() Result { return P(new(R)) }
	entry.args = reflect.TypeFor[A]()
	entries[entry.Name] = &entry
	return Tool[A, R]{&entry}
}

// Local describes a tool that a client serves itself. It is not added to the catalog.
func Local[A any](name, help string) Tool[A, Status] {
	return Tool[A, Status]{&Entry{Name: name, Help: help, args: reflect.TypeFor[A]()}}
}

// CallArgs are the arguments of call_tool.
type CallArgs struct {
	Name      string `json:"name" is:"required" also:"tool toolname" doc:"the tool's name"`
	Arguments Object `json:"arguments,omitempty" also:"args parameters input" doc:"the tool's arguments"`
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

// personal declares a call that only the person may make. It is not listed among the tools.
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
