package api

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"gateway/libs/catalog"
)

const progressInterval = time.Second

// progress reports how a call is going, in a 102 Processing response each second until the reply is ready.
type progress struct {
	mu      sync.Mutex
	line    string
	timer   *time.Timer
	stopped bool
	// openRequests counts the call's open requests for help.
	openRequests int
}

// startProgress begins the reports, if the request has asked for them. They name the tool until set is called.
func startProgress(w http.ResponseWriter, r *http.Request, tool string) *progress {
	p := &progress{line: tool}
	began := time.Now()
	if r.Header.Get(catalog.ProgressHeader) == "" {
		return p
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressInterval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stopped {
			return
		}
		line := strings.TrimPrefix(p.line, catalog.WaitingForPerson)
		if p.openRequests > 0 {
			line = catalog.WaitingForPerson + line
		}
		report := fmt.Sprintf("%s (%.0f s)", line, time.Since(began).Seconds())
		w.Header().Set(catalog.ProgressHeader, url.PathEscape(report))
		w.WriteHeader(http.StatusProcessing)
		w.Header().Del(catalog.ProgressHeader)
		p.timer.Reset(progressInterval)
	})
	return p
}

func (p *progress) set(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.line = line
}

// countRequests notes that a request for help has opened or ended. That is reported at once, because gw-mcp does not
// pass a cancellation on while the person is being asked.
func (p *progress) countRequests(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.openRequests += change
	if p.timer != nil && !p.stopped {
		p.timer.Reset(0)
	}
}

// stop ends the reports. Call it before writing the reply.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}
