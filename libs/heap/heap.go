// Package heap keeps a long-lived process small between large replies. Left to itself, Go takes minutes to return
// freed memory to the operating system.
package heap

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	largeReplyBytes = 200 << 10
	idleDelay       = 300 * time.Millisecond
)

var idleTimer = sync.OnceValue(func() *time.Timer { return time.AfterFunc(idleDelay, debug.FreeOSMemory) })

// NoteWork reports that a reply or text of this size has been processed. After a large one, unused memory is returned
// to the operating system, once no other large one has followed for a moment.
func NoteWork(bytes int) {
	if bytes >= largeReplyBytes {
		idleTimer().Reset(idleDelay)
	}
}
