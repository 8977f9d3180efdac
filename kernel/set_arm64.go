//go:build !purego

package kernel

// Go itself needs NEON on arm64, so there is nothing to detect.
func assembled() []*Set {
	return []*Set{{name: "neon", width: 2, routines: routinesNEON()}}
}
