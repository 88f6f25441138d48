package tools

import (
	"context"
	"maps"

	"gateway/libs/catalog"
)

// Func is a tool's handler, with arguments of type A and a result of type R. Together with an error, it returns a
// result only if the result is evidence of what went wrong.
type Func[A, R any] = func(ctx context.Context, call Call, args A) (*R, error)

// Handler is a Func that decodes its arguments from JSON.
type Handler func(ctx context.Context, call Call, args []byte) (catalog.Result, error)

// Table maps the names of tools to their handlers.
type Table map[string]Handler

// Registry holds all handlers, in a table for each kind of caller. It must not change once the host is serving.
type Registry struct {
	// Agent has the tools of the catalog. Their calls pass through the dispatcher.
	Agent Table
	// Person has the calls that need the person's key. They skip the dispatcher, as do the calls below.
	Person Table
	// HUD has the calls that exist only in the HUD, or that behave differently there. See ForHUD.
	HUD Table
	// Extension has all calls of the extension's side panel.
	Extension Table

	recipeRules map[string]recipeRule
}

// NewRegistry returns a registry without handlers.
func NewRegistry() *Registry {
	return &Registry{
		Agent:       Table{},
		Person:      Table{},
		HUD:         Table{},
		Extension:   Table{},
		recipeRules: map[string]recipeRule{},
	}
}

// resultPointer is the constraint that *R implements catalog.Result.
type resultPointer[R any] interface {
	*R
	catalog.Result
}

// Handle adds a tool's handler to a table.
func Handle[A, R any, P resultPointer[R]](table Table, tool catalog.Tool[A, R], run Func[A, R]) {
	table[tool.Name] = func(ctx context.Context, call Call, raw []byte) (catalog.Result, error) {
		args, err := tool.Decode(raw)
		if err != nil {
			return nil, err
		}
		result, err := run(ctx, call, args)
		if result == nil {
			return nil, err
		}
		return P(result), err
	}
}

// ForHUD returns all calls that the HUD may make: the person's calls, the tools with the HUD trait, and the HUD table.
// The HUD acts for the person, so no switch or confirmation applies to these calls, and the timeline omits them.
func (r *Registry) ForHUD() Table {
	table := maps.Clone(r.Person)
	// An open HUD must not be able to make links for others.
	delete(table, catalog.OpenHUD.Name)
	for _, tool := range catalog.All() {
		if tool.HUD {
			table[tool.Name] = r.Agent[tool.Name]
		}
	}
	maps.Copy(table, r.HUD)
	return table
}

// RefreshFunc reloads config.toml and the stored secrets. It fails if config.toml cannot be read.
type RefreshFunc func(context.Context) error

// Refreshed makes a handler call refresh first. The dispatcher does this for agents' tools, so only the person's calls
// need it.
func Refreshed[A, R any](refresh RefreshFunc, run Func[A, R]) Func[A, R] {
	return func(ctx context.Context, call Call, args A) (*R, error) {
		if err := refresh(ctx); err != nil {
			return nil, err
		}
		return run(ctx, call, args)
	}
}
