package api

import (
	"fmt"
	"net/http"
	"net/url"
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
		report := fmt.Sprintf("%s (%.0f s)", p.line, time.Since(began).Seconds())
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

// stop ends the reports. Call it before writing the reply.
func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}
