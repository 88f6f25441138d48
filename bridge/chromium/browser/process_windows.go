package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// joinJob puts the host in a job object, whose processes Windows ends when the host exits. Every process that the
// host starts joins the job too.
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
	assignErr := windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	return errors.Join(err, assignErr)
})

// startTiedToHost starts the browser so that it cannot outlive the host. Windows has no file descriptors 3 and 4, so
// the pipes are passed as handles.
func startTiedToHost(cmd *exec.Cmd, pipes []*os.File) error {
	if err := joinJob(); err != nil {
		return err
	}
	if len(pipes) == 0 {
		return cmd.Start()
	}
	commands, replies := pipes[0], pipes[1]
	cmd.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())},
	}
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), replies.Fd()))
	return cmd.Start()
}

// killProcessTree kills only the browser's main process, if that still runs. On Windows its children then exit by
// themselves, and at the latest with the host's job object.
func killProcessTree(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // This fails if the browser has gone already.
}

// askToExit asks the browser's windows to close, which taskkill does unless it is told to use force.
func askToExit(cmd *exec.Cmd) {
	_ = exec.Command("taskkill", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() // The caller kills a browser that stays.
}

// sharedMemorySize returns 0, because only on Linux does the browser depend on /dev/shm.
func sharedMemorySize() uint64 { return 0 }
