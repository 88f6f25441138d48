package view

import (
	"slices"
	"strings"

	"gateway/bridge/tab/page"
)

// This file shortens the report of a line of many controls, such as a toolbar, of which only a few have changed.

// minPiecesToShorten is how many pieces a line must have to be given only in part.
const minPiecesToShorten = 5

// withRewrittenLines returns c with a removed line and an added line as one changed line if they share a mark. Such a
// line has gained or lost a control, or one of its controls has a new mark.
func (c Changes) withRewrittenLines() Changes {
	removedWith := map[page.Ref]int{}
	for i, line := range c.Removed {
		for _, id := range page.Refs(line.Text) {
			removedWith[page.Ref{Doc: line.Doc, ID: id}] = i
		}
	}
	paired := map[int]bool{}
	result := Changes{Updated: slices.Clone(c.Updated)}
	for i, change := range result.Updated {
		for _, id := range page.Refs(change.Text) {
			removed, found := removedWith[page.Ref{Doc: change.Doc, ID: id}]
			if found && !paired[removed] && change.Sign == signAdded {
				paired[removed] = true
				result.Updated[i].Sign = signChanged
				result.Updated[i].was = c.Removed[removed].Text
				break
			}
		}
	}
	for i, line := range c.Removed {
		if !paired[i] {
			result.Removed = append(result.Removed, line)
			result.removedAt = append(result.removedAt, c.removedAt[i])
		}
	}
	return result
}

// changedPieces returns a changed line with "…" in place of the pieces that are as they were. A line that has lost a
// piece is given whole, and so is a table's row, whose cells are known by their places.
func changedPieces(change Change, entries map[page.Ref]Entry) string {
	was, now := piecesOf(change.was), piecesOf(change.Text)
	isRow := strings.Contains(change.Text, " | ")
	if len(now) < minPiecesToShorten || len(now) != len(was) || isRow || change.was == change.Text {
		return change.Text
	}
	const gap = "…"
	var kept []string
	for i, p := range now {
		entry, wasEntered := entries[page.Ref{Doc: change.Doc, ID: p.ref}]
		switch {
		case p.text != was[i].text || (wasEntered && !entry.isHeldBy(p)):
			kept = append(kept, strings.TrimSpace(p.text))
		case len(kept) == 0 || kept[len(kept)-1] != gap:
			kept = append(kept, gap)
		}
	}
	return strings.Join(kept, " ")
}
