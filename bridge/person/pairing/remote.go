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

const longestGrant = 30 * 24 * time.Hour

// Grant is what a remote agent's token is good for.
type Grant struct {
	catalog.Pairing
	Session *session.Session
	// Lasting ends when it expires or is revoked, and its calls with it.
	Lasting context.Context

	digest [sha256.Size]byte
	end    context.CancelFunc
	// undone is closed once its session is free again.
	undone chan struct{}
	calls  sync.RWMutex
}

// Enter keeps its session confined until a call has ended, even if the token ends first.
func (g *Grant) Enter() (leave func()) {
	g.calls.RLock()
	return g.calls.RUnlock
}

// Remotes has the tokens, which are only in memory.
type Remotes struct {
	listener

	mu     sync.Mutex
	grants []*Grant
}

func terms(args catalog.PairArgs) (domains []policy.Domain, lasts time.Duration, err error) {
	lasts, err = time.ParseDuration(cmp.Or(args.TTL, "1h"))
	if err != nil || lasts <= 0 || lasts > longestGrant {
		return nil, 0, problem.New(problem.BadRequest, "the ttl cannot be %.40q", args.TTL).
			Try("give a duration such as 30m, up to 720h")
	} else if len(args.Domains) == 0 {
		return nil, 0, problem.New(problem.BadRequest, "the token needs its domains").
			Try("add --domain example.com, or --domain '*' for all")
	}
	domains = make([]policy.Domain, len(args.Domains))
	for i, text := range args.Domains {
		if err := domains[i].UnmarshalText([]byte(text)); err != nil {
			return nil, 0, problem.New(problem.BadRequest, "%v", err).Try("give each with its own --domain")
		}
	}
	return domains, lasts, nil
}

// Issue makes a token for a session, or for a new one.
func (r *Remotes) Issue(
	ctx context.Context,
	manager *session.Manager,
	s *session.Session,
	args catalog.PairArgs,
) (*catalog.Paired, error) {
	domains, lasts, err := terms(args)
	if err != nil {
		return nil, err
	}
	id := strings.ToLower(rand.Text()[:6])
	token := rand.Text()
	if args.Own {
		s = manager.Exactly(policy.Caller{Session: "remote-" + id, Isolated: s.Caller.Isolated})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.grants, func(g *Grant) bool { return g.Session == s }) {
		return nil, problem.New(problem.BadRequest, "the session %s has a token already", s.Name).
			Try("revoke that first, or use another session")
	} else if r.server != nil && args.Port != 0 && args.Port != r.port {
		return nil, problem.New(problem.BadRequest, "the listener is open on port %d", r.port).
			Try("use that, or run gw-browser stop first")
	} else if err := r.open(args.Port); err != nil {
		return nil, err
	}
	g := &Grant{Session: s, digest: sha256.Sum256([]byte(token)), undone: make(chan struct{}), Pairing: catalog.Pairing{
		ID:      id,
		Session: s.Name,
		Domains: args.Domains,
		Expires: time.Now().Add(lasts),
		URL:     fmt.Sprint("http://127.0.0.1:", r.port),
	}}
	g.Lasting, g.end = context.WithDeadline(context.Background(), g.Expires)
	r.grants = append(r.grants, g)
	_, _ = r.Policy.Refresh() // Every call reports what is wrong with the file.
	s.Confine(ctx, domains)
	context.AfterFunc(g.Lasting, func() { r.undo(g, args.Own) })
	return &catalog.Paired{Pairing: g.Pairing, Token: token}, nil
}

func (r *Remotes) undo(g *Grant, own bool) {
	defer close(g.undone)
	g.calls.Lock()
	defer g.calls.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), headerLimit)
	defer cancel()
	if own {
		g.Session.ShutAll(ctx)
	}
	g.Session.Confine(ctx, nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.grants = slices.DeleteFunc(r.grants, func(other *Grant) bool { return other == g })
}

func (r *Remotes) live() []*Grant {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A timer does not run while the machine sleeps, and the wall clock does.
	return slices.DeleteFunc(slices.Clone(r.grants), func(g *Grant) bool {
		if time.Now().After(g.Expires.Round(0)) {
			g.end()
		}
		return g.Lasting.Err() != nil
	})
}

// Find returns a token's grant, or nil.
func (r *Remotes) Find(token string) *Grant {
	for _, g := range r.live() {
		if g.digest == sha256.Sum256([]byte(token)) {
			return g
		}
	}
	return nil
}

// List describes those that are good.
func (r *Remotes) List() []catalog.Pairing {
	all := []catalog.Pairing{}
	for _, g := range r.live() {
		all = append(all, g.Pairing)
	}
	return all
}

// Revoke ends one, and returns once its calls have ended.
func (r *Remotes) Revoke(id string) error {
	for _, g := range r.live() {
		if g.ID == id {
			g.end()
			<-g.undone
			return nil
		}
	}
	return problem.New(problem.NotFound, "there is no token %.20q", id).Try("gw-browser pair list shows them")
}
