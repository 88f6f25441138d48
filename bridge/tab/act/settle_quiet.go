package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/tab/page"
)

// This file decides when a page has finished responding to input. It polls the tab's requests, and takes "pulses":
// samples of what the documents are doing (see settle_pulse.go).

const (
	// settleTimeout is how long a page has to become quiet.
	settleTimeout = 3 * time.Second
	// parseTimeout limits the whole wait if a new page arrives. settleTimeout then starts again for as long as that
	// page is being parsed, because half a page is of little use.
	parseTimeout = 7 * time.Second
	// noEffectDelay is how long to wait when nothing has followed from the input. A short timer or a message from
	// another frame may still bring an effect.
	noEffectDelay = 120 * time.Millisecond
	// waveGap is how long to wait after DOM changes that have come in several waves, since those are likely to go on.
	waveGap = 120 * time.Millisecond
	// busySignTimeout is how long to wait for the page's own sign that it is working, such as a spinner, to go.
	busySignTimeout = 1500 * time.Millisecond
	// loadEventTimeout is how long to wait for a load event that is late.
	loadEventTimeout = 400 * time.Millisecond
	// debounceTimeout is how long the timers that typing has set get to fire. Few pages debounce for more than a second.
	debounceTimeout = 1200 * time.Millisecond
	// minDebounce is the shortest debounce. An earlier effect comes from the typing itself, not from the timer.
	minDebounce = 80 * time.Millisecond
	// longScript is how long a pulse must take for the page to count as having run a long script. The effects of that
	// script are still to come, so settleTimeout starts again, once.
	longScript = 2 * time.Second
)

// The kinds of unfinished work that a reply names, besides requests.
const (
	restOfPage      = "the rest of the page"
	pageChanges     = "changes to the page"
	saysItIsWorking = "the page says that it is working"
	scriptIsRunning = "a script that keeps the page busy"
	contentToCome   = "content that the page has yet to draw"
)

// settleMode says how long to wait for an effect that has shown no sign of itself.
type settleMode int

const (
	// settleFully waits for noEffectDelay.
	settleFully settleMode = iota
	// settleBriefly does not wait. It is for a step that reads its own result back, and is not the last.
	settleBriefly
	// settleFinally also waits for a debounce timer. It is for the last step, because no later step's reply would show
	// that timer's effect.
	settleFinally
	// settleBeforeChoice is settleBriefly, but waits for a debounce timer. It is for typing whose next step may choose
	// among the suggestions.
	settleBeforeChoice
)

func (m settleMode) isBrief() bool { return m == settleBriefly || m == settleBeforeChoice }

// clock is the time as settling sees it. Tests supply a clock that they advance themselves.
type clock interface {
	now() time.Time
	after(time.Duration) <-chan time.Time
}

type systemClock struct{}

func (systemClock) now() time.Time                         { return time.Now() }
func (systemClock) after(d time.Duration) <-chan time.Time { return time.After(d) }

// tabActivity is all that settling knows about a tab.
type tabActivity interface {
	// changed returns a channel that is closed at the tab's next browser event.
	changed() <-chan struct{}
	// outstanding returns the navigations and requests that followed from the input and have not ended.
	outstanding() page.Outstanding
	// events returns the events that have followed from the input.
	events() page.Summary
	// pulse gives the page time to run, and returns what its documents did. It waits for an animation frame or, if
	// brief is set, only for one turn of the event loop.
	pulse(ctx context.Context, brief bool) (pulse, error)
	// followRequests makes the requests that begin during the rest of the wait count as following from the input.
	followRequests()
	// ignoreStream takes the exchange on a WebSocket out of the outstanding work.
	ignoreStream(url string)
}

// settleOutcome is the result of awaitQuiet.
type settleOutcome struct {
	// pending describes the work that was still going on when the wait ended.
	pending []string
	// lastPulse is the latest pulse that no request or navigation overlapped, or nil if there was none.
	lastPulse *pulse
}

