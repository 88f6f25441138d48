package session

import (
	"context"
	"strings"
	"sync"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// A session can accept an origin's untrusted certificate. That lasts until the session's last tab closes, and nothing
// is stored in the browser's profile.

// AcceptCertificate lets the session's tabs use an origin although its certificate is not trusted. Unless the origin is
// on this machine, it fails until the person has confirmed that.
func (s *Session) AcceptCertificate(ctx context.Context, tab *Tab, untrusted *page.CertificateError) error {
	return s.acceptCertificate(ctx, tab, untrusted, false)
}

func (s *Session) acceptCertificate(
	ctx context.Context,
	tab *Tab,
	untrusted *page.CertificateError,
	byPerson bool,
) error {
	m := s.manager
	if m.supervisor.Attachment().Via == catalog.ViaExtension {
		const format = "the certificate of %s is not trusted (%s), and an extension cannot accept it"
		return problem.New(problem.NotSupported, format, untrusted.Origin, untrusted.Fault).
			Try("ask the person to open it in their browser and pass the warning; then open it again")
	}
	s.mu.Lock()
	isAccepted := s.acceptedOrigins[untrusted.Origin]
	s.mu.Unlock()
	if isAccepted {
		return nil
	}
	if !byPerson {
		if err := m.policy.CheckCertificate(s.Caller, untrusted.Origin, untrusted.Fault); err != nil {
			return err
		}
	}
	if err := tab.certificates.start().Wait(ctx, nil); err != nil {
		return err
	}
	m.policy.Audit.Log(s.Caller, "certificate", "accepted for "+untrusted.Origin+" ("+untrusted.Fault+")")

	s.mu.Lock()
	if s.acceptedOrigins == nil {
		s.acceptedOrigins = map[string]bool{}
	}
	s.acceptedOrigins[untrusted.Origin] = true
	for _, other := range s.tabs {
		other.certificates.start()
	}
	s.mu.Unlock()
	if tab.Partition == "" {
		m.enforcer.untrusted.noteUse(untrusted.Origin)
		m.enforcer.reapply(ctx)
	}
	return nil
}

// passWarning implements page.Owner.AcceptCertificate.
func (t *Tab) passWarning(untrusted *page.CertificateError, byPerson bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), prepareTimeout)
	defer cancel()
	err := t.session.acceptCertificate(ctx, t, untrusted, byPerson)
	if !t.Acting() {
		// A call's own refusal is written to the log with its reply.
		t.session.manager.policy.Audit.LogRefusal(t.session.Caller, "certificate", err)
	}
	return err
}

// CheckScriptOnWarning fails if the tab shows a certificate warning that only the person may pass, since a script could
// change what that page shows them. Once the person has confirmed, the certificate is accepted.
func (t *Tab) CheckScriptOnWarning(ctx context.Context) error {
	warning := t.CertificateWarning()
	if warning == nil || policy.IsOnThisMachine(warning.Origin) {
		return nil
	}
	return t.session.AcceptCertificate(ctx, t, warning)
}

// connectionLifetime is longer than the five minutes for which the browser keeps an idle connection.
const connectionLifetime = 10 * time.Minute

// untrustedOrigins lists the origins to which the profile may have a connection with an untrusted certificate. The
// sessions of a profile share their connections, and the browser checks a certificate only when it connects. So other
// sessions' requests to these origins must be stopped before they are sent.
type untrustedOrigins struct {
	mu     sync.Mutex
	usedAt map[string]time.Time
}

func (u *untrustedOrigins) noteUse(origin string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.usedAt == nil {
		u.usedAt = map[string]time.Time{}
	}
	u.usedAt[origin] = time.Now()
}

func (u *untrustedOrigins) mayBeConnected(origin string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return time.Since(u.usedAt[origin]) < connectionLifetime
}

// globs returns a URL glob for each origin that has ever been listed.
func (u *untrustedOrigins) globs() (globs []string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for origin := range u.usedAt {
		globs = append(globs, origin+"/*", strings.Replace(origin, "://", "://*@", 1)+"/*")
	}
	return globs
}

// checkRequestLocked fails for a request that could travel over a connection that only another session has accepted.
// tab is nil if the request's source is not known.
func (u *untrustedOrigins) checkRequestLocked(tab *Tab, url string) error {
	if tab == nil || tab.Partition != "" {
		return nil
	}
	origin := page.CertificateOrigin(url)
	switch {
	case tab.session.acceptedOrigins[origin]:
		u.noteUse(origin)
	case u.mayBeConnected(origin) && !tab.isPersonsTurn():
		return &page.CertificateError{Origin: origin, Fault: "this session has not accepted it"}
	}
	return nil
}

// isPersonsTurn reports whether what the tab's page does now comes from the person rather than from an agent.
func (t *Tab) isPersonsTurn() bool { return t.IsLeftToPerson() && !t.Acting() }
