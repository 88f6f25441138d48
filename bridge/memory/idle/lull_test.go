package idle

import "testing"

func TestAChoreRunsAgainAfterAPanic(t *testing.T) {
	var gate Gate
	var chore Chore
	runs := make(chan struct{})
	work := func() {
		runs <- struct{}{}
		panic("a parser's fault")
	}
	for range 2 {
		chore.Do(&gate, work)
		<-runs
	}
}