// settler is the state of one wait for a page to become quiet.
type settler struct {
	tab   tabActivity
	clock clock
	mode  settleMode

	began, deadline time.Time
	// brief is set in a brief mode, until the page shows any sign of work.
	brief bool
	// extended is set once the deadline has been moved because of a long script.
	extended bool
	// pages is the count of new pages at the latest poll.
	pages int
	// networkAt is when the network was last seen at work, and changedAt when the DOM last changed.
	networkAt, changedAt time.Time
	// waves counts the pulses that have found new DOM changes.
	waves int
	// wasQuiet is set once the page has been quiet with a timer pending.
	wasQuiet bool
	// wasBusy is set once the page has said that it is working while its server was answering.
	wasBusy bool
	// repliesAtChange holds, by a socket's URL, how many replies had come when the DOM last changed.
	repliesAtChange map[string]int
	// progress is how far a new page's loading has got.
	progress  loadProgress
	lastPulse *pulse
}

// awaitQuiet polls a tab until the work that followed from the input has ended, or the time is up.
func awaitQuiet(ctx context.Context, tab tabActivity, clock clock, mode settleMode) settleOutcome {
	now := clock.now()
	s := &settler{
		tab:       tab,
		clock:     clock,
		began:     now,
		deadline:  now.Add(settleTimeout),
		brief:     mode.isBrief(),
		pages:     tab.events().NewPages,
		networkAt: now,
		mode:      mode,
		progress:  loadProgress{at: now},

		repliesAtChange: map[string]int{},
	}
	for ctx.Err() == nil {
		pending, done := s.poll(ctx)
		if !done && clock.now().After(s.deadline) && !s.extendDeadline(ctx) {
			done = true
			pending = s.stillPending(ctx, pending)
		}
		if done {
			return settleOutcome{pending: pending, lastPulse: s.lastPulse}
		}
	}
	return settleOutcome{lastPulse: s.lastPulse}
}

// stillPending returns the work to report when the time is up. A new page is polled once more, because
// extendDeadline has given it time.
func (s *settler) stillPending(ctx context.Context, atLastPoll []string) []string {
	if !s.tab.outstanding().Arrived || slices.Contains(atLastPoll, scriptIsRunning) {
		return atLastPoll
	}
	pending, _ := s.poll(ctx)
	return pending
}

func (s *settler) since(t time.Time) time.Duration { return s.clock.now().Sub(t) }

// poll waits a moment, first for the network and then for the documents. It returns the work that is going on, and
// whether the wait can end.
func (s *settler) poll(ctx context.Context) (pending []string, done bool) {
	nextEvent := s.tab.changed()
	network := s.tab.outstanding()
	events := s.tab.events()
	if events.NewPages != s.pages || network.Parsing {
		s.pages = events.NewPages
		s.deadline = earlier(s.clock.now().Add(settleTimeout), s.began.Add(parseTimeout))
	}
	s.progress.update(network, s.clock.now())
	if events.NewPages > 0 && network.Arrived {
		// On a slow machine, a new page's scripts may run for long before they make their requests.
		s.tab.followRequests()
	}
	if network.Parsing && len(network.Awaited) == 0 {
		network.Awaited = []string{restOfPage}
	}
	if len(network.Awaited) > 0 {
		select {
		case <-nextEvent:
		case <-ctx.Done():
		case <-s.clock.after(retryDelay):
		}
		s.networkAt = s.clock.now()
		s.brief = false
		return network.Awaited, false
	}

	askedAt := s.clock.now()
	latest, err := s.tab.pulse(ctx, s.brief)
	if err == nil && s.since(askedAt) > longScript && !s.extended {
		s.deadline = s.clock.now().Add(settleTimeout)
		s.extended = true
	}
	if errors.Is(err, context.DeadlineExceeded) {
		// An app's scripts may need that long to start.
		isStarting := network.Arrived && network.OwnScripts > 0
		if isStarting {
			s.progress.noteScript(s.clock.now())
		}
		return []string{scriptIsRunning}, !isStarting
	}
	after := s.tab.outstanding()
	networkWasActive := len(after.Awaited) > 0 || after.Finished != network.Finished || after.Parsing
	if err != nil || networkWasActive {
		return after.Awaited, false
	}
	if slices.ContainsFunc(after.Exchanges, isAnswered) {
		latest.Busy = latest.Busy || latest.MayBeBusy
		s.wasBusy = s.wasBusy || latest.Busy
	}
	s.lastPulse = &latest
	if latest.Fresh > 0 {
		s.changedAt = s.clock.now()
		s.brief = false
		s.waves++
	}
	pending, done = s.judge(latest, after, events)
	return pending, done && !s.mayGetBody(latest, network)
}

