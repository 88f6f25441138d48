package view

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// This file folds the parts of a new page that the caller has read on an earlier page of the site. sent.go remembers
// those parts, and layout.go keeps the page's content out of them.

const (
	// foldLineLength is about the length of the line that stands for a part. A part is folded only to save more.
	foldLineLength = 80
	// maxGoneLabels is how many of the pieces that a part has lost are named.
	maxGoneLabels = 4
	// maxBadgeLength is the length of a text, such as a count, that says nothing without the control before it.
	maxBadgeLength = 12
)

// fold is a part that one line can stand for.
type fold struct {
	part
	// folded counts the controls that the line stands for.
	folded int
	// first is the label of the first such control, if the part has no role by which the caller would know it.
	first string
	// current is the label of the item that has become the current one, or "".
	current string
	// gone holds the labels of the pieces that the part has lost, and that nothing has replaced.
	gone []string
	// shown holds the pieces that follow the line, as they differ from what the caller has read.
	shown []unit
}

// ObserveFolded returns the first part of the view, as Observe does. It also returns a brief form of that reading in
// which the parts that the caller has read already are folded, or nil if there are none.
func (r *Reader) ObserveFolded(ctx context.Context, budget int) (reading, brief *catalog.ViewPart, err error) {
	reading, shown, err := r.observe(ctx, Request{Budget: budget})
	if err != nil {
		return nil, nil, err
	}
	if len(r.findFolds(reading.Page, shown)) == 0 {
		r.rememberOnceSent(ctx, reading, shown)
		return reading, nil, nil
	}
	brief = new(*reading)
	if reading.Truncated {
		shown, err = r.foldLongView(ctx, brief, budget, shown)
	} else {
		var folded foldedView
		folded, err = r.foldUnits(ctx, reading.Page, shown)
		brief.Body = render(folded.units)
	}
	if err != nil {
		return nil, nil, err
	}
	r.rememberOnceSent(ctx, brief, shown)
	return reading, brief, nil
}

// foldLongView folds a page that is over the budget into a copy of the first reading, which showed the units of first.
// It returns the units that the copy shows or stands for.
//
// If the folded page fits, it is given whole, which saves the caller a turn. Otherwise the room that folding has freed
// stays free, since more rows of a long table are seldom what the caller came for. At least half of the budget is used.
func (r *Reader) foldLongView(
	ctx context.Context,
	brief *catalog.ViewPart,
	budget int,
	first excerpt,
) (excerpt, error) {
	start, _, err := r.startOf(ctx, Request{})
	if err != nil {
		return excerpt{}, err
	}
	g := first.source
	folded, err := r.foldUnits(ctx, brief.Page, g.excerpt(g.units))
	// The first reading has gone somewhat beyond the budget, which is enough unless folding has freed more than that.
	if err == nil && g.incomplete && folded.widthOfFirst(r.Tab.Ruler(), len(g.units)) <= budget {
		g, err = r.gather(ctx, start, 2*budget, true)
		if err == nil {
			folded, err = r.foldUnits(ctx, brief.Page, g.excerpt(g.units))
		}
	}
	if err != nil || len(g.units) == 0 {
		return excerpt{}, err
	}
	all := g.excerpt(g.units)
	g.units = folded.units
	brief.Body, brief.NextCursor, brief.Truncated, brief.MoreAbove = "", nil, false, false
	p := pager{tab: r.Tab, room: budget - utf8.RuneCountInString(brief.Printed()) - 1}
	if !g.startsMidPage && p.fits(g) {
		brief.Body = render(g.units)
		return all, nil
	}
	p.room = min(p.room, max(folded.widthOfFirst(r.Tab.Ruler(), len(first.units))+footerRoom, p.room/2))
	start.moreAbove = g.startsMidPage
	shown, err := r.fillPartialReading(ctx, brief, p, g, start)
	if err != nil {
		return excerpt{}, err
	}
	return all.upTo(folded.origins[min(len(shown), len(folded.origins)-1)]), nil
}

// foldedView is a view in which lines stand for some parts.
type foldedView struct {
	units []unit
	// origins holds, for each unit, the index in the full view of the first unit that it stands for.
	origins []int
}

func (v *foldedView) add(origin int, units ...unit) {
	for _, u := range units {
		v.units = append(v.units, u)
		v.origins = append(v.origins, origin)
	}
}

// widthOfFirst returns how many characters stand for the first count units of the full view.
func (v *foldedView) widthOfFirst(ruler *page.Ruler, count int) int {
	width := 0
	for i := 0; i < len(v.units) && v.origins[i] < count; i++ {
		width += lineWidth(ruler, v.units[i].Line)
	}
	return width
}

// foldUnits folds an excerpt of the document's latest reading.
func (r *Reader) foldUnits(ctx context.Context, about catalog.Page, shown excerpt) (foldedView, error) {
	folds := r.findFolds(about, shown)
	parts := make([]part, len(folds))
	for i, f := range folds {
		parts[i] = f.part
	}
	marks, err := partMarks(ctx, parts...)
	if err != nil {
		return foldedView{}, err
	}
	var view foldedView
	for i := 0; i < len(shown.units); i++ {
		found := slices.IndexFunc(folds, func(f fold) bool { return f.Start == i })
		if found < 0 || marks[found] == "" {
			view.add(i, shown.units[i])
			continue
		}
		f := folds[found]
		line := shown.units[i]
		line.Text = f.line(marks[found])
		view.add(i, line)
		view.add(i, f.shown...)
		i = f.End - 1
	}
	return view, nil
}

