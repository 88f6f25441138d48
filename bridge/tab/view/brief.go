package view

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// This file writes the brief form of an action's changes, which has only the news. entries.go recognises the caller's
// own input, lists.go folds the calendars and lists that have opened, and shorten.go cuts long lines down.

const (
	// minGoneLines is how many lines a block without a role must have to be reported as a whole when it goes.
	minGoneLines = 3
	// removedLinesOfMany is how many removed lines are given if there are more than maxRemovedLines.
	removedLinesOfMany = 3
	// replacedShare is the share of both views that must differ for the page to count as replaced.
	replacedShare = 0.7
)

// Comparison is two snapshots and the changes between them.
type Comparison struct {
	Before, After *Snapshot
	Changes
	// EndsWithTyping is set if the last input was text, so that a list which has opened holds suggestions for it.
	EndsWithTyping bool
}

// ReplacesPage reports whether so little of the page is left that its new view is clearer than the changes.
func (c Comparison) ReplacesPage() bool {
	added := 0
	for _, change := range c.Updated {
		if change.Sign == signAdded {
			added++
		}
	}
	isMostOf := func(count int, snapshot *Snapshot) bool {
		return snapshot.Whole && count > maxRemovedLines && float64(count) >= replacedShare*float64(len(snapshot.Lines))
	}
	return isMostOf(len(c.Removed), c.Before) && isMostOf(added, c.After)
}

// Brief renders the changes as Render does, but without the lines that are no news. After must be the latest reading
// of the page.
func (r *Reader) Brief(ctx context.Context, c Comparison, budget int) []string {
	c.Changes = c.withRewrittenLines()
	entries := r.entries.since(c.Before)
	// The line of a single field costs little, and shows the caller the value as the page has it.
	known := entries
	if len(entries) == 1 {
		known = nil
	}
	var updated []Change
	for _, change := range c.foldOpenedLists(ctx) {
		isNoise := change.Sign == signChanged && !isNews(change, known)
		if isNoise || c.isRebuiltWrapper(change) {
			continue
		}
		change.Text = changedPieces(change, known)
		updated = append(updated, change)
	}
	updated = append(updated, c.undoneEntries(entries)...)
	return appendUpdated(c.removals(), updated, budget)
}

// isRebuiltWrapper reports whether a line only has a new number for a mark that says nothing about itself.
func (c Comparison) isRebuiltWrapper(change Change) bool {
	pieces := piecesOf(change.Text)
	if change.Sign != signAdded || len(pieces) != 1 || !isWrapper(pieces[0]) {
		return false
	}
	return slices.ContainsFunc(c.Removed, func(line Line) bool { return gist(line.Text) == gist(change.Text) })
}

// gist returns a line without the refs and the states of its marks.
func gist(line string) string {
	var words []string
	for _, p := range piecesOf(line) {
		words = append(words, p.lead, p.role, p.name, p.tail)
	}
	return strings.Join(words, " ")
}

// removals returns a line for each block that has gone, and for the other removed lines if they are few.
func (c Comparison) removals() []string {
	isRemoved := c.removedWithoutSuccessor()
	var blocks, out []string
	// lineCounts holds how many removed lines each line of out stands for.
	var lineCounts []int
	for at := 0; at < len(c.Before.Lines); at++ {
		line := c.Before.Lines[at]
		block, found := c.blockGoneAt(at, isRemoved)
		switch {
		case found && block.Role != "" && len(blocks) < maxRemovedLines:
			blocks = append(blocks, "- "+c.describeGone(block))
		case found:
			out = append(out, "- "+c.describeGone(block))
			lineCounts = append(lineCounts, block.size())
		case isRemoved[at]:
			out = append(out, "- "+line.Doc.RenderRemoved(shorten(line.Text, maxRemovedLineLength)))
			lineCounts = append(lineCounts, 1)
		}
		if found {
			at = block.End - 1
		}
	}
	if len(out) > maxRemovedLines {
		omitted := 0
		for _, count := range lineCounts[removedLinesOfMany:] {
			omitted += count
		}
		out = append(out[:removedLinesOfMany], fmt.Sprintf("- … and %d more lines", omitted))
	}
	return append(blocks, out...)
}

// removedWithoutSuccessor returns the indexes of the removed lines, except for lines that have been added again with
// other marks for the same controls. The added line says all that the caller needs.
func (c Comparison) removedWithoutSuccessor() map[int]bool {
	added := map[string]int{}
	for _, change := range c.Updated {
		if change.Sign == signAdded {
			added[gist(change.Text)]++
		}
	}
	isRemoved := map[int]bool{}
	for i, at := range c.removedAt {
		text := gist(c.Removed[i].Text)
		if added[text] > 0 {
			added[text]--
		} else {
			isRemoved[at] = true
		}
	}
	return isRemoved
}

// blockGoneAt returns the outermost block that began at a line of the earlier view and has gone. A few of its lines,
// such as a "Cancel" or a rule, may be the same as lines elsewhere, and so not count as removed.
func (c Comparison) blockGoneAt(at int, isRemoved map[int]bool) (part, bool) {
	for _, p := range c.Before.parts {
		isLongEnough := p.size() >= minGoneLines || (p.Role != "" && p.size() > 1)
		// The text of an alert is news when it goes.
		if p.Start != at || !isLongEnough || p.is("alert") || slices.ContainsFunc(c.After.parts, p.sameElement) {
			continue
		}
		removed := 0
		for i := p.Start; i < p.End; i++ {
			if isRemoved[i] {
				removed++
			}
		}
		if removed*3 > p.size()*2 {
			return c.mainBlockOf(p), true
		}
	}
	return part{}, false
}

// mainBlockOf gives a block that has no name those of the dialog, form or menu that makes up most of it.
func (c Comparison) mainBlockOf(block part) part {
	for _, inner := range c.Before.parts {
		isMost := block.contains(inner) && inner.size()*2 > block.size()
		if isMost && block.Name == "" && inner.Role != "" && (block.Role == "" || block.Role == inner.Role) {
			block.Role, block.Name = inner.Role, inner.Name
		}
	}
	return block
}

// describeGone names a block by its role and name. Without a name, it is known by its heading or its first words.
func (c Comparison) describeGone(block part) string {
	lines := c.Before.Lines[block.Start:block.End]
	size := " (" + textfmt.Count(len(lines), "line") + ")"
	role := strings.TrimLeft(block.Role+" ", " ")
	if block.Name != "" {
		return role + quoteLabel(block.Name) + size
	}
	heading := slices.IndexFunc(lines, func(line Line) bool { return headingLevel(line.Text) > 0 })
	if heading >= 0 && heading < minGoneLines {
		return role + firstLabel(lines[heading:]) + size
	}
	return role + firstLabel(lines) + " …" + size
}

// firstLabel returns the first name or text in some lines, in quotes.
func firstLabel(lines []Line) string {
	const empty = `""`
	for _, line := range lines {
		for _, piece := range piecesOf(line.Text) {
			if label := piece.label(); label != empty {
				return label
			}
		}
	}
	return empty
}
