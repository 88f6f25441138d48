package view

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	revisionsKept = 60
	// Older revisions keep their measures but lose their lines once all together are this large.
	bytesKept = 2 << 20
)

// history numbers the states that a tab has been seen in, and keeps those that were read whole.
type history struct {
	// revision is also read without the tab's queue.
	revision atomic.Int64
	seen     sighting
	records  []record
}

type sighting struct {
	doc   *page.Doc
	stamp int
	url   string
}

type record struct {
	state catalog.State
	lines []Line
}

func (h *history) see(doc *page.Doc, facts page.Facts) {
	if now := (sighting{doc, facts.Stamp, facts.URL}); now != h.seen {
		h.seen = now
		h.revision.Add(1)
	}
}

func (h *history) latest() *record {
	if len(h.records) == 0 {
		return nil
	}
	return &h.records[len(h.records)-1]
}

func (h *history) add(now record) catalog.State {
	last := h.latest()
	if last != nil && last.state.Revision == int(h.revision.Load()) {
		// A frame or a style can change the view without the top document knowing.
		if len(measuresChanged(last.state, now.state)) > 0 {
			h.revision.Add(1)
		} else {
			h.records = h.records[:len(h.records)-1]
		}
	}
	now.state.Revision = int(h.revision.Load())
	h.records = append(h.records[max(0, len(h.records)+1-revisionsKept):], now)
	for i, size := len(h.records)-2, 0; i >= 0; i-- {
		size += h.records[i].state.TextLen
		if size > bytesKept && i < len(h.records)-2 {
			h.records[i].lines = nil
		}
	}
	return now.state
}

// Revision goes up whenever the page is seen to have changed.
func (r *Reader) Revision() int { return int(r.history.revision.Load()) }

// record keeps a whole view.
func (r *Reader) record(facts page.Facts, lines []Line) catalog.State {
	return r.history.add(record{r.measure(facts, lines), lines})
}

func (r *Reader) measure(facts page.Facts, lines []Line) catalog.State {
	state := catalog.State{
		URL: facts.URL, Title: facts.Title, IsLoading: r.Tab.Loading(), NodeCount: facts.Nodes,
		Height: int(facts.PageHeight), ScrollY: int(facts.ScrollY), Time: time.Now().UnixMilli(),
	}
	hash := fnv.New64a()
	for _, line := range lines {
		text, marks := page.WithoutRefs(line.Text)
		state.Marks += marks
		state.TextLen += utf8.RuneCountInString(text) + 1
		fmt.Fprintln(hash, text)
	}
	state.TextHash = strconv.FormatUint(hash.Sum64(), 16)
	return state
}

// Remember keeps a snapshot, if it is whole, as the revision that was last read.
func (r *Reader) Remember(facts page.Facts, snapshot *Snapshot) {
	if snapshot.Whole {
		r.record(facts, snapshot.Lines)
	}
}

// Unseen has the lines with unshown controls that a small page has gained between its last reading and a snapshot.
func (r *Reader) Unseen(now *Snapshot) (unseen Changes) {
	last := r.history.latest()
	if last == nil || !now.Whole || slices.Equal(last.lines, now.Lines) ||
		!slices.ContainsFunc(last.lines, func(line Line) bool { return line.Doc == now.Top }) {
		return unseen
	}
	for _, change := range Compare(last.lines, now.Lines).Now {
		if change.Sign == "+" && change.Doc.HasUnnumbered(change.Text) {
			unseen.Now = append(unseen.Now, change)
		}
	}
	return unseen
}

// State reads the whole page and measures it.
func (r *Reader) State(ctx context.Context) (catalog.State, error) {
	facts, lines, err := r.whole(ctx)
	if err != nil {
		return catalog.State{}, err
	}
	return r.record(facts, lines), nil
}

// Measure is like State, but leaves no revision behind, so that it can be polled.
func (r *Reader) Measure(ctx context.Context) (catalog.State, error) {
	facts, lines, err := r.whole(ctx)
	state := r.measure(facts, lines)
	state.Revision = r.Revision()
	return state, err
}

func (r *Reader) whole(ctx context.Context) (page.Facts, []Line, error) {
	_, facts, err := r.Page(ctx)
	if err != nil {
		return facts, nil, err
	}
	g, err := r.gather(ctx, cursor{scope: scope{doc: r.history.seen.doc, form: "markdown"}}, 0, false)
	return facts, g.lines(), err
}

// Diff compares the page with a revision: the oldest kept if since is nil, the last one read if it is negative.
func (r *Reader) Diff(ctx context.Context, since *int) (*catalog.Diffed, error) {
	base, err := r.baseline(since)
	if err != nil {
		return nil, err
	}
	state, err := r.State(ctx)
	if err != nil {
		return nil, err
	}
	diff := &catalog.Diffed{To: state.Revision, Changed: true, Changes: map[string]catalog.Change{}}
	if base == nil {
		diff.Note = fmt.Sprintf(
			"no earlier revision was read whole; the page is now kept as revision %d",
			state.Revision,
		)
		return diff, nil
	}
	diff.From, diff.Changes = &base.state.Revision, measuresChanged(base.state, state)
	diff.Changed = len(diff.Changes) > 0
	if base.lines == nil && base.state.TextLen > 0 {
		diff.Note = "that revision's lines are no longer kept"
	} else if base.state.TextHash != state.TextHash {
		diff.Lines = Compare(base.lines, r.history.latest().lines).Show(catalog.DefaultBudget - 1500)
	}
	return diff, nil
}

func (r *Reader) baseline(since *int) (*record, error) {
	records := r.history.records
	switch {
	case since != nil && *since > r.Revision():
		return nil, problem.New(problem.BadRequest, "there is no revision %d yet", *since).
			Try("the page is at revision %d", r.Revision())
	case len(records) == 0:
		return nil, nil
	case since == nil:
		return new(records[0]), nil
	case *since < 0:
		return new(*r.history.latest()), nil
	}
	for _, old := range records {
		if old.state.Revision == *since {
			return &old, nil
		}
	}
	return nil, nil
}

// SinceLastRead returns how a small page differs from when it was last read whole, and nothing for a large one.
func (r *Reader) SinceLastRead(ctx context.Context) ([]string, error) {
	last := r.history.latest()
	if last == nil {
		return nil, nil
	}
	before := last.lines
	_, facts, err := r.Page(ctx)
	if err != nil {
		return nil, err
	}
	now, err := r.Snapshot(ctx, Moment{})
	if err != nil || !now.Whole {
		return nil, err
	}
	r.Remember(facts, now)
	return Compare(before, now.Lines).Show(catalog.DefaultBudget - 1500), nil
}

func measuresChanged(a, b catalog.State) map[string]catalog.Change {
	changes := map[string]catalog.Change{}
	for name, change := range map[string]catalog.Change{
		"url": {From: a.URL, To: b.URL}, "title": {From: a.Title, To: b.Title},
		"marks": {From: a.Marks, To: b.Marks}, "nodeCount": {From: a.NodeCount, To: b.NodeCount},
		"height": {From: a.Height, To: b.Height}, "scrollY": {From: a.ScrollY, To: b.ScrollY},
		"textLen": {From: a.TextLen, To: b.TextLen}, "textHash": {From: a.TextHash, To: b.TextHash},
	} {
		if change.From != change.To {
			changes[name] = change
		}
	}
	return changes
}
