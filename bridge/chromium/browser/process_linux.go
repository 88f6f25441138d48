package browser

import "syscall"

// dieWithParent covers a browser too stuck to notice its pipe closing.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
