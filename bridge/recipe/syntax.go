package recipe

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// yamlError has two groups: the line, if the parser names one, and the message.
	yamlError = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	// noBreakSpace matches a line with a no-break space where YAML needs a plain one, as in text copied from a page.
	noBreakSpace = regexp.MustCompile(`^[ -]*(?:\w+:)?\x{a0}`)
	tabIndent    = regexp.MustCompile(`^ *\t`)
)

// explainSyntaxError returns the line and the message for an error of the YAML parser. The parser often names a
// symptom, so the common causes are looked for in the text.
func explainSyntaxError(err error, text string) (line int, message string) {
	line, message = 1, err.Error()
	if match := yamlError.FindStringSubmatch(message); match != nil {
		line, _ = strconv.Atoi(cmp.Or(match[1], "1")) // The group has only digits.
		message = match[2]
	}
	lines := strings.Split(text, "\n")

	// For a bracket that it cannot close, the parser names the line before the bracket.
	isUnclosed := strings.Contains(message, "did not find expected ','") && strings.Contains(err.Error(), "line ")
	if isUnclosed && line < len(lines) && strings.ContainsAny(lines[line], "{[") {
		line++
	}

	// A bad character counts as the cause if it comes no later than the line after the error.
	candidates := lines[:min(line+1, len(lines))]
	if i := slices.IndexFunc(candidates, noBreakSpace.MatchString); i >= 0 {
		return i + 1, "it has a no-break space: type a plain one"
	}
	if i := slices.IndexFunc(candidates, tabIndent.MatchString); i >= 0 {
		return i + 1, "indent with spaces, not tabs"
	}
	if strings.Contains(lines[min(line, len(lines))-1], "${") {
		message += `; put quotes around a text that has a variable: "${name}"`
	}
	return line, message
}
