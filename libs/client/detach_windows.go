package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached returns attributes that keep Ctrl-C and the closing of the console from ending the host.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
