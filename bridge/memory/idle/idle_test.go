package idle

import "testing"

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
