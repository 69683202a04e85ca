//go:build !linux

package memory

// UnmapStartUp does something only on Linux.
func UnmapStartUp() {}
