package memory

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// UnmapStartUp lets go of the pages of the executable's code. Starting has touched a little of
// every library, also those for MCP, pages and documents that may never be used.
// The pages stay in the kernel's cache, which reclaims unmapped ones first, and
// those that are needed come back without a read.
func UnmapStartUp() {
	executable, _ := os.Executable()
	mappings, _ := os.ReadFile("/proc/self/maps") // without these, nothing matches
	for mapping := range strings.Lines(string(mappings)) {
		var start, end uintptr
		var access string
		_, err := fmt.Sscanf(mapping, "%x-%x %s", &start, &end, &access)
		// Only code: data may have been changed, even where it is read-only now.
		if err == nil && access == "r-xp" && strings.HasSuffix(mapping, " "+executable+"\n") {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED)
		}
	}
}
