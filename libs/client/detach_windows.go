package client

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// detached returns attributes that keep Ctrl-C, the closing of the console and the end of the caller's job from ending
// the host.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windowsCreationFlags(jobLimits())}
}

// jobLimits returns the limit flags of the job that this process is in, or 0 if it is in none.
func jobLimits() uint32 {
	const ownJob = 0
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	err := windows.QueryInformationJobObject(
		ownJob,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)),
		nil,
	)
	if err != nil {
		return 0
	}
	return limits.BasicLimitInformation.LimitFlags
}
