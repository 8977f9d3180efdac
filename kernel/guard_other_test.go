//go:build !unix

package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func guarded[T kernel.Element](_ *testing.T, values []T, _ bool) []T { return slices.Clone(values) }
