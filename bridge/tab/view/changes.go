package view

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"gateway/bridge/tab/page"
)

// Removed lines are less useful to the caller than new lines, so they get less room. Lengths are in bytes.
const (
	maxRemovedLines      = 8
	maxRemovedLineLength = 160
	maxUpdatedLineLength = 4000
)

// The values of Change.Sign.
const (
	signAdded   = "+"
	signChanged = "~"
)

// Changes is the difference between two views.
type Changes struct {
	// Removed holds the lines that only the earlier view has.
	Removed []Line
	// Updated holds the lines that were added, changed or moved, in the later view's order.
	Updated []Change
	// removedAt holds the index in the earlier view of each removed line.
	removedAt []int
}

// Change is a line of the later view that differs from the earlier view.
type Change struct {
	Line
	// Sign is "+" for an added line, and "~" for a line that changed or moved.
	Sign string
	// was is the line's text in the earlier view, or "" if the line is new or that text is unknown.
	was string
	// at is the index of an added line in the later view, or unknownIndex.
	at int
}

const unknownIndex = -1

// Empty reports whether the two views are the same.
func (c Changes) Empty() bool { return len(c.Removed) == 0 && len(c.Updated) == 0 }

// Compare returns the difference between two views. A line that is removed in one place and added in another counts as
// moved. A line that is replaced by a line with the same marks counts as changed.
func Compare(before, after []Line) Changes {
	before = withBoxesOf(after, before)
	removed, added := difference(before, after)
	unpaired := map[Line][]int{}
	for _, at := range removed {
		id := identity(before[at])
		unpaired[id] = append(unpaired[id], at)
	}
	var changes Changes
	paired := map[int]bool{}
	for _, at := range added {
		change := Change{Line: after[at], Sign: signAdded, at: at}
		id := identity(after[at])
		if earlier := unpaired[id]; len(earlier) > 0 {
			change.Sign = signChanged
			change.was = before[earlier[0]].Text
			paired[earlier[0]] = true
			unpaired[id] = earlier[1:]
		}
		changes.Updated = append(changes.Updated, change)
	}
	for _, at := range removed {
		if !paired[at] {
			changes.Removed = append(changes.Removed, before[at])
			changes.removedAt = append(changes.removedAt, at)
		}
	}
	return changes
}

// boxCorner matches the position in a drawing's state, such as "box=10,-20,".
var boxCorner = regexp.MustCompile(` box=-?\d+,-?\d+,`)

// withBoxesOf returns before with the positions that its drawings have in after. A drawing's position changes whenever
// the page scrolls, and that is no effect of an action.
func withBoxesOf(after, before []Line) []Line {
	withoutCorners := func(line Line) Line {
		line.Text = boxCorner.ReplaceAllString(line.Text, "")
		return line
	}
	current := map[Line]Line{}
	for _, line := range after {
		if strings.Contains(line.Text, " box=") {
			current[withoutCorners(line)] = line
		}
	}
	if len(current) == 0 {
		return before
	}
	before = slices.Clone(before)
	for i, line := range before {
		if moved, found := current[withoutCorners(line)]; found {
			before[i] = moved
		}
	}
	return before
}

// identity returns a key that is equal for two versions of the same line: the line's refs, or its text if it has none.
func identity(line Line) Line {
	if refs := page.Refs(line.Text); len(refs) > 0 {
		// The control character keeps the key distinct from the text of any line.
		return Line{Doc: line.Doc, Text: wrapUnit + fmt.Sprint(refs)}
	}
	return line
}

// difference returns the indexes of the non-blank lines that are outside a longest common subsequence of the views.
// Only lines that occur in both views are given to the diff algorithm. That keeps its result exact on a page that has
// changed a great deal, where it would otherwise approximate.
func difference(before, after []Line) (removed, added []int) {
	tokens := sharedTokens(before, after)
	old := newDiffSide(before, tokens)
	now := newDiffSide(after, tokens)
	for _, edit := range lcs.DiffLines(old.tokens, now.tokens) {
		old.markEdited(edit.Start, edit.End)
		now.markEdited(edit.ReplStart, edit.ReplEnd)
	}
	return old.differingLines(), now.differingLines()
}

// sharedTokens gives each line that occurs in both views a distinct, non-empty token. All other lines map to "".
func sharedTokens(before, after []Line) map[Line]string {
	tokens := map[Line]string{}
	for _, line := range before {
		tokens[line] = ""
	}
	for i, line := range after {
		if token, shared := tokens[line]; shared && token == "" {
			tokens[line] = strconv.Itoa(i)
		}
	}
	return tokens
}

