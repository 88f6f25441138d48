package browsertest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"gateway/bridge/tab/page"
)

const (
	eventuallyTimeout = 20 * time.Second
	// awaitTimeout is long enough for a browser to start on a loaded machine.
	awaitTimeout = time.Minute
)

// Eventually polls a condition until it is true, and fails the test if that takes too long. description names the
// condition in the failure message.
func Eventually(t *testing.T, description string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(eventuallyTimeout)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for: %s", description)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Await is like Eventually for code without a *testing.T. It waits for up to a minute, and returns an error.
func Await(ctx context.Context, description string, condition func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, awaitTimeout)
	defer cancel()
	for !condition() {
		if err := page.Sleep(ctx, 20*time.Millisecond); err != nil {
			return fmt.Errorf("timed out waiting for %s", description)
		}
	}
	return nil
}
