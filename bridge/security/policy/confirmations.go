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

// A confirmation never blocks a call. The first attempt of a step fails with HUMAN_REQUIRED and leaves a pending
// confirmation. The person answers it in the HUD or on the command line. When the agent then repeats the same step on
// the unchanged page, the answer is applied and used up.

const (
	maxConfirmations = 100
	// confirmationLifetime counts from the request, and again from the person's answer.
	confirmationLifetime = 15 * time.Minute
	// pageCheckTimeout limits the time that is spent on finding outdated confirmations.
	pageCheckTimeout     = time.Second
	maxDescriptionLength = 300
)

// These are the states of a confirmation. All but pending also appear in replies and in the audit log.
const (
	pending   = ""
	granted   = "confirmed"
	refused   = "refused"
	withdrawn = "withdrawn"
)

// PageState is the state of a page at the time when the person was asked to confirm a step on it. It is zero for a
// step that uses no page.
type PageState struct {
	TabID, URL string
	// Values are the values of the fields that the step may send. They are shown to the person.
	Values []catalog.FieldValue
	// Fingerprint must be unchanged when the step is repeated, or else the confirmation does not apply.
	Fingerprint string
	// Outdated returns the reason why the page no longer has this state, or "" if it still has. It may be nil.
	Outdated func(context.Context) string
}

// PageStateReader reads a page's current state. Since that takes time, it is called only if a step needs confirmation.
// It may be nil for a step that uses no page.
type PageStateReader func() (PageState, error)

// confirmation is a request to the person that is pending, or whose answer has not been used yet.
type confirmation struct {
	catalog.Confirmation
	caller Caller
	page   PageState
	// key identifies the step. A repeated step must have the same key.
	key string

	// The fields below are guarded by Policy.mu.
	state            string
	withdrawalReason string
	// updatedAt is the time of the request or the answer.
	updatedAt time.Time
	// checkedAt is when page.Outdated was last called.
	checkedAt time.Time
}

func (c *confirmation) isExpired() bool { return time.Since(c.updatedAt) > confirmationLifetime }

func (c *confirmation) isPending() bool { return c.state == pending && !c.isExpired() }

