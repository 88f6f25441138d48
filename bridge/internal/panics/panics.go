// Package panics recovers from panics, so that a bug in one goroutine does not end the host and all its sessions.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Catch runs work and returns its error. If work panics, Catch logs the panic and returns it as an error. The
// activity describes the work in both, such as "reading a page".
func Catch(activity string, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			logPanic(activity, value)
			err = fmt.Errorf("%s failed: %v", activity, value)
		}
	}()
	return work()
}

// Log recovers from a panic and logs it, for work that has no caller to return an error to. Call it as
// "defer panics.Log(...)": recover has no effect if Log is called from another deferred function.
func Log(activity string) {
	if value := recover(); value != nil {
		logPanic(activity, value)
	}
}

// Go runs work in a new goroutine. If work panics, the panic is logged and the host continues.
func Go(activity string, work func()) {
	go func() {
		defer Log(activity)
		work()
	}()
}

func logPanic(activity string, value any) {
	slog.Error("recovered from a panic", "in", activity, "panic", value, "stack", string(debug.Stack()))
}
