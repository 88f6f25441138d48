// Package recipetools has the handler of the recipe tool, which records, stores, checks and runs recipes, and the
// handler of plans, which are recipes that a call of act brings with it. The format of
// recipes and the logic of replaying them are in the recipe group.
package recipetools

import (
	"context"

	"gateway/bridge/host/tools"
	"gateway/bridge/recipe"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session/supervisor"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home       home.Dir
	Tabs       *tools.Tabs
	Supervisor *supervisor.Supervisor
	Secrets    *secret.Store
	Redactor   *redact.Redactor
	Access     *tools.Access
	Files      *tools.Files
	Dispatcher tools.Dispatcher
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.Recipe, t.recipe)
	tools.Handle(r.Agent, catalog.Plan, t.plan)
}

func (t *Tools) recipe(ctx context.Context, call tools.Call, args catalog.RecipeArgs) (*catalog.RecipeResult, error) {
	switch args.Action {
	case "begin":
		return t.beginRecording(ctx, call), nil
	case "save":
		return t.saveRecording(ctx, call, args)
	case "list":
		return t.list(call), nil
	case "delete":
		return t.delete(args.Name)
	case "schema":
		schema, err := recipe.Schema()
		return &catalog.RecipeResult{Content: string(schema), Bare: true}, err
	}
	loaded, err := t.load(call, args.Name)
	if err != nil {
		return nil, err
	}
	r := &runner{Tools: t, call: call, args: args, loaded: loaded}
	switch args.Action {
	case "check":
		return r.check(ctx)
	case "export":
		return t.export(call, loaded, args)
	default:
		return r.run(ctx)
	}
}
