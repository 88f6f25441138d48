package decide

import (
	"sync"

	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

// maxLogged limits the decisions that are kept for each caller.
const maxLogged = 50

// Log keeps each caller's latest decisions in memory. The zero value is ready to use, and is safe for concurrent use.
type Log struct {
	mu        sync.Mutex
	decisions map[policy.Caller][]catalog.Decision
}

// Add records a decision, and drops the caller's oldest one if the log is full.
func (l *Log) Add(caller policy.Caller, decision catalog.Decision) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.decisions == nil {
		l.decisions = map[policy.Caller][]catalog.Decision{}
	}
	earlier := l.decisions[caller]
	excess := max(0, len(earlier)+1-maxLogged)
	l.decisions[caller] = append(earlier[excess:], decision)
}

// List returns a copy of a caller's decisions, the oldest first.
func (l *Log) List(caller policy.Caller) []catalog.Decision {
	l.mu.Lock()
	defer l.mu.Unlock()
	return append([]catalog.Decision{}, l.decisions[caller]...)
}

// Drop forgets a caller's decisions.
func (l *Log) Drop(caller policy.Caller) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.decisions, caller)
}
