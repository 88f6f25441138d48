//go:build !windows

package client

import "syscall"

// detached puts the host beyond the reach of the terminal's Ctrl-C and hang-up.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