// line returns the script text that stands for the part.
func (f fold) line(mark string) string {
	line := mark + " … as before"
	if f.folded > 0 {
		line = fmt.Sprintf("%s … %s as before", mark, textfmt.Count(f.folded, "control"))
	}
	if f.first != "" {
		line += ", from " + f.first
	}
	if f.current != "" {
		line += ", now at " + f.current
	}
	if len(f.gone) > 0 {
		line += ", now without " + strings.Join(f.gone[:min(len(f.gone), maxGoneLabels)], ", ")
	}
	if more := len(f.gone) - maxGoneLabels; more > 0 {
		line += fmt.Sprintf(" and %d more", more)
	}
	return line + ": " + wayToOpen(f.doc, mark)
}

// findFolds returns the outermost parts of an excerpt that the caller has read, in order.
func (r *Reader) findFolds(about catalog.Page, shown excerpt) []fold {
	var folds []fold
	r.sent.withSite(about.URL, func(site *sentSite) {
		if len(site.parts) > 0 {
			folds = site.foldsIn(pageID(about), newLayout(shown))
		}
	})
	return folds
}

func (s *sentSite) foldsIn(id string, l *layout) []fold {
	isOutsideContent := func(part) bool { return true }
	if !l.anyPart(func(p part) bool { return p.is("main") }) {
		isOutsideContent = newContentFinder(l, s.otherPage(id)).isOutsideContent
	}
	var folds []fold
	foldedUnits, nextUnit := 0, 0
	for _, p := range l.parts {
		if p.Start < nextUnit || !l.mayFold(p) {
			continue
		}
		pieces := l.piecesIn(p)
		known := s.match(p, pieces)
		if known == nil || (!p.isSurrounding() && !isOutsideContent(p)) {
			continue
		}
		f := l.compareWithSent(p, pieces, known)
		if sizeOf(l.units[p.Start:p.End])-sizeOf(f.shown) > foldLineLength {
			folds = append(folds, f)
			foldedUnits += p.size()
			nextUnit = p.End
		}
	}
	// If a whole page is in such parts, they are its content.
	isWholePage := foldedUnits == len(l.units) && !l.anyPart(func(p part) bool { return p.Cut })
	if isWholePage {
		return nil
	}
	return folds
}

func sizeOf(units []unit) int {
	size := 0
	for _, u := range units {
		size += len(u.Text) + 1
	}
	return size
}

// compareWithSent returns the fold for a part, with everything in which the part differs from its remembered version.
func (l *layout) compareWithSent(p part, pieces []placedPiece, known *sentPart) fold {
	f := fold{part: p}
	isShown, gone := differencesFrom(known, pieces, p.Cut)
	f.gone = gone
	for i, piece := range pieces {
		isBadge := isShown[i] && piece.ref == 0 && len(piece.text) <= maxBadgeLength
		if isBadge && i > 0 {
			isShown[i-1] = true
		}
		isShown[i] = isShown[i] || l.mustShow(p, piece)
	}
	lastUnit := -1
	for i, piece := range pieces {
		switch {
		case isShown[i] && piece.unit == lastUnit:
			f.shown[len(f.shown)-1].Text += " " + strings.TrimSpace(piece.text)
		case isShown[i]:
			line := l.units[piece.unit]
			line.Text = strings.TrimSpace(piece.text)
			f.shown = append(f.shown, line)
			lastUnit = piece.unit
		case piece.ref != 0 && piece.role != p.Role:
			f.folded++
			if p.Role == "" && f.first == "" {
				f.first = piece.label()
			}
			wasCurrent := func(old sentPiece) bool { return old.isCurrent && old.key == piece.key }
			if piece.has(currentStates...) && !slices.ContainsFunc(known.pieces, wasCurrent) {
				f.current = piece.label()
			}
		}
	}
	return f
}

// differencesFrom says for each piece whether the caller does not know it, and returns the labels of the remembered
// pieces that are missing. A piece that another has replaced is not missing, and nor is the end of a part that is cut.
func differencesFrom(known *sentPart, pieces []placedPiece, isCut bool) (isNew []bool, gone []string) {
	var before, after []string
	for _, piece := range known.pieces {
		if piece.isOutdated || piece.isNotice {
			// No key has a line break first, so this matches nothing.
			piece.key = "\n" + piece.key
		}
		before = append(before, piece.key)
	}
	for _, piece := range pieces {
		after = append(after, piece.key)
	}
	isNew = make([]bool, len(pieces))
	for _, edit := range lcs.DiffLines(before, after) {
		for i := edit.ReplStart; i < edit.ReplEnd; i++ {
			isNew[i] = true
		}
		if isCut && edit.End == len(before) {
			continue
		}
		firstMissing := min(edit.Start+edit.ReplEnd-edit.ReplStart, edit.End)
		for _, piece := range known.pieces[firstMissing:edit.End] {
			if !piece.isOutdated && !slices.Contains(after, piece.key) {
				gone = append(gone, piece.label)
			}
		}
	}
	return isNew, gone
}
