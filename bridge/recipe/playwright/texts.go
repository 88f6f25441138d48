package playwright

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gateway/bridge/recipe"
)

// texts turns the texts and numbers of a recipe into JavaScript expressions.
//
// A step's arguments are decoded into the catalog's types, which have no place for a reference such as ${name}. So each
// reference is replaced by a marker first. A marker is all digits, because it must be valid as a number too.
type texts struct {
	// prefix begins every marker, and occurs nowhere in the recipe.
	prefix  string
	pattern *regexp.Regexp
	// expressions has the code that each marker stands for. A marker ends with its index.
	expressions []string
	reference   func(name, column string) string
}

// markerIndexDigits is enough for all the references that fit into a recipe.
const markerIndexDigits = 6

func newTexts(r *recipe.Recipe, reference func(name, column string) string) *texts {
	var all strings.Builder
	recipe.Walk(r.Steps, func(step *recipe.Step) {
		if step.Tool != nil {
			all.Write(step.ArgsAsWritten(func(string, string) string { return "0" }))
		}
	})
	// The prefix has a 9 only as its first digit, so it cannot overlap itself.
	prefix := ""
	for n := int64(0o1234567); prefix == "" || strings.Contains(all.String(), prefix); n++ {
		prefix = "9" + strconv.FormatInt(n, 8)
	}
	pattern := regexp.MustCompile(fmt.Sprintf(`%s(\d{%d})`, prefix, markerIndexDigits))
	return &texts{prefix: prefix, pattern: pattern, reference: reference}
}

// marker returns the marker for a reference.
func (t *texts) marker(name, column string) string {
	expression := t.reference(name, column)
	if !slices.Contains(t.expressions, expression) {
		t.expressions = append(t.expressions, expression)
	}
	return fmt.Sprintf("%s%0*d", t.prefix, markerIndexDigits, slices.Index(t.expressions, expression))
}

// part is a piece of a text: either literal text, or the code of an expression.
type part struct{ text, code string }

func (t *texts) split(text string) (parts []part) {
	end := 0
	for _, match := range t.pattern.FindAllStringSubmatchIndex(text, -1) {
		if match[0] > end {
			parts = append(parts, part{text: text[end:match[0]]})
		}
		index, _ := strconv.Atoi(text[match[2]:match[3]]) // The group has only digits.
		parts = append(parts, part{code: t.expressions[index]})
		end = match[1]
	}
	if end < len(text) || end == 0 {
		parts = append(parts, part{text: text[end:]})
	}
	return parts
}

func (t *texts) hasMarker(text string) bool { return t.pattern.MatchString(text) }

// withoutMarkers returns the literal words of a text.
func (t *texts) withoutMarkers(text string) string { return t.pattern.ReplaceAllString(text, " ") }

// string returns the expression for a text that may have markers.
func (t *texts) string(text string) string { return concatenate(t.split(text)) }

// list returns the expression for one text, or an array if there are more.
func (t *texts) list(all []string) string { return oneOrArray(all, t.string) }

// number returns the expression for a number that may be a marker.
func (t *texts) number(value float64) string {
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if t.hasMarker(text) {
		return "Number(" + t.string(text) + ")"
	}
	return text
}

func (t *texts) integer(value int) string { return t.number(float64(value)) }

// index returns the expression for a position that the recipe counts from 1.
func (t *texts) index(nth int) string {
	if t.hasMarker(strconv.Itoa(nth)) {
		return t.integer(nth) + " - 1"
	}
	return strconv.Itoa(nth - 1)
}

// concatenate returns a string literal, a template literal, or the one expression that the parts consist of.
func concatenate(parts []part) string {
	if len(parts) == 1 && parts[0].code != "" {
		return parts[0].code
	}
	if len(parts) == 1 {
		return quote(parts[0].text)
	}
	template := ""
	for _, piece := range parts {
		if piece.code != "" {
			template += "${" + piece.code + "}"
		} else {
			template += strings.ReplaceAll(escape(piece.text, '`'), "${", `\${`)
		}
	}
	return "`" + template + "`"
}

// quote returns a string literal that fits on one line.
func quote(text string) string { return `"` + escape(text, '"') + `"` }

func escape(text string, delimiter rune) string {
	var out strings.Builder
	for _, char := range text {
		switch {
		case char == delimiter || char == '\\':
			out.WriteString(`\` + string(char))
		case char == '\n':
			out.WriteString(`\n`)
		case !unicode.IsPrint(char):
			fmt.Fprintf(&out, `\u{%x}`, char)
		default:
			out.WriteRune(char)
		}
	}
	return out.String()
}

// object returns an object literal, or "" if there are no members.
func object(members ...string) string {
	if len(members) == 0 {
		return ""
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

// arguments joins the arguments of a call, and leaves out those that are "".
func arguments(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(code string) bool { return code == "" }), ", ")
}

func array(all []string, expression func(string) string) string {
	var items []string
	for _, text := range all {
		items = append(items, expression(text))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func oneOrArray(all []string, expression func(string) string) string {
	if len(all) == 1 {
		return expression(all[0])
	}
	return array(all, expression)
}
