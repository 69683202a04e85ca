package admin

import (
	"fmt"
	"strconv"
	"time"

	"lull/store"
)

// NextStep words when a piece of work moves on.
func NextStep(work store.Pending, now time.Time) string {
	switch wait := work.Due.Sub(now); {
	case work.Running:
		return "running"
	case wait > 0:
		return "in " + roughly(wait.Seconds())
	}
	return "due"
}

func roughly(seconds float64) string {
	switch {
	case seconds < 90:
		return fmt.Sprintf("%.0f s", max(seconds, 1))
	case seconds < 90*60:
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.0f h", seconds/3600)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(int64(n)) + " " + noun
}

// grouped writes a number with commas between its thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
