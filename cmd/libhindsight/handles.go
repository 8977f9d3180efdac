package main

// #include "entry.h"
import "C"

import (
	"io"
	"sync"
	"sync/atomic"

	"github.com/hindsight/hindsight/internal/fault"
)

// Handles are serial numbers, which C sees as pointers. They are not cgo.Handles, since a stale one of those panics.
var (
	handles    sync.Map
	lastHandle atomic.Uintptr
)

// firstHandle is above the addresses that the Go runtime takes for corrupt pointers.
const firstHandle = 1 << 16

// give makes a handle for value, and stores it in the C variable at out.
func give(out *C.uintptr_t, value any) {
	handle := firstHandle + lastHandle.Add(1)
	handles.Store(handle, value)
	*out = C.uintptr_t(handle)
}

// find returns what a handle of the named kind stands for.
func find[T any](kind string, handle C.uintptr_t) (*T, error) {
	value, _ := handles.Load(uintptr(handle))
	if found, ok := value.(*T); ok {
		return found, nil
	}
	switch {
	case handle == 0:
		return nil, null(kind)
	case value == nil:
		return nil, fault.Input("the %s was freed, or is no handle", kind)
	}
	return nil, fault.Input("the handle is not of the kind %s", kind)
}

//export hindsightFree
func hindsightFree(handle C.uintptr_t) code {
	return call(func() error {
		value, found := handles.LoadAndDelete(uintptr(handle))
		if !found && handle != 0 {
			return fault.Input("the handle was already freed, or is no handle")
		}
		if closer, ok := value.(io.Closer); ok {
			return closer.Close()
		}
		return nil
	})
}
