package pairing

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	maxTokenLifetime = 30 * 24 * time.Hour
	// cleanUpTimeout bounds the work of freeing a session whose token has ended.
	cleanUpTimeout = 10 * time.Second
)

// Grant is the access that one remote agent's token gives: one session, confined to some domains, until it expires.
type Grant struct {
	catalog.Pairing
	Session *session.Session
	// Lifetime is cancelled when the token expires or is revoked. The agent's calls are cancelled with it.
	Lifetime context.Context

	digest [sha256.Size]byte
	cancel context.CancelFunc
	// cleanedUp is closed once the token has ended and the session is no longer confined.
	cleanedUp chan struct{}
	// calls is read-locked by each running call, so that the clean-up can wait for them.
	calls sync.RWMutex
}

// BeginCall keeps the session confined until end is called, even if the token ends first.
func (g *Grant) BeginCall() (end func()) {
	g.calls.RLock()
	return g.calls.RUnlock
}

// Remotes holds the tokens of remote agents. They are only in memory, so they end with the host.
type Remotes struct {
	listener

	mu     sync.Mutex
	grants []*Grant
}

// parseScope validates the domains and the lifetime that a token is requested for.
func parseScope(args catalog.PairArgs) (domains []policy.Domain, lifetime time.Duration, err error) {
	lifetime, err = time.ParseDuration(cmp.Or(args.TTL, "1h"))
	if err != nil || lifetime <= 0 || lifetime > maxTokenLifetime {
		return nil, 0, problem.New(problem.BadRequest, "the ttl cannot be %.40q", args.TTL).
			Try("give a duration such as 30m, up to 720h")
	}
	if len(args.Domains) == 0 {
		return nil, 0, problem.New(problem.BadRequest, "the token needs its domains").
			Try("add --domain example.com, or --domain '*' for all")
	}
	domains = make([]policy.Domain, len(args.Domains))
	for i, text := range args.Domains {
		if err := domains[i].UnmarshalText([]byte(text)); err != nil {
			return nil, 0, problem.New(problem.BadRequest, "%v", err).Try("give each domain with its own --domain")
		}
	}
	return domains, lifetime, nil
}

// Issue creates a token for the session s, or for a new session if args.Own is set. It opens the listener, and confines
// the session to the token's domains until the token ends.
func (r *Remotes) Issue(
	ctx context.Context,
	manager *session.Manager,
	s *session.Session,
	args catalog.PairArgs,
) (*catalog.Paired, error) {
	domains, lifetime, err := parseScope(args)
	if err != nil {
		return nil, err
	}
	id := strings.ToLower(rand.Text()[:6])
	token := rand.Text()
	if args.Own {
		s = manager.ExactSession(policy.Caller{Session: "remote-" + id, Isolated: s.Caller.Isolated})
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.grants, func(g *Grant) bool { return g.Session == s }) {
		return nil, problem.New(problem.BadRequest, "the session %s has a token already", s.Name).
			Try("revoke that token first, or use another session")
	}
	if r.server != nil && args.Port != 0 && args.Port != r.port {
		return nil, problem.New(problem.BadRequest, "the listener is open on port %d", r.port).
			Try("use that port, or run gw-browser stop first")
	}
	if err := r.open(args.Port); err != nil {
		return nil, err
	}
	grant := &Grant{
		Pairing: catalog.Pairing{
			ID:      id,
			Session: s.Name,
			Domains: args.Domains,
			Expires: time.Now().Add(lifetime),
			URL:     fmt.Sprint("http://127.0.0.1:", r.port),
		},
		Session:   s,
		digest:    sha256.Sum256([]byte(token)),
		cleanedUp: make(chan struct{}),
	}
	grant.Lifetime, grant.cancel = context.WithDeadline(context.Background(), grant.Expires)
	r.grants = append(r.grants, grant)
	_, _ = r.Policy.Refresh() // Every tool call reports an error in the config file.
	s.Confine(ctx, domains)
	context.AfterFunc(grant.Lifetime, func() { r.cleanUp(grant, args.Own) })
	return &catalog.Paired{Pairing: grant.Pairing, Token: token}, nil
}

// cleanUp frees the session of an ended grant, once its calls have returned. A session that was created for the grant
// has its tabs closed.
func (r *Remotes) cleanUp(grant *Grant, ownsSession bool) {
	defer close(grant.cleanedUp)
	grant.calls.Lock()
	defer grant.calls.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), cleanUpTimeout)
	defer cancel()
	if ownsSession {
		grant.Session.CloseAllTabs(ctx)
	}
	grant.Session.Confine(ctx, nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.grants = slices.DeleteFunc(r.grants, func(other *Grant) bool { return other == grant })
}

// validGrants returns the grants that have neither expired nor been revoked.
func (r *Remotes) validGrants() []*Grant {
	r.mu.Lock()
	defer r.mu.Unlock()
	var valid []*Grant
	for _, grant := range r.grants {
		// Timers stop while the machine sleeps, so check the wall clock too. Round(0) drops the monotonic reading.
		if time.Now().After(grant.Expires.Round(0)) {
			grant.cancel()
		}
		if grant.Lifetime.Err() == nil {
			valid = append(valid, grant)
		}
	}
	return valid
}

// Find returns the grant of a token, or nil if the token is not valid.
func (r *Remotes) Find(token string) *Grant {
	digest := sha256.Sum256([]byte(token))
	for _, grant := range r.validGrants() {
		if grant.digest == digest {
			return grant
		}
	}
	return nil
}

// List describes the valid tokens.
func (r *Remotes) List() []catalog.Pairing {
	pairings := []catalog.Pairing{}
	for _, grant := range r.validGrants() {
		pairings = append(pairings, grant.Pairing)
	}
	return pairings
}

// Revoke ends the token with the given ID, and returns once its calls have ended.
func (r *Remotes) Revoke(id string) error {
	for _, grant := range r.validGrants() {
		if grant.ID == id {
			grant.cancel()
			<-grant.cleanedUp
			return nil
		}
	}
	return problem.New(problem.NotFound, "there is no token %.20q", id).Try("gw-browser pair list shows the tokens")
}
