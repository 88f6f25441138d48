package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// SnapshotPage serialises the page.
var SnapshotPage = declare[SnapshotArgs, Snapshot](Entry{
	Name:   "snapshot_rendered_page",
	Topic:  inspection,
	Help:   "Get the whole page as a tree, Markdown or HTML. A long one is saved to a file.",
	Traits: Traits{ReadOnly: true, OnTab: true},
})

// GetElement reads one element.
var GetElement = declare[ElementArgs, Element](Entry{
	Name:   "get_element",
	Topic:  inspection,
	Help:   "Get one element's text, HTML, attributes and box.",
	Traits: Traits{ReadOnly: true, OnTab: true, ShowsMessages: true, InRecipes: RecordedOutput},
})

// Fingerprint reports how the browser looks to pages.
var Fingerprint = declare[NoArgs, Identity](Entry{
	Name:   "get_fingerprint_profile",
	Topic:  inspection,
	Help:   "Report how the browser identifies itself to the page.",
	Traits: Traits{ReadOnly: true, OnTab: true},
})

// SavePDF prints the page.
var SavePDF = declare[PDFArgs, Saved](Entry{
	Name:   "save_pdf",
	Topic:  inspection,
	Help:   "Print the page to a PDF file.",
	Traits: Traits{OnTab: true, InRecipes: RecordedStep},
})

// SnapshotArgs are the arguments of snapshot_rendered_page.
type SnapshotArgs struct {
	Format        string `json:"format,omitempty" enum:"ax_tree markdown html unrendered_html" doc:"default ax_tree"`
	IdleMs        int    `json:"wait_until_idle_ms,omitempty" doc:"first wait until the page has been idle this long"`
	PierceShadow  *bool  `json:"pierce_shadow_dom,omitempty" doc:"html: include shadow DOM; default true"`
	Save          bool   `json:"save_to_disk,omitempty" doc:"also write it to a file"`
	ForceRerender bool   `json:"force_rerender,omitempty" doc:"first wait for a new frame"`
	Budget        *int   `json:"budget,omitempty" doc:"the maximum number of characters; default 12000, 0 for all"`
}

// Snapshot is the result of snapshot_rendered_page.
type Snapshot struct {
	Status
	Format    string `json:"format"`
	Title     string `json:"title"`
	URL       string `json:"url"`
	Content   string `json:"content"`
	Truncated bool   `json:"truncated,omitempty"`
	// Stats are about the whole content.
	Stats struct {
		EstimatedTokens int `json:"estimatedTokens"`
		ByteLength      int `json:"byteLength"`
	} `json:"stats"`
	FilePath string `json:"filePath,omitempty"`
}

// Text implements Result.
func (s *Snapshot) Text() string {
	content := strings.TrimSuffix(s.Content, "\n")
	if s.FilePath != "" && !s.Truncated {
		return lines(content, "saved to "+s.FilePath)
	}
	return content
}

// ElementArgs are the arguments of get_element.
type ElementArgs struct {
	MarkID   *int     `json:"mark_id,omitempty" also:"mark badge index num number id ref" doc:"the element by its mark"`
	Selector string   `json:"selector,omitempty" also:"element target css query" doc:"or by CSS selector, hidden ones too"`
	Nth      *int     `json:"nth,omitempty" doc:"which match, from 1"`
	Only     string   `json:"only,omitempty" also:"what" enum:"text html attributes box" doc:"print this part alone"`
	Budget   *int     `json:"budget,omitempty" doc:"the maximum number of characters; default 12000, 0 for all"`
	Styles   []string `json:"styles,omitzero" also:"style" help:"CSS properties, to get rule and line; [] for the main ones"`
}

// Target returns the arguments that name the element.
func (a ElementArgs) Target() Target {
	return Target{MarkID: a.MarkID, Selector: a.Selector, Nth: a.Nth}
}

func (a *ElementArgs) check() error {
	if !a.Target().Given() {
		return bad("no element is named").Try("give a mark or a selector")
	}
	if a.Styles != nil && a.Only != "" {
		return bad("both the styles and only the %s are asked for", a.Only).Try("choose one")
	}
	return a.Target().check()
}

// Element is the result of get_element. With Only set, its text form is that part alone.
type Element struct {
	Status
	Only       string            `json:"only,omitempty"`
	Tag        string            `json:"tag"`
	Visible    bool              `json:"visible"`
	Content    string            `json:"text"`
	HTML       string            `json:"html"`
	Attributes map[string]string `json:"attributes"`
	// Box is in CSS pixels from the top left of the tab's viewport.
	Box Rect `json:"box"`
	// Styles is set if they were asked for. The text form is then the box and the styles.
	Styles *Styles `json:"styles,omitempty"`
}

// Text implements Result.
func (e *Element) Text() string {
	var attributes []string
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		attributes = append(attributes, name+"="+textfmt.Quote(e.Attributes[name]))
	}
	box := fmt.Sprintf("x=%g y=%g width=%g height=%g", e.Box.X, e.Box.Y, e.Box.Width, e.Box.Height)
	if !e.Visible {
		box += " hidden"
	}
	if e.Styles != nil {
		return textfmt.EscapeMarks(lines(e.Styles.Element+" "+box, e.Styles.String()))
	}
	var text string
	switch e.Only {
	case "text":
		text = e.Content
	case "html":
		text = e.HTML
	case "attributes":
		text = lines(attributes...)
	case "box":
		text = box
	default:
		text = lines("text: "+e.Content, "box: "+box, "attributes: "+strings.Join(attributes, " "), "html: "+e.HTML)
	}
	return textfmt.EscapeMarks(text)
}

// Identity is the result of get_fingerprint_profile.
type Identity struct {
	Status
	Profile map[string]json.RawMessage `json:"profile"`
}

// Text implements Result.
func (i *Identity) Text() string {
	return listKeepingLast(
		slices.Sorted(maps.Keys(i.Profile)),
		"",
		func(name string) string { return name + ": " + string(unquote(i.Profile[name])) },
	)
}

// PDFArgs are the arguments of save_pdf.
type PDFArgs struct {
	Path      string `json:"path,omitempty" also:"file filename" doc:"default a new file in the state folder"`
	Paper     string `json:"paper,omitempty" also:"format" enum:"A4 A3 Letter Legal" doc:"default the page's own, or A4"`
	Landscape bool   `json:"landscape,omitempty" doc:"use landscape orientation"`
}

// Saved is the result of a tool that writes a file.
type Saved struct {
	Status
	FilePath string `json:"filePath"`
	Bytes    int64  `json:"bytes"`
}

// Text implements Result.
func (s *Saved) Text() string { return fmt.Sprintf("%s (%s)", s.FilePath, textfmt.Size(s.Bytes)) }
