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

// maxFileFolders is how many folders a session's pages may load files from. The oldest folder is dropped first.
const maxFileFolders = 50

// Confine restricts the session to some domains, and denies it files, downloads and stored secrets. A session is
// confined while a remote agent has it. If domains is nil, Confine lifts the restriction.
func (s *Session) Confine(ctx context.Context, domains []policy.Domain) {
	var scope *[]policy.Domain
	if domains != nil {
		scope = &domains
	}
	previous := s.scope.Swap(scope)
	enforcer := s.manager.enforcer
	switch {
	case previous == nil && scope != nil:
		enforcer.confinedSessions.Add(1)
	case previous != nil && scope == nil:
		enforcer.confinedSessions.Add(-1)
	}
	enforcer.reapply(ctx)
}

func (s *Session) isConfined() bool { return s.scope.Load() != nil }

// RefuseIfConfined returns an error if the session is confined. subject names the refused thing, such as "a file".
func (s *Session) RefuseIfConfined(subject string) error {
	if !s.isConfined() {
		return nil
	}
	return problem.New(problem.Forbidden, "%s is refused in a session that a remote agent has", subject).
		Try("only the person can change that, with gw-browser pair")
}

// CheckScope returns an error if the session is confined and the URL is outside the session's domains.
func (s *Session) CheckScope(url string) error {
	domains := s.scope.Load()
	if domains == nil || url == "" || strings.HasPrefix(url, "about:") {
		return nil
	}
	if slices.ContainsFunc(*domains, func(domain policy.Domain) bool { return domain.Covers(url) }) {
		return nil
	}
	scheme, _, _ := strings.Cut(url, ":")
	return s.RefuseIfConfined(cmp.Or(urlmatch.Origin(url), "a "+scheme+": address"))
}

// checkURL returns an error if the person's rules or the session's scope refuse a URL.
func (s *Session) checkURL(url string) error {
	if err := s.manager.policy.CheckURL(url); err != nil {
		return err
	}
	return s.CheckScope(url)
}

// CheckLoad returns an error if the session's pages may not load a URL, which may be that of a file.
func (s *Session) CheckLoad(url string) error {
	s.mu.Lock()
	folders := policy.Folders{Roots: s.fileFolders}
	s.mu.Unlock()
	if err := s.manager.policy.CheckRequest(folders, url); err != nil {
		return err
	}
	return s.CheckScope(url)
}

// AllowFiles lets the session's pages load the files under the given folders.
func (s *Session) AllowFiles(folders ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range folders {
		if !slices.Contains(s.fileFolders, folder) {
			// The list is copied, because the saved state shares it.
			s.fileFolders = append(slices.Clone(lastN(s.fileFolders, maxFileFolders-1)), folder)
		}
	}
}
