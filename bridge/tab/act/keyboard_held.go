package act

import (
	"context"
	"time"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/input"
	"gateway/bridge/tab/page"
)

// This file has the ways to send a key other than one short press. held.go keeps the keys that stay down.

// holdKey presses a chord, and releases it after a time.
func (r *run) holdKey(ctx context.Context, doc *page.Doc, chord input.Chord, duration time.Duration) error {
	held := heldState{keyPermit: pressPermit{element: page.Ref{Doc: doc}}}
	// This matters only if the hold is cut short.
	defer held.release(r.tab)
	if err := cdp.WaitAll(ctx, held.keys.Down(r.tab.Session, chord)...); err != nil {
		return err
	}
	if err := page.Sleep(ctx, duration); err != nil {
		return err
	}
	return cdp.WaitAll(ctx, held.keys.Up(r.tab.Session, chord)...)
}

// keyDown is the gesture that presses a key, and leaves it down.
type keyDown struct{ keyPress }

func (r *run) resolveKeyDown(ctx context.Context, s *step) (gesture, error) {
	press, err := r.locateKeyReceiver(ctx, s, "pressed down", "press down")
	return keyDown{press}, err
}

func (g keyDown) send(ctx context.Context) error {
	return g.sendKeys(ctx, func(ctx context.Context) error {
		permit, err := g.permitFor(ctx, g.step.element)
		if err != nil {
			return err
		}
		g.held.top = g.tab.Current()
		g.held.keyPermit = permit
		return cdp.WaitAll(ctx, g.held.keys.Down(g.tab.Session, g.step.chord)...)
	})
}

// keyUp is the gesture that releases a held key, wherever the focus is by then.
type keyUp struct{ keyPress }

func (r *run) resolveKeyUp(ctx context.Context, s *step) (gesture, error) {
	if !r.held.keys.Has(s.chord) && !r.dryRun {
		s.result.Summary = s.key() + " is not held, so nothing was sent"
		return nil, nil
	}
	press, err := r.locateKeyReceiver(ctx, s, "released", "release")
	return keyUp{press}, err
}

func (g keyUp) send(ctx context.Context) error {
	s := g.step
	// Only the release of Enter or Space can activate a control.
	s.authorized = !s.chord.IsEnterOrSpace()
	if !s.authorized {
		if err := g.inheritPermit(ctx, s, g.held.keyPermit); err != nil {
			return err
		}
	}
	return g.sendKeys(ctx, func(ctx context.Context) error {
		return cdp.WaitAll(ctx, g.held.keys.Up(g.tab.Session, s.chord)...)
	})
}
