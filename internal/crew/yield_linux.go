package crew

import "syscall"

// yieldCore lets any other thread that waits for this core have it. It cannot fail.
func yieldCore() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
