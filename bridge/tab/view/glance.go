package view

import (
	"context"

	"gateway/bridge/tab/page"
)

// maxGlanceSize is the number of characters up to which a glance covers the whole page.
const maxGlanceSize = 12000

// Glance is a reading of the page for a record, such as a trace. Unlike a view or a Snapshot, it leaves no mark
// numbers, revisions or baselines behind, so it may be taken between the steps of an action.
type Glance struct {
	Top   *page.Doc
	Lines []Line
	// OnScreen is set if the page is long, so that Lines has only what is on the screen.
	OnScreen bool
}

// Glance reads the page. previous is the tab's latest glance, or nil. A page that was long then is taken to be so still.
func (r *Reader) Glance(ctx context.Context, previous *Glance) (*Glance, error) {
	top, err := r.Tab.Top(ctx)
	if err != nil {
		return nil, err
	}
	start := cursor{scope: scope{doc: top, form: "markdown"}}
	start.onScreen = previous != nil && previous.Top == top && previous.OnScreen
	g, err := r.gather(ctx, start, maxGlanceSize, false)
	if err == nil && g.incomplete && !start.onScreen {
		start.onScreen = true
		g, err = r.gather(ctx, start, maxGlanceSize, false)
	}
	if err != nil {
		return nil, err
	}
	return &Glance{Top: top, Lines: g.lines(), OnScreen: start.onScreen}, nil
}

// Since returns the lines that went (-), came (+) or changed (~) since an earlier glance, which may be nil. If the two
// cannot be compared, as on a new page, it returns all lines without signs, and isWhole is set.
func (g *Glance) Since(earlier *Glance) (lines []string, isWhole bool) {
	if earlier == nil || earlier.Top != g.Top || earlier.OnScreen != g.OnScreen {
		for _, line := range g.Lines {
			lines = append(lines, line.Doc.RenderRemoved(line.Text))
		}
		return lines, true
	}
	changes := Compare(earlier.Lines, g.Lines)
	for _, line := range changes.Removed {
		lines = append(lines, "- "+line.Doc.RenderRemoved(line.Text))
	}
	for _, change := range changes.Updated {
		lines = append(lines, change.Sign+" "+change.Doc.RenderRemoved(change.Text))
	}
	return lines, false
}
