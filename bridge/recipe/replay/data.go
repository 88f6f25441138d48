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

// MostRows is the limit on a data file.
const MostRows = 10_000

// Row is the values for one run of several.
type Row struct {
	Vars  Vars
	Label string
}

// Data is a file's rows.
type Data struct {
	Path string
	Rows []Row
	// Columns are the keys of the variables that the file gives, and Shared has the caller's values for all rows, without secrets.
	Columns []string
	Shared  Vars
	Notes   []string
}

var unnamed = regexp.MustCompile(`^col[1-9]\d*$`)

func readTable(ctx context.Context, r *recipe.Recipe, path string) (table format.Table, notes []string, err error) {
	data, err := document.ReadFile(path)
	if err != nil {
		return table, nil, err
	}
	// Spreadsheets also save it as .txt, and a pipe gives it no ending at all.
	name := filepath.Base(path)
	if !slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(name))) {
		name += ".csv"
	}
	read, err := document.ReadData(ctx, name, data, func(header string) bool { return r.Var(header) != nil })
	switch {
	case ctx.Err() != nil:
		return table, nil, ctx.Err()
	case err != nil:
		cause := problem.From(err)
		return table, nil, bad("%s", cause.Message).Try("%s", cause.Hint)
	case len(read.Tables) == 0:
		return table, nil, bad(
			"%s is not a table",
			path,
		).Try("give CSV or xlsx, with the variables' names as its first row")
	}
	return read.Tables[0], read.Notes, nil
}

// ReadRows gives each row of a data file its values, on top of those of all rows.
func ReadRows(ctx context.Context, r *recipe.Recipe, path string, given map[string]string, shared Vars) (*Data, error) {
	table, notes, err := readTable(ctx, r, path)
	if err != nil {
		return nil, err
	}
	columns := map[string]int{}
	unused := []string{}
	for i, header := range table.Headers {
		v := r.Var(header)
		// The reader has put _2 after a header that came twice.
		if again := r.Var(
			strings.TrimSuffix(header, "_2"),
		); v == nil && again != nil &&
			slices.Contains(table.Headers, strings.TrimSuffix(header, "_2")) {
			v = again
		}
		if at := slices.IndexFunc(
			table.Rows,
			func(row []string) bool { return row[i] != "" },
		); v == nil && unnamed.MatchString(header) &&
			at >= 0 {
			return nil, bad(
				"row %d of %s has a cell under no header: %.60q",
				at+1,
				path,
				table.Rows[at][i],
			).Try("name the column, or put quotes around a value that has the separator in it")
		} else if v == nil {
			unused = append(unused, header)
			continue
		}
		if _, twice := columns[v.Name]; twice {
			return nil, bad("%s has two columns for %s", path, v.Name).Try("rename one")
		} else if slices.ContainsFunc(slices.Collect(maps.Keys(given)), func(name string) bool { return r.Var(name) == v }) {
			return nil, bad("%s is given both as a variable and as a column of %s", v.Name, path).Try("give it once")
		}
		columns[v.Name] = i
	}
	switch {
	case len(columns) == 0:
		return nil, bad(
			"no column of %s is a variable of %s: it has %s",
			path,
			r.File,
			textfmt.Truncate(strings.Join(table.Headers, ", "), 300),
		).Try("its first row must name them: %s", spelling.Suggest("", namesOf(r)))
	case len(table.Rows) == 0:
		return nil, bad("%s has a header and no rows", path).Try("add one")
	case len(table.Rows) > MostRows:
		return nil, bad("%s has %d rows, and the limit is %d", path, len(table.Rows), MostRows).Try("split it")
	}
	defaulted := slices.DeleteFunc(namesOf(r), func(name string) bool {
		_, inFile := columns[name]
		_, isGiven := given[name]
		return inFile || isGiven || r.Var(name).Default == nil
	})
	if len(unused) > 0 {
		// A misspelt header would have every row enter the default.
		for _, header := range unused {
			if at := slices.IndexFunc(
				defaulted,
				func(name string) bool { return spelling.IsTypo(recipe.Key(header), recipe.Key(name)) },
			); at >= 0 {
				return nil, bad(
					"%s has a column %q, and the recipe a variable %s",
					path,
					header,
					defaulted[at],
				).Try("rename the column if they are the same, or else give the variable with --var")
			}
		}
		notes = append(notes, "columns that are no variables: "+textfmt.Truncate(strings.Join(unused, ", "), 1000))
	}
	if len(defaulted) > 0 {
		notes = append(notes, "every row has the default of "+strings.Join(defaulted, ", "))
	}
	data := &Data{Path: path, Notes: notes, Shared: Vars{}}
	for _, v := range r.Vars {
		if _, inFile := columns[v.Name]; inFile && !v.Secret {
			data.Columns = append(data.Columns, recipe.Key(v.Name))
		} else if value, set := shared[recipe.Key(v.Name)]; set && !v.Secret {
			data.Shared[recipe.Key(v.Name)] = value
		}
	}
	for _, cells := range table.Rows {
		row := Row{Vars: maps.Clone(shared)}
		for _, v := range r.Vars {
			if at, inFile := columns[v.Name]; inFile {
				row.Vars[recipe.Key(v.Name)] = cells[at]
				if row.Label == "" && !v.Secret {
					row.Label = textfmt.Truncate(cells[at], 60)
				}
			}
		}
		data.Rows = append(data.Rows, row)
	}
	return data, refuseNonData(table, slices.Sorted(maps.Values(columns)), path)
}
