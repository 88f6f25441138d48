package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// joinJob puts the host in a job that Windows ends with it. Processes that it starts are in the job too.
var joinJob = sync.OnceValue(func() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(
		job,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)),
	)
	return errors.Join(err, windows.AssignProcessToJobObject(job, windows.CurrentProcess()))
})

// startTied starts the browser so that it cannot outlive the host. Windows has no descriptors 3 and 4, so the pipes go by handle.
func startTied(cmd *exec.Cmd, commands, answers *os.File) error {
	if err := joinJob(); err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())},
	}
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), answers.Fd()))
	return cmd.Start()
}

// killFamily ends the browser, whose helpers follow it.
func killFamily(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // It fails when the browser has gone already.
}
