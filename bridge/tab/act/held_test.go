package act

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gateway/libs/catalog"
)

func TestHeldInputIsReleased(t *testing.T) {
	tests := map[string]func(*fakePage){
		"no step followed for 60 s": func(*fakePage) { time.Sleep(heldTimeout) },
		"the page was replaced":     func(p *fakePage) { p.Navigate(fakeURL + "next") },
		"the person took it":        func(p *fakePage) { p.actor.ReleaseHeld("the person took it") },
	}
	for why, event := range tests {
		t.Run(why, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newFakePage(t, control{Kind: "other"})
				notices := make(chan string, 2)
				p.actor.Notify = func(notice string) { notices <- notice }
				steps := []catalog.Step{
					{Action: "keydown", Text: new("Shift")},
					{Action: "mousedown", Target: catalog.Target{MarkID: new(1)}},
				}
				if _, err := p.actor.Act(t.Context(), catalog.ActArgs{Steps: steps}); err != nil {
					t.Fatal(err)
				}
				if got := <-notices; got != "still held: Shift and the left button" {
					t.Errorf("the reply says %q", got)
				}
				event(p)
				if got := <-notices; !strings.HasSuffix(got, "because "+why) {
					t.Errorf("the next reply says %q", got)
				}
				if keys := p.actor.HeldKeys(); len(keys) > 0 {
					t.Errorf("%v are still held", keys)
				}
			})
		})
	}
}
