//go:build !windows

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// startTied starts the browser so that it cannot outlive the host: it exits when its pipe closes.
func startTied(cmd *exec.Cmd, commands, answers *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, answers}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}

// killFamily ends the browser and its helpers, which share its process group.
func killFamily(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails when none is left.
}
