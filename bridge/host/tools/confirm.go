package tools

import (
	"context"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/page"
)

// formReadTimeout is how long a call that needs confirmation waits to read its page's fields.
const formReadTimeout = 3 * time.Second

// FormStateReader returns a function that reads a tab's page and the values of its fields. A confirmation shows these
// to the person, and lapses when they change. The caller must hold the tab's queue.
func FormStateReader(ctx context.Context, tab *session.Tab) policy.PageStateReader {
	return func() (policy.PageState, error) {
		ctx, cancel := context.WithTimeout(ctx, formReadTimeout)
		defer cancel()
		ctx, cancel = tab.WhileResponsive(ctx)
		defer cancel()
		if state, err := act.FormState(ctx, tab.Tab, page.Ref{}); err == nil {
			return state, nil
		}
		// A dialog or a script may be blocking the page, and this very call may be the one that ends the block.
		return act.PageState(tab.Tab), nil
	}
}

// ConfirmNearSecret requires the person's confirmation for an action that could read a stored secret, if such a secret
// has been entered within the tab's reach. The caller should hold the tab's queue, so that no secret is entered between
// the check and the action.
func (c Call) ConfirmNearSecret(ctx context.Context, limits *policy.Policy, tab *session.Tab, action string) error {
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	inReach, err := tab.ReachesStoredSecret(ctx)
	if !inReach {
		return err
	}
	return limits.CheckSecretAccess(c.Session.Caller, action, act.PageState(tab.Tab))
}
