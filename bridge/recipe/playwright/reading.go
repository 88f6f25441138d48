package playwright

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// This file translates the steps that read an element or rows.

// reading returns the call for a step whose result is the expression value.
func (e *exporter) reading(step *recipe.Step, value string) *call {
	return &call{step: step, write: func() { e.writeOutput(step, value) }}
}

// source returns the locator of what a step reads, from its "at" or else its selector. It returns "" for neither.
func (e *exporter) source(step *recipe.Step, selector string) (string, error) {
	if at := step.Locator(); at != nil {
		args, err := decode(e, catalog.Act, at, targetArguments+" action dry_run")
		if err != nil {
			return "", err
		}
		return e.locator(args.Steps[0].Target)
	}
	if selector == "" {
		return "", nil
	}
	return "page.locator(" + quote(selector) + ")", nil
}

func (e *exporter) translateElement(step *recipe.Step) (*call, error) {
	args, err := decode(e, catalog.GetElement, step, "selector nth only mark_id")
	if err != nil {
		return nil, err
	}
	element, err := e.source(step, args.Selector)
	if err != nil {
		return nil, err
	}
	if args.Nth != nil {
		element += ".nth(" + e.texts.index(*args.Nth) + ")"
	}
	methods := map[string]string{
		"text":       "innerText()",
		"html":       "evaluate((element) => element.outerHTML)",
		"box":        "boundingBox()",
		"attributes": "evaluate((element) => Object.fromEntries([...element.attributes].map((a) => [a.name, a.value])))",
	}
	c := e.reading(step, "await "+element+"."+methods[cmp.Or(args.Only, "text")])
	c.isPresent = "await appears(" + element + ")"
	return c, nil
}

// rowRequest is what extract and collect_all have in common.
type rowRequest struct {
	catalog.RowSelection
	kind  string
	limit *int
}

func (e *exporter) decodeRowRequest(step *recipe.Step) (rowRequest, error) {
	const common = "kind selector fields nth ref "
	if step.Tool == catalog.Extract.Entry {
		args, err := decode(e, catalog.Extract, step, common+"limit")
		return rowRequest{args.RowSelection, cmp.Or(args.Kind, "list"), args.Limit}, err
	}
	args, err := decode(e, catalog.CollectAll, step, common+"max")
	return rowRequest{args.RowSelection, cmp.Or(args.Kind, "list"), args.Max}, err
}

func (e *exporter) translateRows(step *recipe.Step) (*call, error) {
	request, err := e.decodeRowRequest(step)
	if err != nil {
		return nil, err
	}
	source, err := e.source(step, request.Selector)
	if err != nil {
		return nil, err
	}
	rows := ""
	switch {
	case request.kind == "table":
		source = cmp.Or(source, `page.locator("table, [role=table], [role$=grid]")`)
		if request.Nth != 0 {
			source += ".nth(" + e.texts.index(request.Nth) + ")"
		}
		rows = "readTable(" + source + ")"
	case request.kind != "list":
		return nil, errNoEquivalent
	case request.Selector == "":
		return nil, errors.New("only Gateway finds a list by itself; give the selector of its items")
	default:
		rows = "readList(" + arguments(source, fieldsOf(request.Fields)) + ")"
	}
	if step.Tool == catalog.CollectAll.Entry {
		rows = "readAllPages(page, () => " + rows + ")"
	}
	rows = "await " + rows
	if request.limit != nil && *request.limit > 0 {
		rows = fmt.Sprintf("(%s).slice(0, %s)", rows, e.texts.integer(*request.limit))
	}
	c := e.reading(step, rows)
	c.isPresent = "await appears(" + source + ")"
	return c, nil
}

// fieldSyntax matches NAME=SELECTOR[@ATTRIBUTE].
var fieldSyntax = regexp.MustCompile(`(?s)^\s*([^=]*?)\s*=\s*(.*?)\s*(?:@([\w:-]+))?\s*$`)

// fieldsOf returns the second argument of the helper readList, or "".
func fieldsOf(fields []string) string {
	var members []string
	for _, field := range fields {
		if match := fieldSyntax.FindStringSubmatch(field); match != nil {
			members = append(members, fmt.Sprintf("%s: [%s, %s]", quote(match[1]), quote(match[2]), quote(match[3])))
		}
	}
	return object(members...)
}
