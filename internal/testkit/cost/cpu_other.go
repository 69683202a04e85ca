//go:build !unix

package cost

import "time"

// usedCPU is not known here.
func usedCPU() time.Duration { return 0 }
