package wait

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"gateway/libs/catalog"
)

const (
	ms    = time.Millisecond
	never = time.Hour
)

// fakePage has conditions that each begin to hold at some time. It is meant for synctest's clock.
type fakePage struct {
	holdsFrom []time.Duration
	// readTime is how long one poll takes, and hangsFrom, unless it is 0, when the page stops answering.
	readTime, hangsFrom time.Duration
}

func (p fakePage) pollSince(began time.Time) pollFunc {
	return func(ctx context.Context) ([]catalog.Verdict, error) {
		readTime := p.readTime
		if p.hangsFrom > 0 && time.Since(began) >= p.hangsFrom {
			readTime = never
		}
		select {
		case <-time.After(readTime):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		var verdicts []catalog.Verdict
		for _, from := range p.holdsFrom {
			verdicts = append(verdicts, catalog.Verdict{OK: time.Since(began) >= from})
		}
		return verdicts, nil
	}
}

func from(times ...time.Duration) []time.Duration { return times }

func TestPolling(t *testing.T) {
	second := Wait{Timeout: time.Second}
	tests := []struct {
		name           string
		wait           Wait
		page           fakePage
		wantMet        bool
		wantPolls      int
		wantMs         int
		wantOverdueErr bool
	}{
		{"at once", second, fakePage{holdsFrom: from(0)}, true, 1, 0, false},
		{"any one is enough", second, fakePage{holdsFrom: from(never, 50*ms)}, true, 3, 60, false},
		{
			"all are needed",
			Wait{Timeout: time.Second, All: true},
			fakePage{holdsFrom: from(0, 80*ms)},
			true,
			4,
			90,
			false,
		},
		{"no timeout means one poll", Wait{}, fakePage{holdsFrom: from(ms)}, false, 1, 0, false},
		{
			"the last poll is at the timeout",
			Wait{Timeout: 100 * ms},
			fakePage{holdsFrom: from(never)},
			false,
			5,
			100,
			false,
		},
		{
			"a longer interval",
			Wait{Timeout: time.Second, Poll: 400 * ms},
			fakePage{holdsFrom: from(ms)},
			true,
			2,
			400,
			false,
		},
		{"a slow page gets rest", second, fakePage{holdsFrom: from(250 * ms), readTime: 100 * ms}, true, 2, 300, false},
		{"a page that hangs later", second, fakePage{holdsFrom: from(never), hangsFrom: ms}, false, 2, 10_000, false},
		{"a page that never answers", second, fakePage{holdsFrom: from(0), readTime: never}, false, 1, 10_000, true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				report, met, err := test.wait.pollUntilMet(t.Context(), test.page.pollSince(time.Now()))
				if met != test.wantMet || errors.Is(err, errOverdue) != test.wantOverdueErr {
					t.Errorf("met = %v with the error %v", met, err)
				}
				if report.Attempts != test.wantPolls || report.WaitedMs != test.wantMs {
					const format = "%d polls in %d ms, want %d in %d ms"
					t.Errorf(format, report.Attempts, report.WaitedMs, test.wantPolls, test.wantMs)
				}
			})
		})
	}
}

func TestOnceLastsOnlyForStableConditions(t *testing.T) {
	text := catalog.Condition{Type: "text"}
	tests := map[string]struct {
		conditions []catalog.Condition
		want       time.Duration
	}{
		"text":         {[]catalog.Condition{text}, 0},
		"stable":       {[]catalog.Condition{text, {Type: "stable"}}, defaultHoldTime + minPollInterval},
		"longest hold": {[]catalog.Condition{{Type: "stable", HoldMs: new(900)}, {Type: "stable"}}, 930 * ms},
	}
	for name, test := range tests {
		if wait := Once(test.conditions); wait.Timeout != test.want || !wait.All {
			t.Errorf("%s: Timeout = %v and All = %v, want %v and true", name, wait.Timeout, wait.All, test.want)
		}
	}
}

func TestOnceWatchesAStableConditionInFullOnASlowPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stable := catalog.Condition{Type: "stable"}
		var firstMeasured time.Time
		slowAtFirst := func(context.Context) ([]catalog.Verdict, error) {
			if firstMeasured.IsZero() {
				time.Sleep(300 * time.Millisecond)
				firstMeasured = time.Now()
			}
			return []catalog.Verdict{{OK: time.Since(firstMeasured) >= holdTime(stable)}}, nil
		}
		report, met, err := Once([]catalog.Condition{stable}).pollUntilMet(t.Context(), slowAtFirst)
		if !met || err != nil {
			t.Errorf("a page that never changed was not stable after %d ms: %v", report.WaitedMs, err)
		}
	})
}
