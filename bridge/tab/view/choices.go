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
	// maxChoices limits the controls that one document describes.
	maxChoices = 400
	// maxCountedChoices is the limit for a description such as "the last" or "the cheapest", which needs a whole list.
	maxCountedChoices = 2000
	// dropEchoes takes a text for a copy of the description only if the text has more bytes and spaces than this. A
	// shorter text could match by chance.
	echoLength = 20
	echoSpaces = 2
)

// choicesRequest is the argument of the script's choices method, in script/view/choices.ts.
type choicesRequest struct {
	Description string `json:"description"`
	// Clues are the description's words. They decide which controls to keep if there are too many.
	Clues []string `json:"clues"`
	// Quotations are the texts that the description may mean although they are not controls.
	Quotations []string `json:"quotations"`
	Limit      int      `json:"most"`
}

// choicesReply is that method's answer for one document. match.Page explains the fields.
type choicesReply struct {
	Found      json.RawMessage    `json:"found"`
	Partial    bool               `json:"partial"`
	Frames     []protocol.FrameID `json:"frames"`
	Heading    string             `json:"heading"`
	Title      string             `json:"title"`
	MonthFirst bool               `json:"monthFirst"`
	Scrolls    bool               `json:"scrolls"`
}

// Choices returns the elements among which the matcher can look for a description in natural language: the controls of
// every frame, and the plain texts that the description quotes.
func (r *Reader) Choices(ctx context.Context, description string) (match.Page, error) {
	parsed := match.ParseDescription(description)
	request := choicesRequest{
		Description: description,
		Clues:       parsed.SearchWords(),
		Quotations:  parsed.Quotations(),
		Limit:       maxChoices,
	}
	if parsed.PicksFromList() {
		request.Limit = maxCountedChoices
	}
	all := match.Page{URL: r.Tab.URL()}
	err := r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
		reply, err := page.Read[choicesReply](ctx, doc, "choices", request)
		if err != nil {
			return nil, err
		}
		controls, err := decodeControls(ctx, doc, reply.Found)
		for _, control := range controls {
			dropEchoes(control, description)
		}
		all.Controls = append(all.Controls, controls...)
		all.Partial = all.Partial || reply.Partial
		if doc.Parent() == nil {
			all.Heading = reply.Heading
			all.Title = reply.Title
			all.MonthFirst = reply.MonthFirst
			all.Scrolls = reply.Scrolls
		}
		return reply.Frames, err
	})
	return all, err
}

// decodeControls decodes a document's controls and gives each its mark. Every JSON object in found has the fields of
// both a match.Control and an Element.
func decodeControls(ctx context.Context, doc *page.Doc, found json.RawMessage) ([]*match.Control, error) {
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

// dropEchoes blanks the texts around a control that merely repeat the description, as the instructions of a tutorial
// do. Such a text contains every word of the description, so any control beside it would seem to match. The texts of a
// list item are kept, and so is the text near a control that has no name.
func dropEchoes(control *match.Control, description string) {
	isEcho := func(text string) bool {
		text = strings.TrimSuffix(text, "…")
		isLong := len(text) > echoLength && strings.Count(text, " ") > echoSpaces
		return isLong && strings.HasPrefix(description, text)
	}
	for _, row := range control.Rows {
		if i := slices.IndexFunc(row.Texts, isEcho); i >= 0 && !row.Item {
			row.Texts[i] = ""
		}
	}
	if isEcho(control.Near) && control.Name != "" {
		control.Near = ""
	}
}
