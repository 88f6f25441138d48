//go:build !windows

package client

import "syscall"

// detached returns attributes that keep the terminal's Ctrl-C and hang-up from reaching the host.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
