package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	maxListedErrors = 20
	maxHintLength   = 300
)

func badRequest(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

// ErrorList collects the errors in a recipe, so that its author can correct them all at once.
type ErrorList struct {
	// File is the recipe's name, with which each error begins.
	File   string
	errors []lineError
}

type lineError struct {
	line int
	text string
}

// Add records an error at a line. It ignores nil, and an error that the list already has.
func (l *ErrorList) Add(line int, err error) {
	if err == nil {
		return
	}
	added := lineError{line: line, text: err.Error()}
	if coded, ok := errors.AsType[*problem.Error](err); ok {
		added.text = strings.TrimSuffix(coded.Message+": "+textfmt.Truncate(coded.Hint, maxHintLength), ": ")
	}
	if !slices.Contains(l.errors, added) {
		l.errors = append(l.errors, added)
	}
}

// Err returns one BAD_REQUEST that lists the first maxListedErrors errors by line and counts the rest, or nil if there
// are none.
func (l *ErrorList) Err() error {
	if len(l.errors) == 0 {
		return nil
	}
	slices.SortStableFunc(l.errors, func(a, b lineError) int { return a.line - b.line })
	var lines []string
	for _, e := range l.errors[:min(len(l.errors), maxListedErrors)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", l.File, e.line, e.text))
	}
	if unlisted := len(l.errors) - maxListedErrors; unlisted > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", unlisted))
	}
	return badRequest("%s", strings.Join(lines, "\n")).Try("nothing was done; docs/recipes.md has the format")
}
