package view

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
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
	maxRevisions = 60
	// maxHistoryText limits the total characters of the saved revisions, not counting the newest. Older revisions lose
	// their lines but keep their state.
	maxHistoryText = 2 << 20
	// diffBudget is the budget for the changed lines in a reply, which leaves room for the reply's other fields.
	diffBudget = catalog.DefaultBudget - 1500
)

// history numbers the versions in which a tab's page has been seen, and saves the revisions that were read in full.
type history struct {
	// current is the number of the latest revision. It is atomic because Revision does not hold the tab's queue.
	current atomic.Int64
	version pageVersion
	// saved holds the saved revisions, oldest first.
	saved []revision
}

// pageVersion differs whenever the top document has been replaced, has been modified, or has a new URL.
type pageVersion struct {
	doc   *page.Doc
	stamp int
	url   string
}

// revision is a whole view and its measurements.
type revision struct {
	state catalog.State
	lines []Line
}

// noteVersion starts a new revision if the top document has changed since the last call.
func (h *history) noteVersion(doc *page.Doc, facts page.Facts) {
	version := pageVersion{doc: doc, stamp: facts.Stamp, url: facts.URL}
	if version != h.version {
		h.version = version
		h.current.Add(1)
	}
}

// latest returns the newest saved revision, or nil.
func (h *history) latest() *revision {
	if len(h.saved) == 0 {
		return nil
	}
	return &h.saved[len(h.saved)-1]
}

// save stores a view as the current revision, and returns its state with the revision number filled in.
func (h *history) save(added revision) catalog.State {
	last := h.latest()
	if last != nil && last.state.Revision == int(h.current.Load()) {
		if len(stateChanges(last.state, added.state)) > 0 {
			// A frame or a style has changed the view without changing the top document.
			h.current.Add(1)
		} else {
			h.saved = h.saved[:len(h.saved)-1]
		}
	}
	added.state.Revision = int(h.current.Load())
	excess := max(0, len(h.saved)+1-maxRevisions)
	h.saved = append(h.saved[excess:], added)
	h.dropOldLines()
	return added.state
}

// dropOldLines enforces maxHistoryText. The two newest revisions always keep their lines, so that they can be compared.
func (h *history) dropOldLines() {
	previous := len(h.saved) - 2
	size := 0
	for i := previous; i >= 0; i-- {
		size += h.saved[i].state.TextLen
		if size > maxHistoryText && i < previous {
			h.saved[i].lines = nil
		}
	}
}

// Revision returns a number that increases whenever a reading finds that the page has changed. The caller need not
// hold the tab's queue.
func (r *Reader) Revision() int { return int(r.history.current.Load()) }

// saveRevision stores a whole view in the history.
func (r *Reader) saveRevision(facts page.Facts, lines []Line) catalog.State {
	return r.history.save(revision{state: r.stateOf(facts, lines), lines: lines})
}

