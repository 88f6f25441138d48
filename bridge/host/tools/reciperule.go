package tools

import (
	"encoding/json"

	"gateway/libs/catalog"
)

// Recorded says how a successful call enters its session's recipe. The zero value records the call as it was made, if
// the tool's InRecipes trait asks for that.
type Recorded struct {
	// Tool and Args, if set, are recorded in place of the call's own.
	Tool *catalog.Entry
	Args any
	// OmittedBecause, if set, makes the recipe say that the call is missing from it, and why.
	OmittedBecause string
}

// OmittedAsCredentials is for a call that changes state which later steps may depend on, but whose arguments are too
// sensitive to save: cookies, storage, routes or the clipboard.
var OmittedAsCredentials = Recorded{OmittedBecause: "its arguments may be credentials"}

type recipeRule func(call Call, args []byte, result catalog.Result) Recorded

// RecordAs sets the rule by which a tool's successful calls are recorded. Only a tool whose recording depends on its
// arguments or its result needs a rule.
func RecordAs[A, R any, P resultPointer[R]](r *Registry, tool catalog.Tool[A, R], rule func(Call, A, *R) Recorded) {
	r.recipeRules[tool.Name] = func(call Call, raw []byte, result catalog.Result) Recorded {
		args, _ := tool.Decode(raw) // The handler has decoded them already.
		return rule(call, args, result.(P))
	}
}

// RecipeStep applies a tool's rule, if it has one, to a successful call. It returns the tool and the JSON arguments to
// record, and the reason if the recipe must mention the call as missing.
func (r *Registry) RecipeStep(
	call Call,
	tool *catalog.Entry,
	args []byte,
	result catalog.Result,
) (stepTool *catalog.Entry, stepArgs []byte, omittedBecause string) {
	rule := r.recipeRules[tool.Name]
	if rule == nil {
		return tool, args, ""
	}
	recorded := rule(call, args, result)
	if recorded.Tool != nil {
		tool = recorded.Tool
	}
	if recorded.Args != nil {
		args, _ = json.Marshal(recorded.Args) // The types of arguments always encode.
	}
	return tool, args, recorded.OmittedBecause
}
