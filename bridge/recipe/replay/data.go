package replay

import (
	"context"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/extract/document"
	"gateway/bridge/extract/format"
	"gateway/bridge/recipe"
	"gateway/libs/problem"
	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

const (
	maxRows        = 10_000
	maxLabelLength = 60
)

// Row has the values for one run of a batch.
type Row struct {
	Vars Vars
	// Label names the row in reports. It is the first of the row's own values, in the order of the recipe's variables,
	// that is neither empty nor secret.
	Label string
}

// Data is a data file that has been matched with a recipe's variables.
type Data struct {
	Path string
	Rows []Row
	// Columns are the keys of the variables that the file supplies, and Shared has the values that are the same for all
	// rows. Both leave out secrets, because they go into the journal.
	Columns []string
	Shared  Vars
	// Notes tell the user how the file was read.
	Notes []string
}

// dataFile matches the columns of a table with the variables of a recipe.
type dataFile struct {
	recipe *recipe.Recipe
	path   string
	table  format.Table
	// given has the values that the caller has given, under the names that the caller used.
	given map[string]string

	// columnOf maps the name of a variable to the index of its column.
	columnOf      map[string]int
	unusedHeaders []string
}

// ReadRows reads a CSV, TSV or xlsx file whose headers name a recipe's variables. The caller's own values are in given,
// and shared is the result of NewVars for them. Each row has the shared values, overlaid with the row's own.
func ReadRows(ctx context.Context, r *recipe.Recipe, path string, given map[string]string, shared Vars) (*Data, error) {
	table, notes, err := readTable(ctx, r, path)
	if err != nil {
		return nil, err
	}
	file := &dataFile{recipe: r, path: path, table: table, given: given, columnOf: map[string]int{}}
	if err := file.matchColumns(); err != nil {
		return nil, err
	}
	if err := file.checkSize(); err != nil {
		return nil, err
	}
	defaulted := file.defaultedVars()
	if err := file.checkForTypos(defaulted); err != nil {
		return nil, err
	}

	data := file.toData(shared)
	data.Notes = notes
	if len(file.unusedHeaders) > 0 {
		unused := textfmt.Truncate(strings.Join(file.unusedHeaders, ", "), 1000)
		data.Notes = append(data.Notes, "columns that are no variables: "+unused)
	}
	if len(defaulted) > 0 {
		data.Notes = append(data.Notes, "every row has the default of "+strings.Join(defaulted, ", "))
	}
	return data, rejectNonDataRows(table, slices.Sorted(maps.Values(file.columnOf)), path)
}

// readTable returns the first table of a file, and the reader's notes.
func readTable(ctx context.Context, r *recipe.Recipe, path string) (table format.Table, notes []string, err error) {
	content, err := document.ReadFile(path)
	if err != nil {
		return table, nil, err
	}
	// Any other file is read as CSV: spreadsheets also save that as .txt, and a pipe has no extension.
	name := filepath.Base(path)
	if !slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(name))) {
		name += ".csv"
	}
	isVariable := func(header string) bool { return r.Var(header) != nil }
	parsed, err := document.ReadData(ctx, name, content, isVariable)
	switch {
	case ctx.Err() != nil:
		return table, nil, ctx.Err()
	case err != nil:
		cause := problem.From(err)
		return table, nil, badRequest("%s", cause.Message).Try("%s", cause.Hint)
	case len(parsed.Tables) == 0:
		return table, nil, badRequest("%s is not a table", path).
			Try("give CSV or xlsx, with the variables' names as its first row")
	}
	return parsed.Tables[0], parsed.Notes, nil
}

// matchColumns fills in columnOf and unusedHeaders.
func (f *dataFile) matchColumns() error {
	for column, header := range f.table.Headers {
		v := f.varOfHeader(header)
		if v == nil {
			if err := f.checkHeaderless(column); err != nil {
				return err
			}
			f.unusedHeaders = append(f.unusedHeaders, header)
			continue
		}
		if _, ok := f.columnOf[v.Name]; ok {
			return badRequest("%s has two columns for %s", f.path, v.Name).Try("rename one")
		}
		for name := range f.given {
			if f.recipe.Var(name) == v {
				return badRequest("%s is given both as a variable and as a column of %s", v.Name, f.path).
					Try("give it once")
			}
		}
		f.columnOf[v.Name] = column
	}
	return nil
}