// stateOf measures a whole view. The hash ignores refs, so a page that is rebuilt with the same text keeps its hash.
func (r *Reader) stateOf(facts page.Facts, lines []Line) catalog.State {
	state := catalog.State{
		URL:       facts.URL,
		Title:     facts.Title,
		IsLoading: r.Tab.Loading(),
		NodeCount: facts.Nodes,
		Height:    int(facts.PageHeight),
		ScrollY:   int(facts.ScrollY),
		Time:      time.Now().UnixMilli(),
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

// SaveSnapshot saves a snapshot as the revision that was last read, provided that it covers the whole page.
func (r *Reader) SaveSnapshot(facts page.Facts, snapshot *Snapshot) {
	if snapshot.Whole {
		r.saveRevision(facts, snapshot.Lines)
	}
}

// NewControls returns the lines that the page has gained between its last reading and a snapshot, and that have a mark
// which no reply has shown. It returns nothing for a large page, or if the last reading was of another document.
func (r *Reader) NewControls(now *Snapshot) Changes {
	last := r.history.latest()
	if last == nil || !now.Whole || slices.Equal(last.lines, now.Lines) {
		return Changes{}
	}
	isSameDocument := slices.ContainsFunc(last.lines, func(line Line) bool { return line.Doc == now.Top })
	if !isSameDocument {
		return Changes{}
	}
	var added Changes
	for _, change := range Compare(last.lines, now.Lines).Updated {
		if change.Sign == signAdded && change.Doc.HasUnnumbered(change.Text) {
			added.Updated = append(added.Updated, change)
		}
	}
	return added
}

// State reads the whole page, saves it as a revision, and returns its measurements.
func (r *Reader) State(ctx context.Context) (catalog.State, error) {
	facts, lines, err := r.readWhole(ctx)
	if err != nil {
		return catalog.State{}, err
	}
	return r.saveRevision(facts, lines), nil
}

// Measure is like State but saves no revision, so it can be polled without pushing older revisions out.
func (r *Reader) Measure(ctx context.Context) (catalog.State, error) {
	facts, lines, err := r.readWhole(ctx)
	state := r.stateOf(facts, lines)
	state.Revision = r.Revision()
	return state, err
}

func (r *Reader) readWhole(ctx context.Context) (page.Facts, []Line, error) {
	_, facts, err := r.Page(ctx)
	if err != nil {
		return facts, nil, err
	}
	top := cursor{scope: scope{doc: r.history.version.doc, form: "markdown"}}
	g, err := r.gather(ctx, top, 0, false)
	return facts, g.lines(), err
}

// Diff compares the page with the revision numbered since. If since is nil, that is the oldest saved revision, and if
// it is negative, the newest.
func (r *Reader) Diff(ctx context.Context, since *int) (*catalog.Diffed, error) {
	base, err := r.history.find(since)
	if err != nil {
		return nil, err
	}
	state, err := r.State(ctx)
	if err != nil {
		return nil, err
	}
	diff := &catalog.Diffed{To: state.Revision, Changed: true, Changes: map[string]catalog.Change{}}
	if base == nil {
		const note = "no earlier revision was read whole; the page is now kept as revision %d"
		diff.Note = fmt.Sprintf(note, state.Revision)
		return diff, nil
	}
	diff.From = &base.state.Revision
	diff.Changes = stateChanges(base.state, state)
	diff.Changed = len(diff.Changes) > 0
	if base.lines == nil && base.state.TextLen > 0 {
		diff.Note = "that revision's lines are no longer kept"
	} else if base.state.TextHash != state.TextHash {
		diff.Lines = Compare(base.lines, r.history.latest().lines).Render(diffBudget)
	}
	return diff, nil
}

// find returns a copy of the saved revision that Diff's since means, or nil if that revision was not saved.
func (h *history) find(since *int) (*revision, error) {
	current := int(h.current.Load())
	switch {
	case since != nil && *since > current:
		return nil, problem.New(problem.BadRequest, "there is no revision %d yet", *since).
			Try("the page is at revision %d", current)
	case len(h.saved) == 0:
		return nil, nil
	case since == nil:
		return new(h.saved[0]), nil
	case *since < 0:
		return new(*h.latest()), nil
	}
	for _, saved := range h.saved {
		if saved.state.Revision == *since {
			return &saved, nil
		}
	}
	return nil, nil
}

// SinceLastRead renders the changes since the page was last read in full. It returns nothing for a large page.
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
	now, err := r.Snapshot(ctx, SnapshotOptions{})
	if err != nil || !now.Whole {
		return nil, err
	}
	r.SaveSnapshot(facts, now)
	changes := Compare(before, now.Lines)
	r.NoteChanged(changes, now)
	return changes.Render(diffBudget), nil
}

// stateChanges returns the measurements that differ between two states, by their JSON names.
func stateChanges(before, after catalog.State) map[string]catalog.Change {
	changes := map[string]catalog.Change{
		"url":       {From: before.URL, To: after.URL},
		"title":     {From: before.Title, To: after.Title},
		"marks":     {From: before.Marks, To: after.Marks},
		"nodeCount": {From: before.NodeCount, To: after.NodeCount},
		"height":    {From: before.Height, To: after.Height},
		"scrollY":   {From: before.ScrollY, To: after.ScrollY},
		"textLen":   {From: before.TextLen, To: after.TextLen},
		"textHash":  {From: before.TextHash, To: after.TextHash},
	}
	maps.DeleteFunc(changes, func(_ string, change catalog.Change) bool { return change.From == change.To })
	return changes
}
