package catalog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gateway/libs/textfmt"
)

// DefaultBudget is the most characters that a reply holds unless the caller says otherwise.
const DefaultBudget = 12000

// Observe reads the page.
var Observe = declare[ObserveArgs, View](Entry{
	Name:  "observe",
	Topic: primitives,
	Help: `Read the page as a person sees it, frames included. Controls are marks, [#ID role "name" states]; ` +
		`pass the ID to act. Not needed after an action, which says what changed.`,
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true},
})

// ObserveArgs are the arguments of observe.
type ObserveArgs struct {
	As               string `json:"as,omitempty" enum:"markdown text ax som components" help:"text has no marks, som only marks"`
	Region           Word   `json:"region,omitempty" help:"a mark or CSS selector to read alone"`
	Budget           *int   `json:"budget,omitempty" help:"max characters; default 12000, 0 for all"`
	Cursor           Word   `json:"cursor,omitempty" help:"from the end of the last view"`
	Limit            int    `json:"limit,omitempty" doc:"the maximum number of lines"`
	IncludeOffscreen *bool  `json:"include_offscreen,omitempty" doc:"false leaves out what is off screen"`
}

// Page says which page a reply is about.
type Page struct {
	URL      string `json:"url"`
	Title    string `json:"title"`
	TabID    string `json:"tab_id"`
	Revision int    `json:"revision"`
	// HTTPStatus is the status code of the page's document, or 0 if it was not loaded over HTTP.
	HTTPStatus int `json:"http_status,omitempty"`
}

// Header is the first line of a view.
func (p Page) Header() string {
	header := textfmt.Truncate(p.URL, 300) + " · " + p.TabID
	if p.Title != "" {
		header = textfmt.EscapeMarks(textfmt.Truncate(p.Title, 120)) + " · " + header
	}
	if p.HTTPStatus >= 400 {
		header += fmt.Sprintf(" · HTTP %d", p.HTTPStatus)
	}
	return header
}

// ViewPart is as much of a view as fits in one reply. Joining the Body of every part gives the whole view.
type ViewPart struct {
	Page
	As   string `json:"as"`
	Body string `json:"text"`
	// Offset is the number of characters in the earlier parts.
	Offset int `json:"offset"`
	// Total is the whole view's length, once its end has been reached.
	Total      int     `json:"total,omitempty"`
	NextCursor *string `json:"next_cursor"`
	Truncated  bool    `json:"truncated"`
	// PageTools are the tools that the page offers through WebMCP. Only a view's first part lists them.
	PageTools []PageTool `json:"page_tools,omitempty"`
	// Gate is set, in a view's first part, if the page has a CAPTCHA or an age check.
	Gate *Gate `json:"gate,omitempty"`
	// Prompts are the browser's own prompts that are open. Only observe lists them here.
	Prompts Prompts `json:"prompts,omitempty"`
	// MoreAbove is set when the view began where the page is scrolled to and the top is still to come.
	MoreAbove bool `json:"more_above,omitempty"`
	// PagePictures are the pictures that Body names. A caller gets them as Status.Pictures.
	PagePictures []Picture `json:"-"`
	MissedMessages
}

// Footer says how to get the rest, if there is any.
func (r *ViewPart) Footer() string {
	switch {
	case r.NextCursor == nil:
		return ""
	case r.MoreAbove:
		return "… more, also above: observe with cursor " + *r.NextCursor
	}
	return "… more: observe with cursor " + *r.NextCursor
}

// Printed returns the part with its header and footer, as commands print it.
func (r *ViewPart) Printed() string {
	return lines(
		r.Header(),
		r.Gate.Line(),
		r.Prompts.Lines(),
		r.MessageLines(),
		ListPageTools(r.PageTools),
		strings.TrimSuffix(r.Body, "\n"),
		r.Footer(),
	)
}

// View is the result of observe.
type View struct {
	Status
	ViewPart
	Count      int    `json:"count,omitempty"`
	NodeCount  int    `json:"nodeCount,omitempty"`
	Marks      []Mark `json:"marks,omitzero"`
	Components []Mark `json:"components,omitzero"`
}

// Text implements Result.
func (v *View) Text() string { return v.Printed() }

// Mark describes a numbered element.
type Mark struct {
	ID   int    `json:"id"`
	Role string `json:"role"`
	Name string `json:"name"`
	// Label is the same as Name. Both fields are part of the JSON that callers read.
	Label   string   `json:"text"`
	Tag     string   `json:"tag"`
	Type    string   `json:"type,omitempty"`
	Value   string   `json:"value,omitempty"`
	Href    string   `json:"href,omitempty"`
	State   []string `json:"state"`
	Actions []string `json:"actions"`
	// Region and RegionName are the role and name of the nearest landmark.
	Region     string `json:"region,omitempty"`
	RegionName string `json:"regionName,omitempty"`
	// Within is the text of the row, card or section that the element belongs to.
	Within string `json:"within,omitempty"`
	// Rect and Center are in CSS pixels from the top left of the tab's viewport.
	Rect   Rect  `json:"rect"`
	Center Point `json:"center"`
	// Line is the mark as the view shows it.
	Line string `json:"line"`
}

