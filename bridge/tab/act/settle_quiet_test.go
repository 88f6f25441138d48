package act

import (
	"context"
	"slices"
	"testing"
	"time"

	"gateway/bridge/tab/page"
)

const (
	ms = time.Millisecond
	// frameTime is how long a pulse of a fakeTab takes.
	frameTime = 10 * ms
	forever   = time.Hour
)

// span is a stretch of time after the input. The zero span is empty.
type span struct{ from, to time.Duration }

func (s span) covers(t time.Duration) bool { return s.from <= t && t < s.to }

// fakeTab is a tab that follows a script, and also the clock: time passes only when settling waits.
type fakeTab struct {
	// request is a followed request, parsing the parsing of a new page, and interactive the wait for its load event.
	request, parsing, interactive span
	animation, spinner            span
	// unended is the time between the request's last byte and the browser's report of its end.
	unended span
	// debouncing is how long the page has a timer pending, and blocked how long a script keeps it from answering.
	debouncing, blocked span
	// changesAt has the times of DOM changes, in order.
	changesAt []time.Duration
	// silentBody is a response that has fallen silent.
	silentBody string
	// initial has the events that followed from the input at once.
	initial page.Summary

	elapsed     time.Duration
	changesSeen int
	briefPulses int
	// followedUntil is the last time at which settling asked to follow new requests.
	followedUntil time.Duration
}

func (f *fakeTab) now() time.Time { return time.Unix(1e9, 0).Add(f.elapsed) }

func (f *fakeTab) after(d time.Duration) <-chan time.Time {
	f.elapsed += d
	fired := make(chan time.Time, 1)
	fired <- f.now()
	return fired
}

func (f *fakeTab) changed() <-chan struct{} { return nil }

func (f *fakeTab) ignoreStream(string) {}
func (f *fakeTab) followRequests()     { f.followedUntil = f.elapsed }

func (f *fakeTab) outstanding() page.Outstanding {
	network := page.Outstanding{Parsing: f.parsing.covers(f.elapsed)}
	if f.request.covers(f.elapsed) {
		network.Awaited = []string{"GET /data"}
	}
	if f.request.to > 0 && f.elapsed >= f.request.to {
		network.Finished = 1
	}
	if f.unended.covers(f.elapsed) {
		network.UnendedFetchAt = f.now().Add(f.request.to/2 - f.elapsed)
	}
	if f.silentBody != "" {
		network.Abandoned = []string{f.silentBody}
	}
	return network
}

func (f *fakeTab) events() page.Summary {
	events := f.initial
	if f.parsing.to > 0 && f.elapsed >= f.parsing.from {
		events.NewPages++
		events.Navigations++
	}
	return events
}

func (f *fakeTab) pulse(_ context.Context, brief bool) (pulse, error) {
	if brief {
		f.briefPulses++
	}
	if f.blocked.covers(f.elapsed) {
		if f.blocked.to-f.elapsed > settleTimeout {
			f.elapsed += settleTimeout
			return pulse{}, context.DeadlineExceeded
		}
		f.elapsed = f.blocked.to
	}
	f.elapsed += frameTime
	sample := pulse{
		Animating:  f.animation.covers(f.elapsed),
		Busy:       f.spinner.covers(f.elapsed),
		Debouncing: f.debouncing.covers(f.elapsed),
		State:      "complete",
	}
	if f.interactive.covers(f.elapsed) {
		sample.State = "interactive"
	}
	for f.changesSeen < len(f.changesAt) && f.changesAt[f.changesSeen] <= f.elapsed {
		f.changesSeen++
		sample.Fresh++
	}
	sample.Changes = f.changesSeen
	sample.UnchangedMs = int(f.elapsed / ms)
	if f.changesSeen > 0 {
		sample.UnchangedMs -= int(f.changesAt[f.changesSeen-1] / ms)
	}
	return sample, nil
}

// every returns the times of changes that repeat at an interval for ten seconds.
func every(interval time.Duration) []time.Duration {
	var times []time.Duration
	for t := time.Duration(0); t < 10*time.Second; t += interval {
		times = append(times, t)
	}
	return times
}

