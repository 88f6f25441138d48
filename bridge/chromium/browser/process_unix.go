//go:build !windows

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// startTiedToHost starts the browser so that it cannot outlive the host. The browser gets the two pipes as file
// descriptors 3 and 4, and exits when they close.
func startTiedToHost(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}

// killProcessTree kills the browser and its child processes, which share its process group.
func killProcessTree(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // This fails if no process is left.
}
