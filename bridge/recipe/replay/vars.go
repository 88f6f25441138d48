package replay

import (
	"maps"
	"slices"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// Vars has a run's values, by recipe.Key of their names.
type Vars map[string]string

func (v Vars) scope(name, _ string) (string, error) {
	if value, given := v[recipe.Key(name)]; given {
		return value, nil
	}
	return "", recipe.ErrUnset
}

// Scope has the variables, and nothing that a page gives.
func (v Vars) Scope() recipe.Scope { return v.scope }

func bad(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

func namesOf(r *recipe.Recipe) (names []string) {
	for _, v := range r.Vars {
		names = append(names, v.Name)
	}
	return names
}

// Given checks a caller's values, and adds the defaults.
func Given(r *recipe.Recipe, given map[string]string) (Vars, error) {
	vars := Vars{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, twice := vars[recipe.Key(name)]; twice {
			return nil, bad("the variable %s is given twice", name).Try("give it once")
		} else if r.Var(name) == nil {
			return nil, bad("%s has no variable %.60q", r.File, name).Try("%s", spelling.Suggest(name, namesOf(r)))
		}
		vars[recipe.Key(name)] = given[name]
	}
	for _, v := range r.Vars {
		if _, set := vars[recipe.Key(v.Name)]; !set && v.Default != nil {
			vars[recipe.Key(v.Name)] = *v.Default
		}
	}
	return vars, nil
}

// Complete refuses values that lack a variable. A secret one may be among those stored.
func (v Vars) Complete(r *recipe.Recipe, stored []string) error {
	var missing, hints []string
	for _, declared := range r.Vars {
		if _, set := v[recipe.Key(declared.Name)]; !set &&
			(!declared.MayBeStored() || !slices.Contains(stored, declared.Name)) {
			missing = append(missing, declared.Name)
			hints = append(hints, "--var "+declared.Name+"=VALUE")
			if declared.MayBeStored() {
				hints[len(hints)-1] += " (or gw-browser secret set " + declared.Name + ")"
			}
		}
	}
	if len(missing) > 0 {
		return bad(
			"no value is given for the variable %s",
			strings.Join(missing, ", "),
		).Try("nothing was done: add %s, or a column of that name to the data", strings.Join(hints, " "))
	}
	return nil
}