func at(times ...time.Duration) []time.Duration { return times }

func TestAwaitQuiet(t *testing.T) {
	tests := []struct {
		name string
		mode settleMode
		tab  fakeTab
		// want is the time at which the wait must end, give or take a poll.
		want        time.Duration
		wantPending string
		wantChanges int
	}{
		{name: "a quiet page gets time for a late effect", want: noEffectDelay},
		{name: "a quiet page is not waited for in brief mode", mode: settleBriefly, want: 0},
		{name: "an immediate change ends the wait", tab: fakeTab{changesAt: at(0)}, want: frameTime, wantChanges: 1},
		{name: "a short timer is caught", tab: fakeTab{changesAt: at(100 * ms)}, want: 100 * ms, wantChanges: 1},
		{name: "a long timer is not waited for", tab: fakeTab{changesAt: at(time.Second)}, want: noEffectDelay},
		{
			name: "changes in waves are followed",
			tab:  fakeTab{changesAt: at(0, 20*ms, 120*ms, 220*ms)},
			want: 220*ms + waveGap, wantChanges: 4,
		},
		{
			name: "endless changes run into the timeout",
			tab:  fakeTab{changesAt: every(frameTime)},
			want: settleTimeout, wantPending: "changes to the page", wantChanges: 302,
		},
		{
			name: "a request is awaited, and then its change",
			tab:  fakeTab{request: span{0, 800 * ms}, changesAt: at(805 * ms)},
			want: 810 * ms, wantChanges: 1,
		},
		{
			name: "a body that the page gets late is awaited, although the input has changed the page",
			tab:  fakeTab{request: span{0, 200 * ms}, unended: span{200 * ms, 400 * ms}, changesAt: at(0)},
			want: 410 * ms, wantChanges: 1,
		},
		{
			name: "a body is not awaited once the page has acted on the response",
			tab:  fakeTab{request: span{0, 200 * ms}, unended: span{200 * ms, 400 * ms}, changesAt: at(200 * ms)},
			want: 210 * ms, wantChanges: 1,
		},
		{
			name: "a request is awaited in brief mode too",
			mode: settleBriefly,
			tab:  fakeTab{request: span{0, 500 * ms}},
			want: 500 * ms,
		},
		{
			name: "a request that begins during a pulse is awaited",
			tab:  fakeTab{request: span{5 * ms, 400 * ms}, initial: page.Summary{Navigations: 1}},
			want: 400 * ms,
		},
		{
			name: "a request that never ends is reported",
			tab:  fakeTab{request: span{0, forever}},
			want: settleTimeout, wantPending: "GET /data",
		},
		{
			name: "a silent response is reported but not awaited",
			tab:  fakeTab{silentBody: "the body of GET /feed", changesAt: at(0)},
			want: frameTime, wantPending: "the body of GET /feed", wantChanges: 1,
		},
		{name: "a route change is an effect", tab: fakeTab{initial: page.Summary{Navigations: 1}}, want: 0},
		{name: "a file chooser is an effect", tab: fakeTab{initial: page.Summary{ChooserOpen: true}}, want: 0},
		{name: "a new page is awaited", tab: fakeTab{parsing: span{50 * ms, time.Second}}, want: time.Second},
		{name: "parsing gets longer than the timeout", tab: fakeTab{parsing: span{0, 5000 * ms}}, want: 5000 * ms},
		{
			name: "endless parsing is reported",
			tab:  fakeTab{parsing: span{0, forever}},
			want: parseTimeout, wantPending: "the rest of the page",
		},
		{
			name: "a late load event gets a moment",
			tab:  fakeTab{parsing: span{0, 100 * ms}, interactive: span{0, forever}},
			want: 100*ms + loadEventTimeout,
		},
		{name: "an animation is awaited", tab: fakeTab{animation: span{0, 700 * ms}}, want: 690 * ms},
		{
			name: "an endless animation is reported",
			tab:  fakeTab{animation: span{0, forever}},
			want: settleTimeout, wantPending: "an animation",
		},
		{name: "a spinner is awaited", tab: fakeTab{spinner: span{0, 900 * ms}}, want: 890 * ms},
		{
			name: "a spinner that stays is reported early",
			tab:  fakeTab{spinner: span{0, forever}},
			want: busySignTimeout, wantPending: "the page says that it is working",
		},
		{
			name: "the last step waits for a debounce",
			mode: settleFinally,
			tab:  fakeTab{debouncing: span{0, forever}, changesAt: at(300 * ms)},
			want: 300 * ms, wantChanges: 1,
		},
		{
			name: "the typing's own change is not the debounce",
			mode: settleFinally,
			tab:  fakeTab{debouncing: span{0, forever}, changesAt: at(30 * ms)},
			want: debounceTimeout, wantChanges: 1,
		},
		{
			name: "an earlier step does not wait for a debounce",
			tab:  fakeTab{debouncing: span{0, forever}, changesAt: at(300 * ms)},
			want: noEffectDelay,
		},
		{
			name: "a long script extends the timeout",
			tab:  fakeTab{blocked: span{0, 2500 * ms}, request: span{2500 * ms, 4000 * ms}},
			want: 4000 * ms,
		},
		{
			name: "an endless script is reported",
			tab:  fakeTab{blocked: span{0, forever}},
			want: settleTimeout, wantPending: "a script that keeps the page busy",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			tab := &test.tab
			outcome := awaitQuiet(t.Context(), tab, tab, test.mode)
			if tab.elapsed < test.want || tab.elapsed > test.want+retryDelay+frameTime {
				t.Errorf("the wait ended after %v, want about %v", tab.elapsed, test.want)
			}
			var wantPending []string
			if test.wantPending != "" {
				wantPending = []string{test.wantPending}
			}
			if !slices.Equal(outcome.pending, wantPending) {
				t.Errorf("pending = %q, want %q", outcome.pending, wantPending)
			}
			changes := 0
			if outcome.lastPulse != nil {
				changes = outcome.lastPulse.Changes
			}
			if changes != test.wantChanges {
				t.Errorf("changes = %d, want %d", changes, test.wantChanges)
			}
		})
	}
}

