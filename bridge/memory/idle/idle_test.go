package idle

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAJobRunsAgainAfterAPanic(t *testing.T) {
	var gate Gate
	var job Job
	runs := make(chan struct{})
	work := func() {
		runs <- struct{}{}
		panic("a parser's fault")
	}
	for range 2 {
		job.Schedule(&gate, work)
		<-runs
	}
}

func TestWorkWaitsForCallsToEnd(t *testing.T) {
	for _, test := range []struct {
		name              string
		callTime, wantRun time.Duration
	}{
		{"short call", time.Second, time.Second + idleDelay},
		{"call that outlasts maxWait", time.Minute, maxWait},
	} {
		// The clock in a bubble is simulated, so nothing really waits.
		synctest.Test(t, func(t *testing.T) {
			var gate Gate
			var job Job
			var runs []time.Duration
			start := time.Now()
			time.AfterFunc(test.callTime, gate.Enter())
			for range 3 {
				job.Schedule(&gate, func() { runs = append(runs, time.Since(start)) })
			}
			<-time.After(time.Hour)
			synctest.Wait()
			if len(runs) != 1 || runs[0] < test.wantRun || runs[0] >= test.wantRun+idleDelay {
				t.Errorf("%s: the work ran at %v, want one run at about %v", test.name, runs, test.wantRun)
			}
		})
	}
}
