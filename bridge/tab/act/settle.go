package act

import (
	"context"
	"errors"
	"time"

	"gateway/bridge/tab/page"
)

const (
	settleCap = 3 * time.Second
	// A page that is still being parsed is of little use, so it gets longer.
	parseCap = 7 * time.Second
	// When nothing at all has followed from the input, something still may, from a short timer or a message.
	idleGrace = 120 * time.Millisecond
	// Changes that have come in several waves are likely to go on.
	waveGap = 120 * time.Millisecond
	// How long the page's own sign that it is working, and a load event that is late, are waited for.
	busyLimit = 1500 * time.Millisecond
	loadLimit = 400 * time.Millisecond
	// How long a timer that typing has set is given to go off. Few pages debounce for more than 500 ms.
	debounceLimit = 600 * time.Millisecond
	// What happens sooner than this after the typing is not that timer's work.
	leastDebounce = 80 * time.Millisecond
	// A frame that the input did not go to is not waited for long.
	bystanderLimit = 500 * time.Millisecond
	// A page that takes this long to give a frame has been running a script, whose effects are still to be followed.
	longScript = 2 * time.Second
)

// care says how long to look for an effect that has shown no sign of itself.
type care int

const (
	thoroughly care = iota
	// briefly is for a step that checks its own result and is not the last.
	briefly
	// lastly is for the last step, after which nothing else would show what a debounce brings.
	lastly
)

// pulse is what script/act/activity.ts says that a document is doing.
type pulse struct {
	Changes     int    `json:"changes"`
	Fresh       int    `json:"fresh"`
	Animating   bool   `json:"animating"`
	Busy        bool   `json:"busy"`
	Debouncing  bool   `json:"debouncing"`
	State       string `json:"state"`
	RefusedForm string `json:"refusedForm"`
}

// settling is one wait for the effect of an input to land.
type settling struct {
	*run
	care     care
	began    time.Time
	deadline time.Time
	pages    int
	// progressAt is when the network last ended something, and changedAt when the DOM last changed.
	progressAt, changedAt time.Time
	waves                 int
	// patient is set while a debounce is worth waiting for, and lulled once the page has been quiet during that.
	patient, lulled bool
	// prolonged is set once the deadline has been moved to see what follows from a long script.
	prolonged bool
}

// settle waits for what the input started, and leaves what is still going on at its cap in r.pending.
func (r *run) settle(ctx context.Context, care care) {
	now := time.Now()
	s := &settling{
		run:        r,
		care:       care,
		patient:    care == lastly,
		began:      now,
		progressAt: now,
		deadline:   now.Add(settleCap),
		pages:      r.activity.News().NewPages,
	}
	for ctx.Err() == nil {
		pending, quiet := s.look(ctx)
		r.pending = pending
		if quiet || time.Now().After(s.deadline) {
			return
		}
	}
	r.pending = nil
}

// look waits a moment, and returns what is going on and whether that is nothing worth waiting for.
func (s *settling) look(ctx context.Context) (pending []string, quiet bool) {
	event := s.tab.Changed()
	out := s.activity.Outstanding()
	news := s.activity.News()
	if news.NewPages != s.pages || out.Parsing {
		s.pages = news.NewPages
		s.deadline = earlier(time.Now().Add(settleCap), s.began.Add(parseCap))
	}
	if out.Parsing && len(out.Awaited) == 0 {
		out.Awaited = []string{"the rest of the page"}
	}
	if len(out.Awaited) > 0 {
		select {
		case <-event:
		case <-ctx.Done():
		case <-time.After(retryDelay):
		}
		s.progressAt = time.Now()
		s.care = thoroughly
		return out.Awaited, false
	}

	askedAt := time.Now()
	beat, err := s.pulse(ctx)
	if err == nil && time.Since(askedAt) > longScript && !s.prolonged {
		s.deadline = time.Now().Add(settleCap)
		s.prolonged = true
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return []string{"a script that keeps the page busy"}, true
	}
	after := s.activity.Outstanding()
	if err != nil || len(after.Awaited) > 0 || after.Answered != out.Answered || after.Parsing {
		return after.Awaited, false
	}
	s.changes = beat.Changes
	s.refusedForm = beat.RefusedForm
	if beat.Fresh > 0 {
		s.changedAt = time.Now()
		s.care = thoroughly
		s.waves++
	}
	idle := time.Since(s.progressAt)
	switch {
	case beat.State == "loading":
		return []string{"a frame's loading"}, false
	case beat.Animating:
		return []string{"an animation"}, false
	case beat.Fresh > 0 || s.waves > 1 && time.Since(s.changedAt) < waveGap:
		return []string{"changes to the page"}, false
	case beat.Busy:
		return append(after.Abandoned, "the page says that it is working"), idle > busyLimit
	case beat.State == "interactive" && news.NewPages > 0 && idle < loadLimit:
		return nil, false
	}
	if s.awaitsDebounce(beat) {
		return nil, false
	}
	nothingYet := beat.Changes == 0 && out.Answered == 0 && news.Moves == 0 &&
		len(news.Tabs)+len(news.Downloads) == 0 &&
		!news.Chooser
	return after.Abandoned, !nothingYet || s.care == briefly || idle > idleGrace
}

// awaitsDebounce reports whether the page, which is quiet now, may yet act on what was typed.
func (s *settling) awaitsDebounce(beat pulse) bool {
	stirredAt := s.changedAt
	if s.progressAt.After(stirredAt) {
		stirredAt = s.progressAt
	}
	wentOff := s.lulled && stirredAt.Sub(s.began) > leastDebounce
	if !s.patient || !beat.Debouncing || wentOff || time.Since(s.began) > debounceLimit {
		return false
	}
	s.lulled = true
	s.activity.Prompt()
	return true
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// pulse gives the page a frame, and sums up what its documents did.
func (s *settling) pulse(ctx context.Context) (total pulse, err error) {
	ctx, cancel := s.tab.Staying(ctx)
	defer cancel()
	ctx, cancel = withLimit(ctx, settleCap)
	defer cancel()
	top, err := s.tab.Top(ctx)
	if err != nil {
		return total, err
	}
	wait := "frame"
	if s.care == briefly {
		wait = "turn"
	}
	docs := s.docs()
	replies := make([]page.Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("pulse", wait)
	}
	bystanding, cancel := context.WithTimeout(ctx, bystanderLimit)
	defer cancel()
	for i, doc := range docs {
		limit := bystanding
		if doc == top || doc == s.focusDoc {
			limit = ctx
		}
		beat, err := page.Receive[pulse](limit, replies[i])
		if err != nil && (doc == top || ctx.Err() != nil) {
			return total, err
		}
		total.Changes = total.Changes + beat.Changes
		total.Fresh = total.Fresh + beat.Fresh
		total.Animating = total.Animating || beat.Animating
		total.Busy = total.Busy || beat.Busy
		total.Debouncing = total.Debouncing || beat.Debouncing
		total.RefusedForm += beat.RefusedForm
		if beat.State == "loading" && s.activity.Loaded(doc) ||
			doc == top && total.State == "" && beat.State != "loading" {
			total.State = beat.State
		}
	}
	return total, nil
}
