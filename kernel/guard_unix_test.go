//go:build unix

package kernel_test

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/hindsight/hindsight/kernel"
)

// guarded copies values next to an inaccessible page, before or after them, so
// that touching one byte too many faults.
func guarded[T kernel.Element](t *testing.T, values []T, atEnd bool) []T {
	t.Helper()
	page, bytes := os.Getpagesize(), len(values)*int(unsafe.Sizeof(T(0)))
	inner := (bytes/page + 1) * page
	region, err := unix.Mmap(-1, 0, inner+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		t.Cleanup(func() { _ = unix.Munmap(region) })
		err = unix.Mprotect(region[page:page+inner], unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		t.Fatal(err)
	}
	start := page
	if atEnd {
		start += inner - bytes
	}
	placed := unsafe.Slice((*T)(unsafe.Pointer(&region[start])), len(values))
	copy(placed, values)
	return placed
}