func TestBriefSettlingTurnsFullAtTheFirstChange(t *testing.T) {
	tab := &fakeTab{changesAt: at(0, 20*ms)}
	awaitQuiet(t.Context(), tab, tab, settleBriefly)
	if tab.briefPulses != 1 {
		t.Errorf("%d pulses were brief, want only the first", tab.briefPulses)
	}
}

func TestADebouncedRequestIsStillFollowed(t *testing.T) {
	tab := &fakeTab{debouncing: span{0, forever}, request: span{400 * ms, 900 * ms}}
	awaitQuiet(t.Context(), tab, tab, settleFinally)
	if tab.followedUntil < 400*ms-2*frameTime || tab.elapsed < 900*ms {
		t.Errorf("requests were followed until %v and the wait ended at %v", tab.followedUntil, tab.elapsed)
	}
}

func TestACancelledWaitReportsNothingPending(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	tab := &fakeTab{request: span{0, forever}}
	if outcome := awaitQuiet(ctx, tab, tab, settleFully); outcome.pending != nil || tab.elapsed != 0 {
		t.Errorf("pending = %q after %v, want nothing at once", outcome.pending, tab.elapsed)
	}
}

func TestATabsLoadingState(t *testing.T) {
	tests := []struct {
		name, top, frame string
		frameIsNew       bool
		want             string
	}{
		{"the top document decides", "interactive", "complete", false, "interactive"},
		{"a frame that the input has loaded counts", "complete", "loading", true, "loading"},
		{"a frame that was loading anyway does not", "complete", "loading", false, "complete"},
		{"nor does a top document that was loading anyway", "loading", "complete", true, ""},
	}
	for _, test := range tests {
		var total pulse
		total.add(pulse{State: test.frame, Changes: 1, Busy: true}, false, test.frameIsNew)
		total.add(pulse{State: test.top, Changes: 2}, true, false)
		if want := (pulse{State: test.want, Changes: 3, Busy: true}); total != want {
			t.Errorf("%s: got %+v, want %+v", test.name, total, want)
		}
	}
}
