//go:build !windows && !linux

package browser

import "syscall"

// dieWithParent does nothing, because only Linux has a signal for a parent's death. The browser still exits when its
// pipe closes.
func dieWithParent(*syscall.SysProcAttr) {}

// sharedMemorySize returns 0, because only on Linux does the browser depend on /dev/shm.
func sharedMemorySize() uint64 { return 0 }
