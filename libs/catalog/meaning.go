package catalog

import (
	"maps"
	"slices"
	"strings"

	"gateway/libs/spelling"
	"gateway/libs/textfmt"
)

// TargetContext is what a recipe records about a target besides its role and name. If any field is set, the target is
// matched by its meaning: a slightly reworded name still matches, but a name that merely contains it does not.
type TargetContext struct {
	Strict   bool              `json:"strict,omitempty" is:"unlisted" doc:"find the target as a recipe does"`
	Row      []string          `json:"row,omitempty" is:"unlisted" doc:"texts in the target's row or card, each in full"`
	Column   string            `json:"column,omitempty" is:"unlisted" doc:"the header above the first text of row"`
	Section  []string          `json:"section,omitempty" is:"unlisted" doc:"headings above the target"`
	Region   string            `json:"region,omitempty" is:"unlisted" enum:"main top banner navigation complementary contentinfo dialog" doc:"the part of the page"`
	Near     string            `json:"near,omitempty" is:"unlisted" doc:"the text beside it"`
	Beside   []string          `json:"beside,omitempty" is:"unlisted" doc:"neighbouring controls, of which at least one must still be there"`
	Frame    string            `json:"frame,omitempty" is:"unlisted" doc:"the title, name or file of its frame"`
	Fallback map[string]string `json:"fallback,omitempty" is:"unlisted" doc:"attributes that identify it: test, field, href, id or icon"`
	Unlike   []string          `json:"unlike,omitempty" is:"unlisted" doc:"names or headings of other controls, which must not be taken for a rewording"`
	Twin     bool              `json:"twin,omitempty" is:"unlisted" doc:"identical controls exist, so fallback or nth must tell them apart"`
}

// FallbackKinds are the keys of Fallback, starting with the one that is least likely to change.
var FallbackKinds = []string{"test", "field", "href", "id", "icon"}

// ByMeaning reports whether any field is set, so that the target is matched by its meaning.
func (k TargetContext) ByMeaning() bool {
	hasText := k.Column != "" || k.Region != "" || k.Near != "" || k.Frame != ""
	listed := len(k.Row) + len(k.Section) + len(k.Beside) + len(k.Fallback) + len(k.Unlike)
	return k.Strict || k.Twin || hasText || listed > 0
}

func (k TargetContext) check() error {
	for _, kind := range slices.Sorted(maps.Keys(k.Fallback)) {
		if !slices.Contains(FallbackKinds, kind) {
			return bad("there is no fallback %.40q", kind).Try("%s", spelling.Suggest(kind, FallbackKinds))
		}
	}
	return nil
}

// Phrase describes a target for a message, such as: button "Delete" in the row "Ada".
func (t Target) Phrase() string {
	parts := []string{t.Role}
	add := func(label string, texts ...string) {
		for _, text := range texts {
			if text != "" {
				parts = append(parts, label+quotePageText(textfmt.Truncate(text, 200)))
			}
		}
	}
	add("", t.Name)
	add("with selector ", t.Selector)
	add("near ", t.Near)
	add("in the row ", t.Row...)
	add("under ", t.Section...)
	add("within ", t.Within)
	add("in the frame ", t.Frame)
	return strings.TrimSpace(strings.Join(parts, " "))
}

// The events of Then.
const (
	DialogEvent   = "dialog"
	DownloadEvent = "download"
	TabEvent      = "tab"
	ChangeEvent   = "change"
)

// Then describes the outcome that a step must have. The step fails without it.
type Then struct {
	Path    string `json:"path,omitempty" doc:"the end of the URL's path; * stands for any one part"`
	Says    string `json:"says,omitempty" doc:"words of a line or a dialog that must appear, in any order and case"`
	Event   string `json:"event,omitempty" enum:"dialog download tab change" doc:"what must happen"`
	State   string `json:"state,omitempty" enum:"expanded collapsed checked unchecked" doc:"the toggle's state afterwards; if it has that state already, nothing is pressed"`
	NoAlert bool   `json:"no_alert,omitempty" doc:"fail if an alert, an error message or an invalid field appears"`
}

// Moved says that a target was found although it has changed.
type Moved struct {
	// Destination is set if the target is the end of a drag.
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
