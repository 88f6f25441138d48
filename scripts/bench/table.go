package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var numbers = message.NewPrinter(language.English)

// samples holds what was measured, by name.
type samples map[string][]float64

func (s samples) add(name string, value float64) { s[name] = append(s[name], value) }

// median is NaN for what was not measured.
func (s samples) median(name string) float64 {
	values := slices.Sorted(slices.Values(s[name]))
	if len(values) == 0 {
		return math.NaN()
	}
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func figure(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case value < 20 && value != math.Trunc(value):
		return fmt.Sprintf("%.1f", value)
	}
	return numbers.Sprintf("%.0f", value)
}

func printHeader(title string, columns ...string) {
	fmt.Printf("\n## %s\n\n", title)
	printRow(columns[0], columns[1:]...)
	fmt.Println("| --- |" + strings.Repeat(" --: |", len(columns)-1))
}

func printRow(label string, cells ...string) {
	fmt.Println("| " + strings.Join(append([]string{label}, cells...), " | ") + " |")
}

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
		printRow(name, figures(values...)...)
	}
}
