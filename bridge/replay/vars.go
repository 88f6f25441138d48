package replay

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/document"
	"gateway/bridge/recipe"
	"gateway/bridge/sheet"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// MostRows is the limit on a data file.
const MostRows = 10_000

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
			return nil, bad("%s has no variable %.60q", r.File, name).Try("%s", catalog.Suggest(name, namesOf(r)))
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
		if _, set := v[recipe.Key(declared.Name)]; !set && (!declared.Secret || !slices.Contains(stored, declared.Name)) {
			missing, hints = append(missing, declared.Name), append(hints, "--var "+declared.Name+"=VALUE")
			if declared.Secret {
				hints[len(hints)-1] += " (or gw-browser secret set " + declared.Name + ")"
			}
		}
	}
	if len(missing) > 0 {
		return bad("no value is given for the variable %s", strings.Join(missing, ", ")).Try("nothing was done: add %s, or a column of that name to the data", strings.Join(hints, " "))
	}
	return nil
}

// Row is the values for one run of several.
type Row struct {
	Vars  Vars
	Label string
	// cells are those of the file that are variables.
	cells []string
}

var unnamed = regexp.MustCompile(`^col[1-9]\d*$`)

func readTable(ctx context.Context, path string) (table sheet.Table, notes []string, err error) {
	data, err := document.ReadFile(path)
	if err != nil {
		return table, nil, err
	}
	// Spreadsheets also save it as .txt, and a pipe gives it no ending at all.
	name := filepath.Base(path)
	if !slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(name))) {
		name += ".csv"
	}
	read, err := document.Read(ctx, name, data)
	switch {
	case err != nil:
		cause := problem.From(err)
		return table, nil, bad("%s", cause.Message).Try("%s", cause.Hint)
	case len(read.Tables) == 0:
		return table, nil, bad("%s is not a table", path).Try("give CSV or xlsx, with the variables' names as its first row")
	case len(read.Tables) > 1:
		read.Notes = append(read.Notes, fmt.Sprintf("only the first sheet, %s, is used", read.Tables[0].Name))
	}
	return read.Tables[0], read.Notes, nil
}

// ReadRows gives each row of a data file its values, on top of those of all rows.
func ReadRows(ctx context.Context, r *recipe.Recipe, path string, given map[string]string, shared Vars) (rows []Row, notes []string, err error) {
	table, notes, err := readTable(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	columns, unused := map[string]int{}, []string{}
	for i, header := range table.Headers {
		v := r.Var(header)
		// The reader has put _2 after a header that came twice.
		if again := r.Var(strings.TrimSuffix(header, "_2")); v == nil && again != nil && slices.Contains(table.Headers, strings.TrimSuffix(header, "_2")) {
			v = again
		}
		if at := slices.IndexFunc(table.Rows, func(row []string) bool { return row[i] != "" }); v == nil && unnamed.MatchString(header) && at >= 0 {
			return nil, nil, bad("row %d of %s has a cell under no header: %.60q", at+1, path, table.Rows[at][i]).Try("name the column, or put quotes around a value that has the separator in it")
		} else if v == nil {
			unused = append(unused, header)
			continue
		}
		if _, twice := columns[v.Name]; twice {
			return nil, nil, bad("%s has two columns for %s", path, v.Name).Try("rename one")
		} else if slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(name string) bool { return r.Var(name) == v }) {
			return nil, nil, bad("%s is given both as a variable and as a column of %s", v.Name, path).Try("give it once")
		}
		columns[v.Name] = i
	}
	switch {
	case len(columns) == 0:
		return nil, nil, bad("no column of %s is a variable of %s: it has %s", path, r.File, catalog.Clip(strings.Join(table.Headers, ", "), 300)).Try("its first row must name them: %s", catalog.Suggest("", namesOf(r)))
	case len(table.Rows) == 0:
		return nil, nil, bad("%s has a header and no rows", path).Try("add one")
	case len(table.Rows) > MostRows:
		return nil, nil, bad("%s has %d rows, and the limit is %d", path, len(table.Rows), MostRows).Try("split it")
	}
	defaulted := slices.DeleteFunc(namesOf(r), func(name string) bool {
		_, inFile := columns[name]
		_, isGiven := given[name]
		return inFile || isGiven || r.Var(name).Default == nil
	})
	if len(unused) > 0 {
		// A misspelt header would have every row enter the default.
		for _, header := range unused {
			if at := slices.IndexFunc(defaulted, func(name string) bool { return catalog.Misspelt(recipe.Key(header), recipe.Key(name)) }); at >= 0 {
				return nil, nil, bad("%s has a column %q, and the recipe a variable %s", path, header, defaulted[at]).Try("rename the column if they are the same, or else give the variable with --var")
			}
		}
		notes = append(notes, "columns that are no variables: "+strings.Join(unused, ", "))
	}
	if len(defaulted) > 0 {
		notes = append(notes, "every row has the default of "+strings.Join(defaulted, ", "))
	}
	for _, cells := range table.Rows {
		row := Row{Vars: maps.Clone(shared)}
		for _, v := range r.Vars {
			if at, inFile := columns[v.Name]; inFile {
				row.Vars[recipe.Key(v.Name)], row.cells = cells[at], append(row.cells, recipe.Key(v.Name), cells[at])
				if row.Label == "" && !v.Secret {
					row.Label = catalog.Clip(cells[at], 60)
				}
			}
		}
		rows = append(rows, row)
	}
	return rows, notes, nil
}
