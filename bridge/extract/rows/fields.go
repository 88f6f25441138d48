package rows

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/libs/problem"
)

// Field is a list column that the caller defines with a CSS selector. ParseFields makes fields.
type Field struct {
	name string
	// selector finds the field's elements inside an item. If it is nil, the field reads the item itself.
	selector cascadia.SelectorGroup
	// attribute names the attribute to read. If it is "", the field reads the text.
	attribute string
}

// ParseFields parses field definitions. Each has the form NAME=SELECTOR for the text of an element inside the item,
// NAME=SELECTOR@ATTRIBUTE for an attribute of such an element, or NAME=@ATTRIBUTE for an attribute of the item.
func ParseFields(definitions []string) (fields []Field, err error) {
	for _, definition := range definitions {
		name, source, hasName := strings.Cut(definition, "=")
		name = strings.TrimSpace(name)
		// In "a[rel=next]" the equals sign belongs to the selector.
		if !hasName || name == "" || strings.Contains(name, "[") {
			return nil, problem.New(problem.BadRequest, "the field %.80q has no name", definition).
				Try("write NAME=SELECTOR, such as price=.cost or link=a@href")
		}
		if slices.ContainsFunc(fields, func(other Field) bool { return other.name == name }) {
			return nil, problem.New(problem.BadRequest, "the field %.80q is given twice", name).
				Try("give each field a different name")
		}
		field, err := parseField(name, strings.TrimSpace(source))
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

var attributeSuffix = regexp.MustCompile(`\s*@([\w:-]+)$`)

func parseField(name, source string) (field Field, err error) {
	field.name = name
	selector := source
	if suffix := attributeSuffix.FindStringSubmatch(source); suffix != nil {
		field.attribute = suffix[1]
		selector = strings.TrimSuffix(source, suffix[0])
	}
	readsItemAttribute := selector == "" && field.attribute != ""
	if !readsItemAttribute {
		field.selector, err = dom.ParseSelector(selector)
	}
	return field, err
}

// matches returns the field's elements in an item. The item itself counts only if none of its descendants matches.
func (f Field) matches(item *html.Node) []*html.Node {
	if f.selector == nil {
		return []*html.Node{item}
	}
	descendants := cascadia.QueryAll(item, f.selector)
	if len(descendants) == 0 && f.selector.Match(item) {
		return []*html.Node{item}
	}
	return descendants
}

// value returns the field's value in an item. Several values are joined with "; ".
func (f Field) value(p *dom.Page, item *html.Node) string {
	var values []string
	for _, n := range f.matches(item) {
		switch {
		case f.attribute == "href" || f.attribute == "src":
			values = append(values, p.Resolve(dom.Attr(n, f.attribute)))
		case f.attribute != "":
			values = append(values, dom.Attr(n, f.attribute))
		case dom.Is(n, "img"):
			values = append(values, imageURL(p, n))
		default:
			values = append(values, cellText(n))
		}
	}
	return joinDistinct(values, "; ")
}

// joinDistinct joins values, without empty values and consecutive duplicates. It modifies values.
func joinDistinct(values []string, separator string) string {
	values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	return strings.Join(slices.Compact(values), separator)
}

// fieldFit rates from 0 to 1 how well an element serves as one record for the fields. The result is lower if fields
// are missing, or if every field repeats, which suggests that the element contains several records.
func fieldFit(item *html.Node, fields []Field) float64 {
	if len(fields) == 0 {
		return 1
	}
	present := 0
	fewestMatches := math.MaxInt
	for _, field := range fields {
		if count := len(field.matches(item)); count > 0 {
			present++
			fewestMatches = min(fewestMatches, count)
		}
	}
	sharePresent := float64(present) / float64(len(fields))
	// Squaring makes missing fields count for more. If no field is present, the result is 0.
	return sharePresent * sharePresent / float64(fewestMatches)
}
