package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"gateway/libs/textfmt"
)

// PageState measures the page.
var PageState = declare[NoArgs, PageStateResult](Entry{
	Name:   "page_state",
	Topic:  primitives,
	Help:   "Get the page's revision (for diff), URL, title and size.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true},
})

// Diff compares the page with an earlier revision.
var Diff = declare[DiffArgs, Diffed](Entry{
	Name:   "diff",
	Topic:  primitives,
	Help:   "Get what changed on the page since an earlier revision.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true, ShowsMessages: true},
})

// TakeScreenshot captures the page.
var TakeScreenshot = declare[ScreenshotArgs, Captured](Entry{
	Name:   "take_screenshot",
	Topic:  inspection,
	Help:   "Capture the viewport, the full page or one element.",
	Traits: Traits{ReadOnly: true, OnTab: true, Remote: true},
})

// EvaluateJavaScript runs a script in the page.
var EvaluateJavaScript = declare[EvaluateArgs, Evaluated](Entry{
	Name:  "evaluate_javascript",
	Topic: inspection,
	Help:  "Run a JavaScript expression, function or async body in the page, and get JSON. Prefer act.",
	Traits: Traits{
		Destructive:  true,
		OnTab:        true,
		Switch:       EvaluationSwitch,
		ReturnsData:  true,
		InRecipes:    RecordedOutput,
		FailsPartway: true,
	},
})

// State measures one revision of a page.
type State struct {
	Revision  int    `json:"revision"`
	URL       string `json:"url"`
	Title     string `json:"title"`
	IsLoading bool   `json:"isLoading"`
	Marks     int    `json:"marks"`
	NodeCount int    `json:"nodeCount"`
	Height    int    `json:"height"`
	ScrollY   int    `json:"scrollY"`
	TextLen   int    `json:"textLen"`
	TextHash  string `json:"textHash"`
	// Time is in milliseconds since 1970.
	Time int64 `json:"ts"`
}

// PageStateResult is the result of page_state.
type PageStateResult struct {
	Status
	State State `json:"state"`
}

// Text implements Result.
func (s *PageStateResult) Text() string {
	state := s.State
	text := fmt.Sprintf(
		"revision %d · %s · %s\n%d marks, %d elements, %d characters, %d px high, scrolled to %d",
		state.Revision,
		textfmt.EscapeMarks(textfmt.Truncate(state.Title, 120)),
		textfmt.Truncate(state.URL, 300),
		state.Marks,
		state.NodeCount,
		state.TextLen,
		state.Height,
		state.ScrollY,
	)
	if state.IsLoading {
		text += ", loading"
	}
	return text
}

// DiffArgs are the arguments of diff.
type DiffArgs struct {
	Since *int `json:"since,omitempty" is:"signed" help:"a revision; -1 for the last one read; default the oldest kept"`
}

// Change is one measure before and after.
type Change struct {
	From any `json:"from"`
	To   any `json:"to"`
}

// Diffed is the result of diff.
type Diffed struct {
	Status
	From    *int              `json:"from"`
	To      int               `json:"to"`
	Changed bool              `json:"changed"`
	Changes map[string]Change `json:"changes"`
	// Lines are those of the view that came (+), went (-) or changed (~).
	Lines []string `json:"lines,omitempty"`
	Note  string   `json:"note,omitempty"`
}

// Text implements Result.
func (d *Diffed) Text() string {
	if d.From == nil {
		return d.Note
	}
	if !d.Changed {
		return fmt.Sprintf("nothing changed since revision %d", *d.From)
	}
	parts := []string{fmt.Sprintf("revision %d → %d", *d.From, d.To), d.Note}
	for _, name := range slices.Sorted(maps.Keys(d.Changes)) {
		if name == "textHash" {
			continue // A hash tells a reader nothing. The lines show how the text changed.
		}
		change := d.Changes[name]
		line := fmt.Sprintf("%s: %.300s → %.300s", name, fmt.Sprint(change.From), fmt.Sprint(change.To))
		parts = append(parts, textfmt.EscapeMarks(line))
	}
	return lines(append(parts, d.Lines...)...)
}

