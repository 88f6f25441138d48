package decide

import (
	"sync"

	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

const logged = 50

// Log has the latest decisions, in memory.
type Log struct {
	mu  sync.Mutex
	all map[policy.Caller][]catalog.Decision
}

// Add records one.
func (l *Log) Add(who policy.Caller, decision catalog.Decision) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.all == nil {
		l.all = map[policy.Caller][]catalog.Decision{}
	}
	l.all[who] = append(l.all[who][max(0, len(l.all[who])+1-logged):], decision)
}

// Of lists a caller's.
func (l *Log) Of(who policy.Caller) []catalog.Decision {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]catalog.Decision{}, l.all[who]...)
}

// Drop forgets a caller's.
func (l *Log) Drop(who policy.Caller) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.all, who)
}
