//go:build !windows

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// startTiedToHost starts the browser so that it cannot outlive the host. The browser gets the two pipes, if there are
// any, as file descriptors 3 and 4, and exits when they close.
func startTiedToHost(cmd *exec.Cmd, pipes []*os.File) error {
	cmd.ExtraFiles = pipes
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}

// killProcessTree kills the browser and its child processes, which share its process group.
func killProcessTree(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // This fails if no process is left.
}

// askToExit makes the browser exit in order. At SIGTERM it would not write its latest cookies. The signal goes to the
// whole process group, because the main process may be a launcher script.
func askToExit(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) // This fails if no process is left.
}
