package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Survive runs work and turns its panic into an error, and so too the memory
// fault that a mapped file raises when it is cut short.
func Survive(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = errors.New("memory fault: an input was freed or cut short while in use")
		default:
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	return work()
}
