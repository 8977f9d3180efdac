//go:build !linux

package crew

func yieldCore() {}