// mayGetBody reports whether the page may yet act on the body of a fetch. The network's state must be from before the
// pulse, because a body that the page got during the pulse may have had no effect yet.
func (s *settler) mayGetBody(latest pulse, network page.Outstanding) bool {
	unchangedFor := time.Duration(latest.UnchangedMs) * time.Millisecond
	return !network.UnendedFetchAt.IsZero() && unchangedFor > s.since(network.UnendedFetchAt)
}

// judge decides from a pulse, taken while the network was idle, whether the wait can end.
func (s *settler) judge(latest pulse, network page.Outstanding, events page.Summary) (pending []string, done bool) {
	idle := s.since(s.networkAt)
	nextWaveIsLikely := s.waves > 1 && s.since(s.changedAt) < waveGap
	awaitsLoadEvent := latest.State == "interactive" && events.NewPages > 0 && idle < loadEventTimeout
	exchange, awaitsReply := s.awaitedExchange(latest, network.Exchanges)
	drawsIn := time.Duration(latest.DrawsInMs) * time.Millisecond
	drawsSoon := drawsIn > 0 && drawsIn <= drawTimerTimeout
	awaitsDebounce := s.debounceMayFire(latest)
	if awaitsReply || drawsSoon || awaitsDebounce || latest.Opening {
		s.tab.followRequests()
	}
	switch {
	case latest.State == "loading":
		return []string{"a frame's loading"}, false
	case latest.Animating:
		return []string{"an animation"}, false
	case latest.Fresh > 0 || nextWaveIsLikely:
		return []string{pageChanges}, false
	case awaitsReply:
		return []string{describeExchange(exchange)}, false
	case drawsSoon:
		return []string{contentToCome}, false
	case latest.Busy:
		serverIsWorking := !s.mode.isBrief() && slices.ContainsFunc(network.Exchanges, isAnswered)
		return append(network.Abandoned, saysItIsWorking), idle > busySignTimeout && !serverIsWorking
	case awaitsLoadEvent, latest.Opening:
		return nil, false
	case awaitsDebounce:
		s.wasQuiet = true
		return nil, false
	}
	hadEvent := events.Navigations > 0 || len(events.Tabs) > 0 || len(events.Downloads) > 0 || events.ChooserOpen
	hadEffect := latest.Changes > 0 || network.Finished > 0 || hadEvent
	pending = network.Abandoned
	if drawsIn > 0 {
		pending = append(
			pending,
			fmt.Sprintf("the page looks unfinished, and has a timer due in %.0f s", drawsIn.Seconds()),
		)
	}
	if !hadEffect {
		pending = append(pending, unanswered(network.Exchanges)...)
	}
	return pending, hadEffect || s.brief || idle > noEffectDelay
}

// debounceMayFire reports whether the page, which is quiet now, may yet act on the text that was typed.
func (s *settler) debounceMayFire(latest pulse) bool {
	awaitsDebounce := s.mode == settleFinally || s.mode == settleBeforeChoice
	if !awaitsDebounce || !latest.Debouncing || s.since(s.began) > debounceTimeout {
		return false
	}
	activeAt := later(s.changedAt, s.networkAt)
	hasFired := s.wasQuiet && activeAt.Sub(s.began) > minDebounce
	return latest.DebounceIsDue || !hasFired
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
