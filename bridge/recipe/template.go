package recipe

import (
	"net/url"
	"regexp"
	"strings"

	"gateway/libs/problem"
)

// piece is plain text, or a variable, or a column of a row.
type piece struct{ text, name, column string }

// template is a text with ${name} or ${row.column} in it. $${ stands for ${.
type template []piece

var (
	validName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	reference = regexp.MustCompile(`\$\$\{|\$\{[^{}]*\}?`)
)

func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }

func parseTemplate(text string) (t template, err error) {
	at := 0
	for _, span := range reference.FindAllStringIndex(text, -1) {
		t = append(t, piece{text: text[at:span[0]]})
		at = span[1]
		found := text[span[0]:span[1]]
		name, column, dotted := strings.Cut(strings.Trim(found, "${}"), ".")
		switch {
		case found == "$${":
			t = append(t, piece{text: "${"})
		case !strings.HasSuffix(found, "}") || !validName.MatchString(name) || dotted && column == "":
			return nil, problem.New(
				problem.BadRequest,
				"%.60q is no variable: write ${name} or ${row.column}, or $${ for the signs themselves",
				found,
			)
		default:
			t = append(t, piece{name: name, column: column})
		}
	}
	joined := template{}
	for _, p := range append(t, piece{text: text[at:]}) {
		if last := len(joined) - 1; p.name == "" && last >= 0 && joined[last].name == "" {
			joined[last].text += p.text
		} else if p != (piece{}) {
			joined = append(joined, p)
		}
	}
	return joined, nil
}

func (t template) varies() bool { return len(t) > 1 || len(t) == 1 && t[0].name != "" }

// Scope gives the value of a variable, or of a row's column.
type Scope func(name, column string) (string, error)

// fill puts each value in once, and reads nothing in it. In a URL it is one part, unless the URL begins with it.
func (t template) fill(scope Scope, isURL bool) (string, error) {
	var out strings.Builder
	for i, p := range t {
		text := p.text
		if p.name != "" {
			var err error
			text, err = scope(p.name, p.column)
			if err != nil {
				return "", err
			}
			if isURL && i > 0 {
				text = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
			}
		}
		out.WriteString(text)
	}
	return out.String(), nil
}

// Key is the form in which the names of variables and columns are compared.
func Key(name string) string {
	return strings.ToLower(
		strings.Join(
			strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(" \t\n\u00a0_-", r) }),
			"",
		),
	)
}
