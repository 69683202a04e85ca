package admin

import (
	"fmt"
	"strconv"
	"strings"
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

// title capitalises a platform's name, which is ASCII.
func title(name string) string {
	first := min(len(name), 1)
	return strings.ToUpper(name[:first]) + name[first:]
}

func place(platform, chat, topic string) string {
	return title(platform) + " " + strings.TrimSuffix(chat+"/"+topic, "/")
}

func clip(text string) string {
	if start := fmt.Sprintf("%.*s", textShown, text); len(start) < len(text) {
		return start + "… (cut short; lull dlq show prints a dead letter in full)"
	}
	return text
}
