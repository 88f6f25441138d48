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

// progress tells a caller who has asked for it how a call is going, in informational responses ahead of the answer.
type progress struct {
	mu      sync.Mutex
	line    string
	timer   *time.Timer
	stopped bool
}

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
		w.Header().
			Set(catalog.ProgressHeader, url.PathEscape(fmt.Sprintf("%s (%.0f s)", p.line, time.Since(began).Seconds())))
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

func (p *progress) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = true
	if p.timer != nil {
		p.timer.Stop()
	}
}
