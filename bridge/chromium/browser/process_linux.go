package browser

import "syscall"

// dieWithParent has the kernel kill the browser when the host dies, even if the browser is too stuck to notice that
// its pipe has closed.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