// ScreenshotArgs are the arguments of take_screenshot.
type ScreenshotArgs struct {
	FullPage         bool   `json:"full_page,omitempty" doc:"the whole page, not only the viewport"`
	MarkID           *int   `json:"mark_id,omitempty" also:"mark badge id" doc:"one element, by mark"`
	Selector         string `json:"selector,omitempty" also:"element target css query" doc:"one element, by CSS selector"`
	Marks            bool   `json:"marks,omitempty" help:"draw and list the marks"`
	Detail           string `json:"detail,omitempty" enum:"full economy markdown" doc:"with marks: full is a PNG, economy a small JPEG, markdown no image"`
	IncludeOffscreen bool   `json:"include_offscreen,omitempty" doc:"with marks: also list those outside the picture"`
	MaxWidth         *int   `json:"max_width,omitempty" help:"pixels; default 768, 0 for native"`
	Format           string `json:"format,omitempty" enum:"jpeg png" doc:"default jpeg"`
	Quality          *int   `json:"quality,omitempty" doc:"JPEG quality, up to 100; default 70"`
	Compare          string `json:"compare,omitempty" also:"baseline" help:"an earlier screenshot's path"`
}

func (a *ScreenshotArgs) check() error {
	switch {
	case a.Quality != nil && *a.Quality > 100:
		return bad("quality is %d", *a.Quality).Try("give 0 to 100")
	case a.FullPage && (a.MarkID != nil || a.Selector != ""):
		return bad("both the full page and one element are asked for").Try("choose one")
	}
	return nil
}

// Screenshot is a picture, and the file that it was saved to.
type Screenshot struct {
	FilePath string `json:"filePath"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	MimeType string `json:"mimeType"`
	Image    []byte `json:"base64Image,omitempty"`
	// Area is what the picture shows, relative to the viewport.
	Area Rect `json:"area,omitzero"`
}

// Captured is the result of take_screenshot.
type Captured struct {
	Status
	Screenshot *Screenshot `json:"screenshot,omitempty"`
	Marks      []Mark      `json:"marks,omitzero"`
	Note       string      `json:"note,omitempty"`
	// Comparison is set if the page was compared with an earlier picture.
	Comparison *Comparison `json:"comparison,omitempty"`
}

// Text implements Result.
func (c *Captured) Text() string {
	if c.Comparison != nil {
		return lines(c.Comparison.describe(c.Screenshot), c.Note)
	}
	var parts []string
	if shot := c.Screenshot; shot != nil {
		parts = append(parts, fmt.Sprintf("%s (%dx%d)", shot.FilePath, shot.Width, shot.Height))
	}
	parts = append(parts, c.Note)
	// 500 characters are left for the path, the note and the line that counts the marks that do not fit.
	room := DefaultBudget - 500
	for i, mark := range c.Marks {
		room -= len(mark.Line) + 1
		if room < 0 {
			parts = append(parts, fmt.Sprintf("… %d more: observe with as=som lists every mark", len(c.Marks)-i))
			break
		}
		parts = append(parts, mark.Line)
	}
	return lines(parts...)
}

// EvaluateArgs are the arguments of evaluate_javascript.
type EvaluateArgs struct {
	Script    string `json:"script" is:"required" also:"code js expression javascript" doc:"the JavaScript to run"`
	Budget    *int   `json:"budget,omitempty" doc:"the maximum number of characters of the value; default 12000, 0 for all"`
	TimeoutMs *int   `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait, in milliseconds; default 15000"`
}

// Evaluated is the result of evaluate_javascript.
type Evaluated struct {
	Status
	// Result is the value or, when Truncated, a string with the start of its JSON.
	Result    json.RawMessage `json:"result"`
	Truncated bool            `json:"truncated,omitempty"`
	Total     int             `json:"total,omitempty"`
	Dialog    *Dialog         `json:"dialog,omitempty"`
}

// Text implements Result.
func (e *Evaluated) Text() string {
	switch {
	case e.Dialog != nil:
		return (&Effect{Dialog: e.Dialog}).Events()
	case e.Truncated:
		return string(unquote(e.Result)) + "…"
	}
	return string(e.Result)
}
