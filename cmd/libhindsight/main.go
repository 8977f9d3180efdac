// Libhindsight is the C library. hindsight.h is its documentation, and packaging/build-lib builds it.
package main

// #include <string.h>
// #include "entry.h"
import "C"

import (
	"context"
	"errors"
	"sync"
	"unsafe"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/version"
)

func main() {}

type code = C.hindsight_code

// errNotMet marks a call that fell short, yet has set its outputs.
var errNotMet = errors.New("target not met")

// call is the body of every export: it turns errors and panics into a code and a message.
func call(work func() error) code {
	err := fault.Survive(work)
	if err == nil {
		return C.HINDSIGHT_OK
	}
	message := err.Error()
	C.hindsight_set_error(chars(message), C.int(len(message)))
	switch {
	case errors.Is(err, errNotMet):
		return C.HINDSIGHT_NOT_MET
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return C.HINDSIGHT_STOPPED
	case errors.Is(err, fault.ErrInput):
		return C.HINDSIGHT_BAD_INPUT
	}
	return C.HINDSIGHT_FAILURE
}

// chars lends C a string's bytes, which end in no NUL.
func chars(s string) *C.char { return (*C.char)(unsafe.Pointer(unsafe.StringData(s))) }

var versionText = sync.OnceValue(func() *C.char { return C.strndup(chars(version.Number), C.size_t(len(version.Number))) })

//export hindsightVersion
func hindsightVersion() *C.char { return versionText() }
