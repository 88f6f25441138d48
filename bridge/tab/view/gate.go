package view

import (
	"context"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// A gate is a part of a page that only the person may pass, such as a CAPTCHA.

// seenGate is the result of the latest search for a gate.
type seenGate struct {
	// gate is nil if the page had none.
	gate *catalog.Gate
	top  *page.Doc
}

// noteGate stores and returns the gate that a reading has found, which may be nil.
func (r *Reader) noteGate(g *gatherer) *catalog.Gate {
	r.gate.Store(&seenGate{gate: g.gate, top: g.docs[0]})
	return g.gate
}

// Gate returns the gate that the current page had when it was last read, or nil. The caller need not hold the tab's
// queue.
func (r *Reader) Gate() *catalog.Gate {
	if seen := r.gate.Load(); seen != nil && !seen.top.Gone() {
		return seen.gate
	}
	return nil
}

// CheckGate returns a HUMAN_REQUIRED error if the element, or a frame around it, is part of the page's gate.
// If the ref's ID is 0, only the frames around the ref's document are checked.
func (r *Reader) CheckGate(ctx context.Context, ref page.Ref) error {
	gate := r.Gate()
	if gate == nil {
		return nil
	}
	// The script checks the element of childFrame if one is given, and the ref otherwise.
	childFrame := ""
	for doc := ref.Doc; doc != nil; doc = doc.Parent() {
		if childFrame != "" || ref.ID != 0 {
			gated, err := page.Call[bool](ctx, doc, "isGated", ref.ID, childFrame)
			if err != nil {
				return err
			}
			if gated {
				return gateError(gate)
			}
		}
		childFrame = string(doc.Frame)
	}
	return nil
}

func gateError(gate *catalog.Gate) error {
	return problem.New(problem.HumanRequired, "that is part of %s, which only the person may pass", gate.Name()).
		Try(catalog.GateHint)
}
