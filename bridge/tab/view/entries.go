package view

import (
	"slices"
	"strings"

	"gateway/bridge/tab/page"
)

// This file remembers what steps have entered, so that a reply does not tell the caller its own input again.

// maxEntries is how many of a tab's latest entries are kept.
const maxEntries = 200

// Entry is what a step has done to a control, and has verified.
type Entry struct {
	Ref page.Ref
	// Values are the forms in which the step's line or the caller knows the field's value.
	Values []string
	// IsSecret is set if the field got a secret, so that its mark says only "filled".
	IsSecret bool
	// Checked is set if the step has checked or unchecked the control.
	Checked *bool
}

type entryLog struct {
	// count is the number of entries ever made, and latest holds the last of them.
	count  int
	latest []Entry
}

// NoteEntry records what a step has entered.
func (r *Reader) NoteEntry(entry Entry) {
	excess := max(0, len(r.entries.latest)+1-maxEntries)
	r.entries.latest = append(r.entries.latest[excess:], entry)
	r.entries.count++
}

// since returns the last entry of each control, among those that were made after a snapshot.
func (l *entryLog) since(snapshot *Snapshot) map[page.Ref]Entry {
	entries := map[page.Ref]Entry{}
	for _, entry := range l.latest[max(0, len(l.latest)-(l.count-snapshot.lastEntry)):] {
		entries[entry.Ref] = entry
	}
	return entries
}

// enteredStates are the states that follow from giving a field a value or a tick.
var enteredStates = []string{"value", "filled", "placeholder", "hint", "checked", "pressed", "mixed"}

// explains reports whether a control shows just what was entered, and nothing else about it has changed.
func (e Entry) explains(was, now piece) bool {
	return was.key(enteredStates...) == now.key(enteredStates...) && !now.has("invalid") && e.isHeldBy(now)
}

// isHeldBy reports whether a control shows what was entered.
func (e Entry) isHeldBy(now piece) bool {
	switch {
	case e.Checked != nil:
		return now.has("checked", "pressed") == *e.Checked && !now.has("mixed")
	case e.IsSecret:
		return now.has("filled")
	default:
		isShown := func(value string) bool { return strings.TrimSpace(value) == strings.TrimSpace(now.value()) }
		return slices.ContainsFunc(e.Values, isShown) && !now.has("filled")
	}
}

// undoneEntries returns the lines of the fields that the page has put back as they were before a step's entry. They are
// in no comparison, but the step's line alone would mislead.
func (c Comparison) undoneEntries(entries map[page.Ref]Entry) []Change {
	if len(entries) == 0 {
		return nil
	}
	isUpdated := map[Line]bool{}
	for _, change := range c.Updated {
		isUpdated[change.Line] = true
	}
	var undone []Change
	for _, line := range c.After.Lines {
		isUndone := func(p piece) bool {
			entry, wasEntered := entries[page.Ref{Doc: line.Doc, ID: p.ref}]
			return wasEntered && (p.isField() || entry.Checked != nil) && !entry.isHeldBy(p)
		}
		if !isUpdated[line] && slices.ContainsFunc(piecesOf(line.Text), isUndone) {
			undone = append(undone, Change{Line: line, Sign: signChanged, at: unknownIndex})
		}
	}
	return undone
}

// isNews reports whether a changed line says more than the steps' own lines have. Nor is it news in which directions an
// area can be scrolled, since that changes whenever a step scrolls its target into view.
func isNews(change Change, entries map[page.Ref]Entry) bool {
	was, now := piecesOf(change.was), piecesOf(change.Text)
	hasMoved := change.was == change.Text
	if hasMoved || len(was) != len(now) {
		return true
	}
	for i := range now {
		entry, wasEntered := entries[page.Ref{Doc: change.Doc, ID: now[i].ref}]
		switch {
		case was[i].ref != now[i].ref:
			return true
		case wasEntered && !entry.explains(was[i], now[i]):
			return true
		case !wasEntered && was[i].key("more") != now[i].key("more"):
			return true
		case was[i].has("more") != now[i].has("more"):
			return true
		}
	}
	return false
}
