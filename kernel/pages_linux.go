package kernel

import (
	"syscall"
	"unsafe"
)

const hugePage = 2 << 20

// preferHugePages asks for them under a large array, as NumPy does: streaming
// through small pages keeps missing the address cache. A refusal costs only speed.
func preferHugePages(start unsafe.Pointer, bytes int) {
	if bytes >= 2*hugePage {
		skip := int(-uintptr(start) % hugePage)
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), bytes)[skip:][:(bytes-skip)/hugePage*hugePage], syscall.MADV_HUGEPAGE)
	}
}
