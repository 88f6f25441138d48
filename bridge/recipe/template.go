package recipe

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// template is a text that may contain references, which are written ${name} or ${row.column}. A literal "${" is
// written "$${". No two of its literal parts are adjacent.
type template []templatePart

// templatePart is either literal text, or a reference to a name and perhaps a column.
type templatePart struct{ text, name, column string }

func (p templatePart) isReference() bool { return p.name != "" }

var (
	validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	// templateSyntax matches the escape "$${", or a reference, which may lack its closing brace.
	templateSyntax = regexp.MustCompile(`\$\$\{|\$\{[^{}]*\}?`)
)

// escapeTemplate returns the source of a template that expands to text.
func escapeTemplate(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// referenceTo returns the source of a reference to a variable.
func referenceTo(name string) string { return "${" + name + "}" }

func parseTemplate(source string) (template, error) {
	var parsed template
	end := 0
	for _, span := range templateSyntax.FindAllStringIndex(source, -1) {
		parsed = parsed.withText(source[end:span[0]])
		end = span[1]
		match := source[span[0]:end]
		if match == "$${" {
			parsed = parsed.withText("${")
			continue
		}
		reference, err := parseReference(match)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, reference)
	}
	return parsed.withText(source[end:]), nil
}

func parseReference(source string) (templatePart, error) {
	name, column, hasDot := strings.Cut(strings.Trim(source, "${}"), ".")
	if !strings.HasSuffix(source, "}") || !validName.MatchString(name) || (hasDot && column == "") {
		const format = "%.60q is not a variable: write ${name} or ${row.column}, or $${ for a literal ${"
		return templatePart{}, badRequest(format, source)
	}
	return templatePart{name: name, column: column}, nil
}

// withText appends literal text, and joins it to any literal text that precedes it.
func (t template) withText(text string) template {
	if text == "" {
		return t
	}
	if last := len(t) - 1; last >= 0 && !t[last].isReference() {
		t[last].text += text
		return t
	}
	return append(t, templatePart{text: text})
}

func (t template) hasReferences() bool { return slices.ContainsFunc(t, templatePart.isReference) }

// expand replaces each reference with its value. References inside a value are not expanded. If isURL is true, each
// value is escaped so that it stays one component of the URL, unless the URL begins with the value.
func (t template) expand(scope Scope, isURL bool) (string, error) {
	var out strings.Builder
	for i, part := range t {
		if !part.isReference() {
			out.WriteString(part.text)
			continue
		}
		text, err := scope(part.name, part.column)
		if err != nil {
			return "", err
		}
		if isURL && i > 0 {
			text = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// NameKey returns the form in which names of variables and columns are compared. It ignores case, spaces, "_" and "-",
// so that the column "First name" is the variable first_name.
func NameKey(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t\n\u00a0_-", r) })
	return strings.ToLower(strings.Join(words, ""))
}
