// Package memory says whether an allocation would fit, before it is made.
package memory

import (
	"fmt"
	"math"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"

	"github.com/hindsight/hindsight/internal/fault"
)

// Limit is the most memory that the process may use: the machine's, or its control group's if that is less.
var Limit = sync.OnceValue(func() int64 {
	limit := memory.TotalMemory()
	if limit == 0 {
		limit = math.MaxInt64
	}
	if group, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, group)
	}
	return int64(limit)
})

// available is the part of [Limit] that the process's live heap leaves.
func available() int64 {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return max(Limit()-int64(live[0].Value.Uint64()), 0)
}

// trivial sizes are not worth the look at the system.
const trivial = 16 << 20

// Fits reports whether that many more bytes can be had. The count is a float64
// so that a product of untrusted sizes cannot overflow.
func Fits(bytes float64) bool {
	return bytes <= trivial || bytes <= float64(available())
}

// Check refuses what does not fit, saying what would be needed.
func Check(what string, bytes float64) error {
	if Fits(bytes) {
		return nil
	}
	return Refuse(what, bytes)
}

// Refuse is the error of [Check], for a caller who has already asked [Fits]. Asked twice, that may change its mind.
func Refuse(what string, bytes float64) error {
	return fault.Input("%s needs %s of memory, and %s is available", what, Format(bytes), Format(float64(available())))
}

// Format writes a number of bytes for a person, as in "560 MB".
func Format(bytes float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for bytes >= 999.5 && len(units) > 1 {
		bytes, units = bytes/1000, units[1:]
	}
	if math.IsInf(bytes, 0) {
		return "more than 1e308 B"
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
