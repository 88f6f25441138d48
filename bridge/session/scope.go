package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/libs/problem"
)

// Confine keeps a session to some domains, and from files and secrets, as a remote agent's is. With nil it ends that.
func (s *Session) Confine(ctx context.Context, domains []policy.Domain) {
	m := s.manager
	if old := s.scope.Swap(&domains); domains != nil && (old == nil || *old == nil) {
		m.scoped.Add(1)
	} else if domains == nil && old != nil && *old != nil {
		m.scoped.Add(-1)
	}
	m.rescreen(ctx)
}

// Confined returns the failure for something that a confined session may not do, or nil for any other session.
func (s *Session) Confined(what string) error {
	if domains := s.scope.Load(); domains == nil || *domains == nil {
		return nil
	}
	return problem.New(problem.Forbidden, "%s is refused in a session that a remote agent has", what).
		Try("only the person can change that, with gw-browser pair")
}

// InScope returns the failure for an address that is outside its domains.
func (s *Session) InScope(url string) error {
	domains := s.scope.Load()
	if domains == nil || url == "" || strings.HasPrefix(url, "about:") ||
		slices.ContainsFunc(*domains, func(d policy.Domain) bool { return d.Covers(url) }) {
		return nil
	}
	scheme, _, _ := strings.Cut(url, ":")
	return s.Confined(cmp.Or(urlmatch.Origin(url), "a "+scheme+": address"))
}

func (s *Session) admit(url string) error {
	return cmp.Or(s.manager.Policy.CheckURL(url), s.InScope(url))
}

// Suspects implements environment.Screener.
func (m *Manager) Suspects() []string {
	if m.scoped.Load() > 0 {
		return []string{"*"}
	}
	return m.Policy.Config().Domains.Suspects()
}
