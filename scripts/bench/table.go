package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// numberPrinter writes numbers with thousands separators.
var numberPrinter = message.NewPrinter(language.English)

// samples holds measured values by name. The name is usually the label of a row in the results.
type samples map[string][]float64

func (s samples) add(name string, value float64) { s[name] = append(s[name], value) }

// median returns the median of the values with a name, or NaN if there are none.
func (s samples) median(name string) float64 {
	values := slices.Sorted(slices.Values(s[name]))
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// figure formats a value for a table: a fraction below 20 with one decimal, NaN as "", and the rest as integers.
func figure(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case value < 20 && value != math.Trunc(value):
		return fmt.Sprintf("%.1f", value)
	}
	return numberPrinter.Sprintf("%.0f", value)
}

// ratio formats value/base with two decimals.
func ratio(value, base float64) string { return fmt.Sprintf("%.2f", value/base) }

// percent formats a share together with its total, such as "25.0% of 8".
func percent(count, total int) string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(count)/float64(max(1, total)), total)
}

// printHeader starts a Markdown section with a table. All columns but the first are aligned to the right.
func printHeader(title string, columns ...string) {
	fmt.Printf("\n## %s\n\n", title)
	printRow(columns[0], columns[1:]...)
	fmt.Println("| --- |" + strings.Repeat(" --: |", len(columns)-1))
}

func printRow(label string, cells ...string) {
	fmt.Println("| " + strings.Join(append([]string{label}, cells...), " | ") + " |")
}

// printFigures prints a row of numbers.
func printFigures(label string, values ...float64) { printRow(label, figures(values...)...) }

func figures(values ...float64) (cells []string) {
	for _, value := range values {
		cells = append(cells, figure(value))
	}
	return cells
}

// printMedians prints a row for each name and a column for each set of samples.
func printMedians(names []string, columns ...samples) {
	for _, name := range names {
		var values []float64
		for _, column := range columns {
			values = append(values, column.median(name))
		}
		printFigures(name, values...)
	}
}
