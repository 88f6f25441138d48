package view

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
)

const (
	// mostChoices is how many controls of one document are described. An ordinal or a superlative needs a whole list.
	mostChoices = 400
	mostCounted = 2000
	// shortestEcho is the length from which a text that is part of a description is no coincidence.
	shortestEcho = 20
)

// sought is what script/view/choices.ts is told of a description.
type sought struct {
	Description string   `json:"description"`
	Clues       []string `json:"clues"`
	Quotations  []string `json:"quotations"`
	Most        int      `json:"most"`
}

// choices is the script's answer for one document.
type choices struct {
	Found      json.RawMessage    `json:"found"`
	Partial    bool               `json:"partial"`
	Frames     []protocol.FrameID `json:"frames"`
	Heading    string             `json:"heading"`
	Title      string             `json:"title"`
	MonthFirst bool               `json:"monthFirst"`
	Scrolls    bool               `json:"scrolls"`
}

// Choices lists the controls of every frame, with any plain texts that a description quotes.
func (r *Reader) Choices(ctx context.Context, description string) (match.Page, error) {
	parsed := match.ParseDescription(description)
	request := sought{
		Description: description,
		Clues:       parsed.Clues(),
		Quotations:  parsed.Quotations(),
		Most:        mostChoices,
	}
	if parsed.Counts() {
		request.Most = mostCounted
	}
	all := match.Page{URL: r.Tab.URL()}
	err := r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		own, err := page.Read[choices](ctx, doc, "choices", request)
		if err != nil {
			return nil, err
		}
		controls, err := controlsIn(ctx, doc, own.Found)
		for _, control := range controls {
			dropEchoes(control, description)
		}
		all.Controls = append(all.Controls, controls...)
		all.Partial = all.Partial || own.Partial
		if doc.Parent() == nil {
			all.Heading, all.Title = own.Heading, own.Title
			all.MonthFirst = own.MonthFirst
			all.Scrolls = own.Scrolls
		}
		return own.Frames, err
	})
	return all, err
}

// controlsIn decodes a document's controls, and gives each its mark.
func controlsIn(ctx context.Context, doc *page.Doc, found json.RawMessage) ([]*match.Control, error) {
	var controls []*match.Control
	var elements []Element
	if err := errors.Join(json.Unmarshal(found, &controls), json.Unmarshal(found, &elements)); err != nil {
		return nil, err
	}
	for i := range elements {
		elements[i].Doc = doc
	}
	marks, err := Marks(ctx, elements)
	for i, mark := range marks {
		controls[i].Mark = mark
	}
	return controls, err
}

// dropEchoes blanks the texts around a control that only repeat the description, as a tutorial's do.
// They would account for every word, whichever control they stood beside.
func dropEchoes(control *match.Control, description string) {
	isEcho := func(text string) bool {
		text = strings.TrimSuffix(text, "…")
		return len(text) > shortestEcho && strings.HasPrefix(description, text) && strings.Count(text, " ") > 2
	}
	for _, row := range control.Rows {
		if at := slices.IndexFunc(row.Texts, isEcho); at >= 0 && !row.Item {
			row.Texts[at] = ""
		}
	}
	if isEcho(control.Near) && control.Name != "" {
		control.Near = ""
	}
}
