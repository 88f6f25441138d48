//go:build !windows && !linux

package browser

import "syscall"

// Only Linux has a signal for a parent's death; elsewhere the closing pipe ends the browser.
func dieWithParent(*syscall.SysProcAttr) {}
