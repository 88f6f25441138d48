// Package popup lets a person who sees only a tab's picture use what the browser draws outside the page: the list of a
// select, the pickers of dates and colours, and the file chooser. It closes or holds back the browser's own pop-up, and
// describes it for the HUD to draw. It also reads the selected text, since the person's clipboard is not the browser's.
package popup

import (
	"context"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

const (
	// Files is the Kind of a file chooser.
	Files = "files"
	// pageTimeout is how long a page has to answer a call that the person is waiting for.
	pageTimeout = time.Second
)

// Popup describes one of the browser's pop-ups. It mirrors Popup in hud/src/types.ts.
type Popup struct {
	// Kind is "select", Files, or the type of an input, such as "date" or "color".
	Kind string `json:"kind"`
	// Label is the control's label, or "".
	Label string `json:"label"`
	// Rect is the control's box in the tab's viewport. It is nil if that is not known.
	Rect *catalog.Rect `json:"rect"`
	// Value is the input's value. For a select, it is the position of the selected option in Options, or "-1".
	Value   string   `json:"value"`
	Options []Option `json:"options,omitempty"`
	// Min, Max and Step are the input's attributes.
	Min  string `json:"min,omitempty"`
	Max  string `json:"max,omitempty"`
	Step string `json:"step,omitempty"`
	// FileInput is set for a file chooser.
	FileInput *page.FileInput `json:"takes,omitempty"`

	doc *page.Doc
}

// Option is one entry of a select's list.
type Option struct {
	Label string `json:"label"`
	// Group is the label of the option's group, or "".
	Group    string `json:"group"`
	Disabled bool   `json:"disabled"`
}

// closePicker starts closing the picker that the browser has open in a document. The reply is a *Popup, or nil.
func closePicker(doc *page.Doc) page.Reply { return doc.StartUnqueued("closePicker") }

// isFrozen reports whether a dialog keeps the tab's scripts from running.
func isFrozen(tab *page.Tab) bool { return tab.Dialog() != nil || tab.CheckBlocked() != nil }

// CloseAll closes the pickers that the browser has open in some tabs. A choice that a picker is showing is committed,
// so that an agent reads what the person has seen.
func CloseAll(ctx context.Context, tabs []*page.Tab) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	var replies []page.Reply
	for _, tab := range tabs {
		if isFrozen(tab) {
			continue
		}
		for _, doc := range tab.Docs() {
			replies = append(replies, closePicker(doc))
		}
	}
	for _, reply := range replies {
		_, _ = page.Receive[*Popup](ctx, reply) // A busy page closes its picker as soon as it is free.
	}
}

// placeInTab converts a box in a document's viewport to the tab's viewport. It returns nil if an agent's call is using
// the tab, or the document's frame cannot be found.
func placeInTab(ctx context.Context, doc *page.Doc, box *catalog.Rect) *catalog.Rect {
	if doc.Parent() == nil {
		return box
	}
	release, ok := doc.Tab.TryEnqueue()
	if !ok {
		return nil
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	for parent := doc.Parent(); parent != nil; parent = parent.Parent() {
		if parent.SyncNodes(ctx) != nil {
			return nil
		}
	}
	placement, err := view.PlacementOf(ctx, doc)
	if err != nil {
		return nil
	}
	return new(placement.Rect(*box))
}
