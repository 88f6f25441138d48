package session

import (
	"context"
	"slices"

	"gateway/bridge/security/redact"
	"gateway/bridge/tab/act"
)

// Secret implements action.Keeper.
func (p person) Secret(ctx context.Context, name, origin string) (string, error) {
	if err := p.Confined("a stored secret"); err != nil {
		return "", err
	}
	text, err := p.manager.Secrets.Reveal(ctx, name, origin)
	if err == nil && p.tab.environment.RunsMockedCode() {
		what := "enter the secret " + name + " in a page whose HTML or scripts have come from a mock"
		err = p.manager.Policy.NearSecret(p.Caller, what, act.PageScene(p.tab.Tab))
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

// Entering implements action.Keeper.
func (p person) Entering(entry redact.Entry) {
	entry.Session, entry.Tab = p.Caller, p.tab.ID()
	p.manager.Secrets.Scrubber.Note(entry)
	p.tab.Capture.NoteEntry(entry)
}

// ReachesStoredSecret reports whether a script in the tab could reach a document that has been given a stored secret:
// one of its own, or one of a popup or an opener.
func (t *Tab) ReachesStoredSecret(ctx context.Context) (bool, error) {
	tabs, _ := t.session.state()
	for _, other := range tabs {
		if other != t && !t.Scriptable && !other.Scriptable {
			continue
		}
		if holds, err := other.HoldsStoredSecret(ctx); holds || err != nil {
			return holds, err
		}
	}
	return false, nil
}

// TabWithStoredSecret returns a tab of the session whose page has been given a stored secret, or nil.
func (s *Session) TabWithStoredSecret(ctx context.Context) (*Tab, error) {
	tabs, _ := s.state()
	for _, tab := range tabs {
		if holds, err := tab.HoldsStoredSecret(ctx); holds || err != nil {
			return tab, err
		}
	}
	return nil, nil
}

// NotifyOnce is like Notify, but does not repeat a notice that is still waiting.
func (s *Session) NotifyOnce(notice string) {
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	if !slices.Contains(s.notices, notice) {
		s.notices = append(s.notices, notice)
	}
}
