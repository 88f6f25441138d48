// Package panics keeps a panic in one piece of work from ending the host, and with it every session.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Catch runs work, and returns a panic in it as an error. what names the work, such as "reading a page".
func Catch(what string, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			logPanic(what, value)
			err = fmt.Errorf("%s failed: %v", what, value)
		}
	}()
	return work()
}

// Log stops a panic and logs it, for work that has no caller to tell. It must be deferred directly.
func Log(what string) {
	if value := recover(); value != nil {
		logPanic(what, value)
	}
}

// Go runs work in a goroutine, and logs a panic in it.
func Go(what string, work func()) {
	go func() {
		defer Log(what)
		work()
	}()
}

func logPanic(what string, value any) {
	slog.Error("recovered from a panic", "in", what, "panic", value, "stack", string(debug.Stack()))
}