// diffSide is one of the two views in a comparison.
type diffSide struct {
	lines []Line
	// unchanged says for each line whether it is in the common subsequence.
	unchanged []bool
	// tokens holds the tokens of the lines that both views have, and lineIndex the index in lines of each.
	tokens    []string
	lineIndex []int
}

func newDiffSide(lines []Line, tokens map[Line]string) *diffSide {
	side := &diffSide{lines: lines, unchanged: make([]bool, len(lines))}
	for i, line := range lines {
		if token := tokens[line]; token != "" {
			side.unchanged[i] = true
			side.tokens = append(side.tokens, token)
			side.lineIndex = append(side.lineIndex, i)
		}
	}
	return side
}

// markEdited takes the lines of tokens[start:end] out of the common subsequence.
func (s *diffSide) markEdited(start, end int) {
	for _, i := range s.lineIndex[start:end] {
		s.unchanged[i] = false
	}
}

func (s *diffSide) differingLines() []int {
	var differing []int
	for i, line := range s.lines {
		if !s.unchanged[i] && strings.TrimSpace(line.Text) != "" {
			differing = append(differing, i)
		}
	}
	return differing
}

// WithChanged returns c plus some lines that are known to have changed, although their earlier text is unknown.
func (c Changes) WithChanged(lines []Line) Changes {
	for _, line := range lines {
		c.Updated = append(c.Updated, Change{Line: line, Sign: signChanged, at: unknownIndex})
	}
	return c
}

// Without returns c without the updated lines that share a mark with a line of later, since those are out of date.
func (c Changes) Without(later Changes) Changes {
	touched := map[page.Ref]bool{}
	addRefs := func(line Line) {
		for _, id := range page.Refs(line.Text) {
			touched[page.Ref{Doc: line.Doc, ID: id}] = true
		}
	}
	for _, line := range later.Removed {
		addRefs(line)
	}
	for _, change := range later.Updated {
		addRefs(change.Line)
	}
	c.Updated = slices.DeleteFunc(c.Updated, func(change Change) bool {
		isTouched := func(id int) bool { return touched[page.Ref{Doc: change.Doc, ID: id}] }
		return slices.ContainsFunc(page.Refs(change.Text), isTouched)
	})
	return c
}

// WithUpdatesOf returns c plus the updated lines of a comparison of two other views.
func (c Changes) WithUpdatesOf(other Changes) Changes {
	for _, change := range other.Updated {
		change.at = unknownIndex
		c.Updated = append(c.Updated, change)
	}
	return c
}

// UpdatedOnly returns c without its removed lines. Use it when those lines have only scrolled out of the screen.
func (c Changes) UpdatedOnly() Changes { return Changes{Updated: c.Updated} }

// Render returns the changes as lines for the caller, and gives the marks in the updated lines their numbers. The first
// maxRemovedLines removed lines always come first. The updated lines get the rest of the budget, which is in
// characters. A budget of 0 means no limit.
func (c Changes) Render(budget int) []string {
	var out []string
	for _, line := range c.Removed[:min(len(c.Removed), maxRemovedLines)] {
		out = append(out, "- "+line.Doc.RenderRemoved(shorten(line.Text, maxRemovedLineLength)))
	}
	if omitted := len(c.Removed) - maxRemovedLines; omitted > 0 {
		out = append(out, fmt.Sprintf("- … and %d more lines", omitted))
	}
	return appendUpdated(out, c.Updated, budget)
}

// appendUpdated renders as many updated lines as fit into the budget, together with the lines that out has already.
func appendUpdated(out []string, updated []Change, budget int) []string {
	if budget == 0 {
		budget = math.MaxInt
	}
	budget -= len(strings.Join(out, "\n")) + footerRoom
	for i, change := range updated {
		text := shorten(change.Text, maxUpdatedLineLength)
		budget -= change.Doc.Tab.Ruler().Width(change.Doc, text) + len("+ \n")
		if budget < 0 {
			return append(out, fmt.Sprintf("… and %d more lines: observe shows them", len(updated)-i))
		}
		out = append(out, change.Sign+" "+change.Doc.Render(text))
	}
	return slices.Clip(out)
}

// shorten cuts script text to maxBytes and adds an ellipsis. A mark at the start of the text is always kept whole.
func shorten(text string, maxBytes int) string {
	end := max(safeCut(text, maxBytes), page.MarkEnd(text))
	if end == len(text) {
		return text
	}
	return text[:end] + "…"
}
