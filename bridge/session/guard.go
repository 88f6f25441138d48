package session

import (
	"context"

	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/tab/act"
)

// inputGuard decides which stored secrets and which actions one tab may receive. The tab's Actor consults it.
type inputGuard struct {
	policy  *policy.Policy
	secrets *secret.Store
	tab     *Tab
}

// Secret returns the value of a stored secret if the secret may be entered in a document of the given origin.
func (g inputGuard) Secret(ctx context.Context, name, origin string) (string, error) {
	s := g.tab.session
	if err := s.RefuseIfConfined("a stored secret"); err != nil {
		return "", err
	}
	value, err := g.secrets.Reveal(ctx, name, origin)
	if err != nil {
		return "", err
	}
	if g.tab.environment.RunsMockedCode() {
		summary := "enter the secret " + name + " in a page whose HTML or scripts have come from a mock or an init script"
		if err := g.policy.CheckSecretAccess(s.Caller, summary, act.PageState(g.tab.Tab)); err != nil {
			return "", err
		}
	}
	return value, nil
}

// Entering notes text that is about to go into a field, so that the text can be redacted from replies and captures.
func (g inputGuard) Entering(entry redact.Entry) {
	entry.Session = g.tab.session.Caller
	entry.Tab = g.tab.ID()
	g.secrets.Redactor.AddEntry(entry)
	g.tab.Capture.NoteEntry(entry)
}

// Watches reports whether the person has any rule under which Permit could refuse an action.
func (g inputGuard) Watches() bool { return g.policy.ConfirmsActions() }

// Permit returns an error if the person's rules refuse the action or ask for a confirmation first.
func (g inputGuard) Permit(action policy.Action) error {
	action.TabID = g.tab.ID()
	return g.policy.CheckAction(g.tab.session.Caller, action)
}

// ReachesStoredSecret reports whether a script in the tab could reach a document in which a stored secret has been
// entered. That may be a document of the tab itself, of a popup, or of an opener.
func (t *Tab) ReachesStoredSecret(ctx context.Context) (bool, error) {
	for _, other := range t.session.Tabs() {
		reachable := other == t || t.CanAccessOpener || other.CanAccessOpener
		if !reachable {
			continue
		}
		if holds, err := other.HoldsStoredSecret(ctx); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// TabWithStoredSecret returns a tab of the session in whose page a stored secret has been entered, or nil.
func (s *Session) TabWithStoredSecret(ctx context.Context) (*Tab, error) {
	for _, tab := range s.Tabs() {
		if holds, err := tab.HoldsStoredSecret(ctx); holds || err != nil {
			return tab, err
		}
	}
	return nil, nil
}
