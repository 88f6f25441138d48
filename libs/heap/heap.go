// Package heap keeps a long-lived process small between large replies.
package heap

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	largeReply = 200 << 10
	lull       = 300 * time.Millisecond
)

var trimmer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(lull, debug.FreeOSMemory) })

// NoteWork has the memory that a large reply or text needed given back once no other has come for a moment. Go would take minutes.
func NoteWork(bytes int) {
	if bytes >= largeReply {
		trimmer().Reset(lull)
	}
}