// requireConfirmation returns nil if the person has confirmed the step with this key, and FORBIDDEN if they have
// refused it. Either answer counts once. Without an answer it requests one, and returns HUMAN_REQUIRED.
func (p *Policy) requireConfirmation(caller Caller, description, key string, readPage PageStateReader) error {
	var page PageState
	if readPage != nil {
		var err error
		page, err = readPage()
		if err != nil {
			return err
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.confirmations = slices.DeleteFunc(p.confirmations, (*confirmation).isExpired)
	request := p.findConfirmation(caller, key, page)
	if request == nil {
		request = p.addConfirmation(caller, description, key, page)
	}

	description = textfmt.Truncate(description, maxDescriptionLength)
	if request.state == pending {
		const message = "this needs the person's confirmation, and was not done: %s"
		const hint = "ask them to confirm %s, in the HUD or with gw-browser confirm %[1]s, " +
			"and then repeat that step or call exactly"
		return problem.New(problem.HumanRequired, message, description).Try(hint, request.ID)
	}
	p.confirmations = slices.DeleteFunc(p.confirmations, func(c *confirmation) bool { return c == request })
	if request.state == refused {
		return problem.New(problem.Forbidden, "the person has refused this: %s", description).
			Try("ask them what to do instead")
	}
	return nil
}

// findConfirmation returns the confirmation of a step for this state of the page, or nil. It withdraws confirmations
// of the same step for other states of the same tab. The caller holds p.mu.
func (p *Policy) findConfirmation(caller Caller, key string, page PageState) (found *confirmation) {
	for _, c := range p.confirmations {
		if c.caller != caller || c.key != key || c.state == withdrawn {
			continue
		}
		if c.page.Fingerprint == page.Fingerprint {
			found = c
		} else if c.page.TabID == page.TabID {
			p.withdraw(c, "the page has changed, and the agent has asked again")
		}
	}
	return found
}

// addConfirmation adds a pending confirmation, and drops the oldest if there are too many. The caller holds p.mu.
func (p *Policy) addConfirmation(caller Caller, description, key string, page PageState) *confirmation {
	p.lastConfirmationID++
	added := &confirmation{
		Confirmation: catalog.Confirmation{
			ID:       fmt.Sprint("c", p.lastConfirmationID),
			Session:  caller.Session,
			Isolated: caller.Isolated,
			What:     description,
			Tab:      page.TabID,
			URL:      withoutCredentials(page.URL),
			Values:   page.Values,
		},
		caller:    caller,
		page:      page,
		key:       key,
		updatedAt: time.Now(),
	}
	excess := max(0, len(p.confirmations)+1-maxConfirmations)
	p.confirmations = append(p.confirmations[excess:], added)
	return added
}

// withdraw makes a confirmation unusable. It stays in the list so that a late answer can be told the reason. The
// caller holds p.mu.
func (p *Policy) withdraw(c *confirmation, reason string) {
	c.state = withdrawn
	c.withdrawalReason = reason
	p.Audit.Log(c.caller, withdrawn, c.What)
}

// withdrawOutdated checks the pages of the pending confirmations that shouldCheck accepts, and withdraws those whose
// page has changed. It may run out of time, so it begins with those that were checked longest ago.
func (p *Policy) withdrawOutdated(ctx context.Context, shouldCheck func(*confirmation) bool) {
	p.mu.Lock()
	var due []*confirmation
	for _, c := range p.confirmations {
		if c.isPending() && c.page.Outdated != nil && shouldCheck(c) {
			due = append(due, c)
		}
	}
	slices.SortStableFunc(due, func(a, b *confirmation) int { return a.checkedAt.Compare(b.checkedAt) })
	p.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, pageCheckTimeout)
	defer cancel()
	for _, c := range due {
		if ctx.Err() != nil {
			return
		}
		reason := c.page.Outdated(ctx) // This reads the page, so it runs without the lock.
		p.mu.Lock()
		c.checkedAt = time.Now()
		if reason != "" && c.state == pending {
			p.withdraw(c, reason)
		}
		p.mu.Unlock()
	}
}

// PendingConfirmations lists the confirmations that the person has not answered. It first withdraws those whose page
// has changed, but does not check a page again that was checked less than maxAge ago.
func (p *Policy) PendingConfirmations(ctx context.Context, maxAge time.Duration) []catalog.Confirmation {
	p.withdrawOutdated(ctx, func(c *confirmation) bool { return time.Since(c.checkedAt) >= maxAge })
	p.mu.Lock()
	defer p.mu.Unlock()
	list := []catalog.Confirmation{}
	for _, c := range p.confirmations {
		if c.isPending() {
			list = append(list, c.Confirmation)
		}
	}
	return list
}

// Answer grants or refuses a confirmation. It returns the new state, "confirmed" or "refused", and the confirmation.
// A confirmation whose page has changed cannot be granted.
func (p *Policy) Answer(ctx context.Context, id string, grant bool) (state string, _ catalog.Confirmation, _ error) {
	if grant {
		p.withdrawOutdated(ctx, func(c *confirmation) bool { return c.ID == id })
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	c, err := p.answerable(id)
	if err != nil {
		return "", catalog.Confirmation{}, err
	}
	c.state = refused
	if grant {
		c.state = granted
	}
	c.updatedAt = time.Now()
	p.Audit.Log(c.caller, c.state, c.What)
	return c.state, c.Confirmation, nil
}

// answerable returns the confirmation with an id, unless it has expired or been withdrawn. The caller holds p.mu.
func (p *Policy) answerable(id string) (*confirmation, error) {
	const hint = "gw-browser confirm lists the pending confirmations"
	index := slices.IndexFunc(p.confirmations, func(c *confirmation) bool { return c.ID == id && !c.isExpired() })
	if index < 0 {
		return nil, problem.New(problem.NotFound, "there is no pending confirmation %.20q", id).Try(hint)
	}
	c := p.confirmations[index]
	if c.state == withdrawn {
		const format = "%s was withdrawn, and nothing is granted: %s"
		return nil, problem.New(problem.NotFound, format, id, c.withdrawalReason).Try(hint)
	}
	return c, nil
}
