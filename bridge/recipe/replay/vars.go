package replay

import (
	"maps"
	"slices"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Vars has the values of a run's variables. Its keys are made by recipe.NameKey.
type Vars map[string]string

// NewVars checks the values that a caller has given for a recipe's variables, and adds the defaults of the others.
func NewVars(r *recipe.Recipe, given map[string]string) (Vars, error) {
	vars := Vars{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if vars.has(name) {
			return nil, badRequest("the variable %s is given twice", name).Try("give it once")
		}
		if r.Var(name) == nil {
			return nil, badRequest("%s has no variable %.60q", r.File, name).
				Try("%s", spelling.Suggest(name, r.VarNames()))
		}
		vars[recipe.NameKey(name)] = given[name]
	}
	for _, declared := range r.Vars {
		if !vars.has(declared.Name) && declared.Default != nil {
			vars[recipe.NameKey(declared.Name)] = *declared.Default
		}
	}
	return vars, nil
}

// CheckComplete fails if one of the recipe's variables has no value. A secret variable needs no value if its name is
// among storedSecrets, unless the variable is part of a URL.
func (v Vars) CheckComplete(r *recipe.Recipe, storedSecrets []string) error {
	var missing, flags []string
	for _, declared := range r.Vars {
		isStored := declared.MayBeStored() && slices.Contains(storedSecrets, declared.Name)
		if v.has(declared.Name) || isStored {
			continue
		}
		missing = append(missing, declared.Name)
		flag := "--var " + declared.Name + "=VALUE"
		if declared.MayBeStored() {
			flag += " (or gw-browser secret set " + declared.Name + ")"
		}
		flags = append(flags, flag)
	}
	if len(missing) == 0 {
		return nil
	}
	return badRequest("no value is given for the variable %s", strings.Join(missing, ", ")).
		Try("nothing was done: add %s, or a column of that name to the data", strings.Join(flags, " "))
}

// Scope returns a scope that has only the variables, and no outputs. It is for checking steps before a run.
func (v Vars) Scope() recipe.Scope { return v.lookUp }

func (v Vars) lookUp(name, _ string) (string, error) {
	if value, ok := v[recipe.NameKey(name)]; ok {
		return value, nil
	}
	return "", recipe.ErrUnset
}

func (v Vars) has(name string) bool {
	_, ok := v[recipe.NameKey(name)]
	return ok
}

func badRequest(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}
