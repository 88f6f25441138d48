package browser

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// dieWithParent has the kernel kill the browser when the host dies, even if the browser is too stuck to notice that
// its pipe has closed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }

// sharedMemorySize returns the free space in /dev/shm, in bytes. It is 0 if that folder cannot be written to.
func sharedMemorySize() uint64 {
	const folder = "/dev/shm"
	var stats unix.Statfs_t
	if unix.Access(folder, unix.W_OK|unix.X_OK) != nil || unix.Statfs(folder, &stats) != nil {
		return 0
	}
	return stats.Bavail * uint64(stats.Bsize)
}
