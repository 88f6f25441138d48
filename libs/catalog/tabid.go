package catalog

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gateway/libs/textfmt"
)

// TabParam is the argument that every page tool takes. It is part of no tool's own argument type:
// the host takes it out and finds the tab before the tool runs.
var TabParam = Param{
	Name:     "tab_id",
	Synonyms: []string{"tab"},
	goType:   reflect.TypeFor[Word](),
	Help: "the tab to use, which does not become the active one; " +
		"default the tab of a mark or cursor, else the active tab",
}

// AllParams lists the tool's own arguments and, for a page tool, tab_id.
func (e *Entry) AllParams() []Param {
	if !e.OnTab {
		return e.Params()
	}
	return append(slices.Clone(e.Params()), TabParam)
}

// SplitTab takes tab_id out of a page tool's arguments. It is "" if it was not given.
func (e *Entry) SplitTab(raw []byte) (tabID string, rest []byte, err error) {
	if !e.OnTab {
		return "", raw, nil
	}
	fields, err := argumentFields(raw)
	if err != nil {
		return "", nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if _, err := FindParam([]Param{TabParam}, key, ""); err != nil {
			continue
		}
		value := fields[key]
		delete(fields, key)
		raw, err = json.Marshal(fields)
		if err != nil {
			return "", nil, err
		}
		if isNull(value) {
			continue
		}
		given, err := normalizeValue(value, TabParam.goType, TabParam, TabParam.Name)
		if err != nil {
			return "", nil, err
		}
		if tabID != "" && given != tabID {
			return "", nil, bad("tab_id is given twice, once as %q", key).Try("give it once")
		}
		tabID = given.(string)
	}
	return tabID, raw, nil
}

// WithTab adds tab_id to a tool's arguments, unless tabID is "".
func WithTab(raw []byte, tabID string) ([]byte, error) {
	if tabID == "" {
		return raw, nil
	}
	fields, err := argumentFields(raw)
	if err != nil {
		return nil, err
	}
	if given, twice := fields[TabParam.Name]; twice && string(unquote(given)) != tabID {
		return nil, bad("two tabs are given, %s and %s", unquote(given), tabID).Try("give one")
	}
	fields[TabParam.Name] = json.RawMessage(textfmt.Quote(tabID))
	return json.Marshal(fields)
}

// References are the marks and the cursor in a call's arguments. Each implies the tab that it belongs to.
type References struct {
	Marks  []int
	Cursor string
}

// References returns the references in a call's arguments. Invalid arguments have none: the tool refuses them.
func (e *Entry) References(raw []byte) References {
	args, refers := reflect.New(e.args).Interface().(interface{ references() References })
	if !refers || e.decode(raw, args) != nil {
		return References{}
	}
	return args.references()
}

func givenMarks(marks ...*int) []int {
	var given []int
	for _, mark := range marks {
		if mark != nil {
			given = append(given, *mark)
		}
	}
	return given
}

func (a *ActArgs) references() References {
	var marks []int
	for _, step := range a.Steps {
		marks = append(marks, givenMarks(step.MarkID, step.Destination().MarkID)...)
	}
	return References{Marks: marks}
}

func (a *ObserveArgs) references() References {
	return References{Marks: givenMarks(a.RegionTarget().MarkID), Cursor: string(a.Cursor)}
}

func (a *ScreenshotArgs) references() References { return References{Marks: givenMarks(a.MarkID)} }
func (a *ElementArgs) references() References    { return References{Marks: givenMarks(a.MarkID)} }
func (a *CollectArgs) references() References    { return References{Marks: givenMarks(a.Ref)} }

func (a *ExtractArgs) references() References {
	return References{Marks: givenMarks(a.Ref), Cursor: string(a.Cursor)}
}

// RegionTarget reads the region as a mark, with or without its #, or else as a selector. No valid selector is a number.
func (a *ObserveArgs) RegionTarget() Target {
	if number, err := strconv.Atoi(strings.TrimPrefix(string(a.Region), "#")); err == nil {
		return Target{MarkID: &number}
	}
	return Target{Selector: string(a.Region)}
}

// TabCursor makes a cursor that names its tab, such as c2-14, from a place in that tab's content.
func TabCursor(tabID, place string) string {
	return "c" + strings.TrimPrefix(tabID, "tab_") + "-" + place
}

// SplitCursor undoes TabCursor. For a cursor that names no tab, tabID is "" and place is the whole cursor.
func SplitCursor(cursor string) (tabID, place string) {
	head, place, _ := strings.Cut(cursor, "-")
	number, namesTab := strings.CutPrefix(head, "c")
	if _, err := strconv.Atoi(number); err != nil || !namesTab || place == "" {
		return "", cursor
	}
	return "tab_" + number, place
}
