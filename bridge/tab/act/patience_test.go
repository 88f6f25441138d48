package act

import (
	"encoding/json"
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
)

func TestWaitingForANamedTarget(t *testing.T) {
	const (
		nothing = `{}`
		exact   = `{"found": [{"ref": 2}], "total": 1, "leads": [{"name": "Save"}]}`
		partial = `{"found": [{"ref": 1}], "total": 1, "leads": [{"name": "Save draft"}]}`
		behind  = `{"found": [{"ref": 1}], "total": 1, "leads": [{"name": "Save", "behind": true}]}`
		twins   = `{"found": [{"ref": 1}, {"ref": 3}], "total": 2, "leads": [{"name": "Save"}]}`
		second  = time.Second
		never   = time.Hour
	)
	busy := documentWork{Busy: true}
	timer := documentWork{TimerInMs: 4000}
	for name, c := range map[string]struct {
		step catalog.Step
		// The page has the matches before and does the work until finishesAt. Then it is idle, and has the exact match.
		before     string
		work       documentWork
		finishesAt time.Duration

		// wantRef is the element that is clicked, or 0. wantTime is when the step ends, to within half a second.
		wantRef  int
		wantTime time.Duration
	}{
		"a late control":           {before: nothing, work: busy, finishesAt: 7 * second, wantRef: 2, wantTime: 7 * second},
		"a control from a timer":   {before: nothing, work: timer, finishesAt: 4 * second, wantRef: 2, wantTime: 4 * second},
		"an idle page":             {before: nothing, finishesAt: never, wantTime: readyTimeout},
		"endless work":             {before: nothing, work: busy, finishesAt: never, wantTime: workTimeout},
		"an exact match at once":   {before: exact, work: busy, finishesAt: never, wantRef: 2},
		"a partial match, idle":    {before: partial, finishesAt: never, wantRef: 1},
		"a partial match, working": {before: partial, work: busy, finishesAt: 5 * second, wantRef: 2, wantTime: 5 * second},
		"a partial match, a timer": {before: partial, work: timer, finishesAt: never, wantRef: 1},
		"a partial match, a near timer": {
			before: partial, work: documentWork{TimerInMs: 500}, finishesAt: second, wantRef: 2, wantTime: second,
		},
		"twins, idle":    {before: twins, finishesAt: never},
		"twins, working": {before: twins, work: busy, finishesAt: 2 * second, wantRef: 2, wantTime: 2 * second},
		"a given limit": {
			step: catalog.Step{WaitMs: new(2000)}, before: nothing, work: busy, finishesAt: never, wantTime: 2 * second,
		},
		"optional, a timer": {
			step: catalog.Step{Optional: true}, before: nothing, work: timer, finishesAt: never, wantTime: optionalTimeout,
		},
		"optional, working": {
			step: catalog.Step{Optional: true}, before: nothing, work: busy, finishesAt: 4 * second,
			wantRef: 2, wantTime: 4 * second,
		},
		"optional, partial": {
			step: catalog.Step{Optional: true}, before: partial, finishesAt: never, wantTime: optionalTimeout,
		},
		"optional, behind a dialog": {
			step: catalog.Step{Optional: true}, before: behind, finishesAt: never, wantTime: optionalTimeout,
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newFakePage(t, button)
				began := time.Now()
				untilFinished := func(method string, during, after any) {
					p.Script(method, func(string, []json.RawMessage) any {
						if time.Since(began) < c.finishesAt {
							return during
						}
						return after
					})
				}
				untilFinished("search", json.RawMessage(c.before), json.RawMessage(exact))
				untilFinished("work", c.work, documentWork{})
				p.answer("namesOnPage", nil)

				r := p.actor.begin()
				defer r.end()
				c.step.Action = "click"
				var got page.Ref
				if found, err := r.locate(t.Context(), &step{Step: c.step}, catalog.Target{Name: "Save"}); err == nil {
					got = found.Ref
				}
				took := time.Since(began)
				if got.ID != c.wantRef || took < c.wantTime || took > c.wantTime+second/2 {
					t.Errorf("got ref %d after %v, want ref %d after %v", got.ID, took, c.wantRef, c.wantTime)
				}
			})
		})
	}
}
