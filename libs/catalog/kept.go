package catalog

import (
	"maps"
	"slices"
	"strings"

	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// Kept is what a recipe knows of a target besides its role and name. With any of it, the target is found by its meaning:
// a slight rewording is followed, and a name that only contains the wanted one is not.
type Kept struct {
	Strict   bool              `json:"strict,omitempty" is:"unlisted" doc:"find the target as a recipe does"`
	Row      []string          `json:"row,omitempty" is:"unlisted" doc:"a whole text of its row or card"`
	Column   string            `json:"column,omitempty" is:"unlisted" doc:"the header above the first text of row"`
	Section  []string          `json:"section,omitempty" is:"unlisted" doc:"a heading that it stands under"`
	Region   string            `json:"region,omitempty" is:"unlisted" enum:"main top banner navigation complementary contentinfo dialog" doc:"the part of the page"`
	Near     string            `json:"near,omitempty" is:"unlisted" doc:"the text beside it"`
	Beside   []string          `json:"beside,omitempty" is:"unlisted" doc:"controls in its group, of which one must still be"`
	Frame    string            `json:"frame,omitempty" is:"unlisted" doc:"the title, name or file of its frame"`
	Fallback map[string]string `json:"fallback,omitempty" is:"unlisted" doc:"its test, field, href, id or icon"`
	Unlike   []string          `json:"unlike,omitempty" is:"unlisted" doc:"a name or heading that is another's, and no rewording"`
	Twin     bool              `json:"twin,omitempty" is:"unlisted" doc:"it has look-alikes, so its fallback or nth must tell"`
}

// FallbackKinds are the keys of Fallback, the most lasting first.
var FallbackKinds = []string{"test", "field", "href", "id", "icon"}

// ByMeaning reports whether any of it is given.
func (k Kept) ByMeaning() bool {
	return k.Strict || k.Twin || len(k.Row)+len(k.Section)+len(k.Beside)+len(k.Fallback)+len(k.Unlike) > 0 ||
		k.Column+k.Region+k.Near+k.Frame != ""
}

func (k Kept) check() error {
	for _, kind := range slices.Sorted(maps.Keys(k.Fallback)) {
		if !slices.Contains(FallbackKinds, kind) {
			return bad("there is no fallback %.40q", kind).Try("%s", spelling.Suggest(kind, FallbackKinds))
		}
	}
	return nil
}

// Phrase names a target that is found by its meaning.
func (t Target) Phrase() string {
	parts := []string{t.Role}
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				parts = append(
					parts,
					strings.TrimSpace(label+" "+textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(text, 200)))),
				)
			}
		}
	}
	add("", t.Name)
	add("with selector", t.Selector)
	add("near", t.Near)
	add("in the row", t.Row...)
	add("under", t.Section...)
	add("within", t.Within)
	add("in the frame", t.Frame)
	return strings.TrimSpace(strings.Join(parts, " "))
}

// The events of Then.
const (
	DialogEvent   = "dialog"
	DownloadEvent = "download"
	TabEvent      = "tab"
	ChangeEvent   = "change"
)

// Then is what must follow from a step.
type Then struct {
	Path    string `json:"path,omitempty" doc:"the end of the URL's path; * stands for any one part"`
	Says    string `json:"says,omitempty" doc:"words of a line that it brings, or of its dialog, in any order and case"`
	Event   string `json:"event,omitempty" enum:"dialog download tab change" doc:"what must happen"`
	State   string `json:"state,omitempty" enum:"expanded collapsed checked unchecked" doc:"of the toggle that is pressed; if it holds already, nothing is pressed"`
	NoAlert bool   `json:"no_alert,omitempty" doc:"no alert, error or invalid field may come"`
}

// Moved says that a target was found although it has changed.
type Moved struct {
	// Destination is set if it is where a drag ends.
	Destination bool   `json:"destination,omitempty"`
	Was         Target `json:"was"`
	Now         Target `json:"now"`
}

func (m Moved) String() string {
	if m.Was.Phrase() == m.Now.Phrase() {
		return m.Was.Phrase() + " has moved, or has a look-alike now"
	}
	return m.Was.Phrase() + " is now " + m.Now.Phrase()
}
