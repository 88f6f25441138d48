package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/bridge/extract/format"
	"gateway/bridge/recipe"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// cellText returns the content of a JSON string, and any other JSON value as it is written.
func cellText(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// tableFromJSON converts an array of objects to a table whose columns are in the order of the keys. For any other JSON
// it returns nil.
func tableFromJSON(array json.RawMessage) *format.Table {
	var objects []json.RawMessage
	if json.Unmarshal(array, &objects) != nil || objects == nil {
		return nil
	}
	table := &format.Table{}
	for _, object := range objects {
		// The errors of the decoder are ignored, since the JSON has been decoded once.
		decoder := json.NewDecoder(bytes.NewReader(object))
		if opening, _ := decoder.Token(); opening != json.Delim('{') {
			return nil
		}
		var headers, cells []string
		for decoder.More() {
			key, _ := decoder.Token()
			var value json.RawMessage
			_ = decoder.Decode(&value)
			headers = append(headers, key.(string))
			cells = append(cells, cellText(value))
		}
		appendTable(table, format.Table{Headers: headers, Rows: [][]string{cells}})
	}
	return table
}

// appendTable appends the rows of more to table. It matches columns by their headers, and adds those that are new.
func appendTable(table *format.Table, more format.Table) {
	for _, header := range more.Headers {
		if slices.Contains(table.Headers, header) {
			continue
		}
		table.Headers = append(table.Headers, header)
		for i := range table.Rows {
			table.Rows[i] = append(table.Rows[i], "")
		}
	}
	for _, cells := range more.Rows {
		row := make([]string, len(table.Headers))
		for i, cell := range cells {
			row[slices.Index(table.Headers, more.Headers[i])] = cell
		}
		table.Rows = append(table.Rows, row)
	}
}

// findColumn returns the index of a column in an output's table. It prefers the exact header to one that is equal by
// recipe.NameKey.
func findColumn(table format.Table, outputName, column string) (int, error) {
	if index := slices.Index(table.Headers, column); index >= 0 {
		return index, nil
	}
	for index, header := range table.Headers {
		if recipe.NameKey(header) == recipe.NameKey(column) {
			return index, nil
		}
	}
	return 0, problem.New(problem.NotFound, "%s has no column %q", outputName, column).
		Try("%s", spelling.Suggest(column, table.Headers))
}

// compareCells orders amounts by their size, and other text alphabetically. Amounts come first in both directions.
func compareCells(a, b string, descending bool) int {
	amountA, isAmountA := parseAmount(a)
	amountB, isAmountB := parseAmount(b)
	if isAmountA && !isAmountB {
		return -1
	}
	if isAmountB && !isAmountA {
		return 1
	}
	order := cmp.Or(cmp.Compare(amountA, amountB), strings.Compare(strings.ToLower(a), strings.ToLower(b)))
	if descending {
		return -order
	}
	return order
}

var (
	// leadingAmount matches a number after at most four other characters, such as a currency. Its groups are the minus
	// sign and the digits with their separators.
	leadingAmount      = regexp.MustCompile(`^\D{0,4}?([-−]?)\p{Sc}?(\d[\d.,\x{a0}\x{202f}']*)`)
	decimalComma       = regexp.MustCompile(`,\d{1,2}$`)
	toDecimalPoint     = strings.NewReplacer(".", "", ",", ".")
	thousandsSeparator = strings.NewReplacer(",", "", "\u00a0", "", "\u202f", "", "'", "")
)

// parseAmount reads the amount with which a cell begins, whether it is written as $1,234.50 or as 1.234,50 €.
func parseAmount(cell string) (amount float64, ok bool) {
	match := leadingAmount.FindStringSubmatch(cell)
	if match == nil {
		return 0, false
	}
	minus, digits := match[1], strings.TrimRight(match[2], ".,")
	if decimalComma.MatchString(digits) {
		digits = toDecimalPoint.Replace(digits)
	}
	amount, err := strconv.ParseFloat(thousandsSeparator.Replace(digits), 64)
	if minus != "" {
		amount = -amount
	}
	return amount, err == nil
}
