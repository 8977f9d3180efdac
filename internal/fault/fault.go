// Package fault tells errors that the caller can mend from failures of the
// engine or the machine. The command turns the first kind into exit code 2.
package fault

import (
	"errors"
	"fmt"
)

// ErrInput matches, through errors.Is, every error caused by bad input or usage.
var ErrInput = errors.New("bad input")

// Input formats an error as fmt.Errorf does, and marks it as an ErrInput.
func Input(format string, args ...any) error {
	return inputError{fmt.Errorf(format, args...)}
}

type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error        { return e.error }