// varOfHeader returns the variable that a header names, or nil. It sees through the "_2" that the reader appends to a
// repeated header.
func (f *dataFile) varOfHeader(header string) *recipe.Var {
	if v := f.recipe.Var(header); v != nil {
		return v
	}
	original := strings.TrimSuffix(header, "_2")
	if slices.Contains(f.table.Headers, original) {
		return f.recipe.Var(original)
	}
	return nil
}

// generatedHeader matches the name that the reader gives to a column without a header.
var generatedHeader = regexp.MustCompile(`^col[1-9]\d*$`)

// checkHeaderless fails if a column has a value but no header. An unquoted separator has probably shifted a row.
func (f *dataFile) checkHeaderless(column int) error {
	if !generatedHeader.MatchString(f.table.Headers[column]) {
		return nil
	}
	for i, row := range f.table.Rows {
		if row[column] != "" {
			return badRequest("row %d of %s has a cell under no header: %.60q", i+1, f.path, row[column]).
				Try("name the column, or put quotes around a value that has the separator in it")
		}
	}
	return nil
}

func (f *dataFile) checkSize() error {
	switch {
	case len(f.columnOf) == 0:
		headers := textfmt.Truncate(strings.Join(f.table.Headers, ", "), 300)
		return badRequest("no column of %s is a variable of %s: it has %s", f.path, f.recipe.File, headers).
			Try("its first row must name them: %s", spelling.Suggest("", f.recipe.VarNames()))
	case len(f.table.Rows) == 0:
		return badRequest("%s has a header and no rows", f.path).Try("add one")
	case len(f.table.Rows) > maxRows:
		return badRequest("%s has %d rows, and the limit is %d", f.path, len(f.table.Rows), maxRows).Try("split it")
	}
	return nil
}

// defaultedVars returns the names of the variables for which every row will have the default.
func (f *dataFile) defaultedVars() (names []string) {
	for _, v := range f.recipe.Vars {
		_, hasColumn := f.columnOf[v.Name]
		_, isGiven := f.given[v.Name]
		if !hasColumn && !isGiven && v.Default != nil {
			names = append(names, v.Name)
		}
	}
	return names
}

// checkForTypos fails if an unused header looks like the misspelt name of a defaulted variable. Every row would then
// enter the default in place of its own value.
func (f *dataFile) checkForTypos(defaulted []string) error {
	for _, header := range f.unusedHeaders {
		for _, name := range defaulted {
			if spelling.IsTypo(recipe.NameKey(header), recipe.NameKey(name)) {
				return badRequest("%s has a column %q, and the recipe a variable %s", f.path, header, name).
					Try("rename the column if they are the same, or else give the variable with --var")
			}
		}
	}
	return nil
}

func (f *dataFile) toData(shared Vars) *Data {
	data := &Data{Path: f.path, Shared: Vars{}}
	for _, v := range f.recipe.Vars {
		if v.Secret {
			continue
		}
		key := recipe.NameKey(v.Name)
		if _, ok := f.columnOf[v.Name]; ok {
			data.Columns = append(data.Columns, key)
		} else if value, ok := shared[key]; ok {
			data.Shared[key] = value
		}
	}
	for _, cells := range f.table.Rows {
		data.Rows = append(data.Rows, f.toRow(cells, shared))
	}
	return data
}

func (f *dataFile) toRow(cells []string, shared Vars) Row {
	row := Row{Vars: maps.Clone(shared)}
	for _, v := range f.recipe.Vars {
		column, ok := f.columnOf[v.Name]
		if !ok {
			continue
		}
		row.Vars[recipe.NameKey(v.Name)] = cells[column]
		if row.Label == "" && !v.Secret {
			row.Label = textfmt.Truncate(cells[column], maxLabelLength)
		}
	}
	return row
}
