package view

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

type sightedGate struct {
	*catalog.Gate
	top *page.Doc
}

func (r *Reader) noteGate(g *gatherer) *catalog.Gate {
	r.gate.Store(&sightedGate{g.gate, g.docs[0]})
	return g.gate
}

// Gate returns the one that the page had when it was last read, or nil. It needs no turn in the tab's queue.
func (r *Reader) Gate() *catalog.Gate {
	if last := r.gate.Load(); last != nil && !last.top.Gone() {
		return last.Gate
	}
	return nil
}

// RefuseGate returns the failure for input to an element of a gate, or to a frame that is one. The ref's ID may be 0.
func (r *Reader) RefuseGate(ctx context.Context, ref page.Ref) error {
	gate := r.Gate()
	for doc, frame := ref.Doc, ""; gate != nil && doc != nil; doc, frame = doc.Parent(), string(doc.Frame) {
		if frame == "" && ref.ID == 0 {
			continue
		}
		if gated, err := page.Call[bool](ctx, doc, "isGated", ref.ID, frame); err != nil {
			return err
		} else if gated {
			return problem.New(problem.HumanRequired, "that is part of %s, which only the person may pass", gate.Name()).
				Try(catalog.GateHint)
		}
	}
	return nil
}
