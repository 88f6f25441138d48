package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached puts the host beyond the reach of the console's Ctrl-C and closing.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
