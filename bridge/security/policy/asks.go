package policy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

const (
	mostAsks = 100
	askTime  = 15 * time.Minute
	// checkLimit is how long a page has to show that a confirmation is outdated.
	checkLimit = time.Second
)

// The answers that an ask can have. It has "" while it waits.
const (
	granted   = "confirmed"
	refused   = "refused"
	withdrawn = "withdrawn"
)

// Scene is the page that a confirmation is about, as it was when the person was asked. It is zero if there is none.
type Scene struct {
	TabID, URL string
	// Values are what the step may send, for the person to read.
	Values []catalog.FieldValue
	// Fingerprint must be the same when the step is tried again.
	Fingerprint string
	// Outdated, if set, says why the page is no longer as it was, or returns "".
	Outdated func(context.Context) string
}

// A SceneReader is called only if the person must be asked, since reading a page takes time.
type SceneReader func() (Scene, error)

// ask is something that waits for the person, or has had their answer and not yet used it.
type ask struct {
	catalog.Confirmation
	who   Caller
	scene Scene
	// step is what must be the same, besides the scene, when it is tried again.
	step string

	// Guarded by the policy's lock.
	answer string
	// reason says why it was withdrawn.
	reason        string
	at, checkedAt time.Time
}

func (a *ask) expired() bool { return time.Since(a.at) > askTime }

// confirmed uses up the person's answer if there is one, and else asks for it. what is shown to the person.
func (p *Policy) confirmed(who Caller, what, step string, read SceneReader) (err error) {
	var scene Scene
	if read != nil {
		scene, err = read()
		if err != nil {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asks = slices.DeleteFunc(p.asks, (*ask).expired)
	var asked *ask
	for _, a := range p.asks {
		if a.who != who || a.step != step || a.answer == withdrawn {
			continue
		}
		if a.scene.Fingerprint == scene.Fingerprint {
			asked = a
		} else if a.scene.TabID == scene.TabID {
			p.withdraw(a, "the page has changed, and the agent has asked again")
		}
	}
	if asked == nil {
		asked = p.newAsk(who, what, step, scene)
	}
	if asked.answer == "" {
		return problem.New(problem.HumanRequired, "this needs the person's confirmation, and was not done: %s", textfmt.Truncate(what, 300)).
			Try("ask them to confirm %s, in the HUD or with gw-browser confirm %[1]s, and then repeat that step or call exactly", asked.ID)
	}
	p.asks = slices.DeleteFunc(p.asks, func(a *ask) bool { return a == asked })
	if asked.answer == refused {
		return problem.New(problem.Forbidden, "the person has refused this: %s", textfmt.Truncate(what, 300)).
			Try("ask them what to do instead")
	}
	return nil
}

// newAsk runs with the policy locked.
func (p *Policy) newAsk(who Caller, what, step string, scene Scene) *ask {
	p.lastAsk++
	fresh := &ask{who: who, scene: scene, step: step, at: time.Now(), Confirmation: catalog.Confirmation{
		ID: fmt.Sprint("c", p.lastAsk), Session: who.Session, Isolated: who.Isolated, What: what,
		Tab: scene.TabID, URL: withoutQuery(scene.URL), Values: scene.Values,
	}}
	p.asks = append(p.asks[max(0, len(p.asks)+1-mostAsks):], fresh)
	return fresh
}

// withdraw runs with the policy locked.
func (p *Policy) withdraw(a *ask, reason string) {
	a.answer, a.reason = withdrawn, reason
	p.Audit.Note(a.who, withdrawn, a.What)
}

// withdrawOutdated looks at the pages of some waiting asks, those checked longest ago first, until its time is up.
func (p *Policy) withdrawOutdated(ctx context.Context, picks func(*ask) bool) {
	p.mu.Lock()
	due := slices.DeleteFunc(slices.Clone(p.asks), func(a *ask) bool {
		return a.answer != "" || a.expired() || a.scene.Outdated == nil || !picks(a)
	})
	slices.SortStableFunc(due, func(a, b *ask) int { return a.checkedAt.Compare(b.checkedAt) })
	p.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	for _, a := range due {
		if ctx.Err() != nil {
			return
		}
		// The lock is not held while a page is read.
		reason := a.scene.Outdated(ctx)
		p.mu.Lock()
		a.checkedAt = time.Now()
		if reason != "" && a.answer == "" {
			p.withdraw(a, reason)
		}
		p.mu.Unlock()
	}
}

// Waiting lists what the person has not answered. It first withdraws what is outdated,
// but does not look again at a page that was checked within maxAge.
func (p *Policy) Waiting(ctx context.Context, maxAge time.Duration) []catalog.Confirmation {
	p.withdrawOutdated(ctx, func(a *ask) bool { return time.Since(a.checkedAt) >= maxAge })
	p.mu.Lock()
	defer p.mu.Unlock()
	waiting := []catalog.Confirmation{}
	for _, a := range p.asks {
		if a.answer == "" && !a.expired() {
			waiting = append(waiting, a.Confirmation)
		}
	}
	return waiting
}

// Answer grants or refuses one use, and returns what that was. What is outdated cannot be granted.
func (p *Policy) Answer(ctx context.Context, id string, grant bool) (answer string, _ catalog.Confirmation, _ error) {
	if grant {
		p.withdrawOutdated(ctx, func(a *ask) bool { return a.ID == id })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	at := slices.IndexFunc(p.asks, func(a *ask) bool { return a.ID == id && !a.expired() })
	if at < 0 || p.asks[at].answer == withdrawn {
		message := fmt.Sprintf("nothing waits for confirmation as %.20q", id)
		if at >= 0 {
			message = fmt.Sprintf("%s was withdrawn, and nothing is granted: %s", id, p.asks[at].reason)
		}
		return "", catalog.Confirmation{}, problem.New(problem.NotFound, "%s", message).
			Try("gw-browser confirm lists what waits")
	}
	a := p.asks[at]
	a.answer, a.at = refused, time.Now()
	if grant {
		a.answer = granted
	}
	p.Audit.Note(a.who, a.answer, a.What)
	return a.answer, a.Confirmation, nil
}