// WithContext returns the mark's line followed by the text of its row, which tells it from similar controls.
func (m Mark) WithContext() string {
	if m.Within == "" {
		return m.Line
	}
	return m.Line + " in " + quotePageText(m.Within)
}

// Point is a position in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Rect is a box in CSS pixels.
type Rect struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Find lists the marks that pass all filters.
var Find = declare[FindArgs, Found](Entry{
	Name:   "find",
	Topic:  primitives,
	Help:   "List the controls that pass all filters, with their marks and rows.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true, ShowsMessages: true},
})

// FindArgs are the arguments of find.
type FindArgs struct {
	Description      string `json:"description,omitempty" help:"in plain words; every word must fit"`
	Role             string `json:"role,omitempty" doc:"an ARIA role, or clickable"`
	Name             string `json:"name,omitempty" help:"part of the name or value, in any case"`
	Contains         string `json:"contains,omitempty" also:"text" doc:"the same as name"`
	Exact            bool   `json:"exact,omitempty" doc:"name must be the whole name"`
	Regex            string `json:"regex,omitempty" doc:"a JavaScript pattern for the name or value"`
	Within           string `json:"within,omitempty" help:"text of the row, card or section around it"`
	Tag              string `json:"tag,omitempty" doc:"an HTML tag name"`
	Selector         string `json:"selector,omitempty" also:"element target css query" doc:"a CSS selector"`
	Limit            *int   `json:"limit,omitempty" doc:"the maximum number of marks; default 25, 0 for all"`
	IncludeOffscreen *bool  `json:"include_offscreen,omitempty" doc:"false leaves out what is off screen"`
}

// Found is the result of find.
type Found struct {
	Status
	Count int    `json:"count"`
	Total int    `json:"total"`
	Marks []Mark `json:"marks"`
	Body  string `json:"text"`
	// Confidence is 1 divided by the number of controls that a description fits.
	Confidence float64 `json:"confidence,omitempty"`
	// Candidates are the nearest controls, if a description fits none.
	Candidates []Candidate `json:"candidates,omitempty"`
}

// Candidate is a control that nearly matches a description.
type Candidate struct {
	Mark
	// Lacks are the description's words that neither the control nor its row contains.
	Lacks []string `json:"lacks,omitempty"`
	// Unasked are words in the control's name that the description lacks, and that change its meaning.
	Unasked []string `json:"unasked,omitempty"`
}

// String leaves out the mark's brackets, so that no command which reads a mark from a pipe acts on a candidate.
func (c Candidate) String() string {
	c.Line = strings.TrimSuffix(strings.TrimPrefix(c.Line, "["), "]")
	text := "near: " + c.WithContext()
	if len(c.Lacks) > 0 {
		text += ", lacks " + quotePageText(strings.Join(c.Lacks, ", "))
	}
	if len(c.Unasked) > 0 {
		text += ", also says " + quotePageText(strings.Join(c.Unasked, ", "))
	}
	return text
}

// Text implements Result.
func (f *Found) Text() string {
	switch {
	case f.Total == 0:
		parts := []string{"no match"}
		for _, candidate := range f.Candidates {
			parts = append(parts, candidate.String())
		}
		return lines(parts...)
	case f.Total > f.Count:
		return fmt.Sprintf("%s\n… %d more: narrow the search or raise limit", f.Body, f.Total-f.Count)
	}
	return f.Body
}

// MarksIn returns the numbers of the marks in a view's text, in order.
func MarksIn(text string) []int {
	const quoted = `"(?:[^"\\]|\\.)*"`
	// The first alternative consumes an escaped bracket, so that a page's own text cannot pass for a mark. The second
	// matches [#ID role "name" states], and its group is the ID.
	mark := regexp.MustCompile(`\\\[|\[#(\d+)(?: [a-z][a-z-]*)? ` + quoted + `(?:` + quoted + `|[^\]"\n])*\]`)
	var numbers []int
	for _, match := range mark.FindAllStringSubmatch(text, -1) {
		if number, err := strconv.Atoi(match[1]); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// HasContent reports whether a result carries the text of a page or a file.
func HasContent(result Result) bool {
	switch result := result.(type) {
	case *View, *Extracted, *PageRead, *FileRead, *Fetched:
		return true
	case *Navigated:
		return result.View != nil
	case *Acted:
		hasOutput := func(step StepOutcome) bool { return step.Output != "" }
		return result.View != nil || slices.ContainsFunc(result.Steps, hasOutput)
	}
	return false
}
