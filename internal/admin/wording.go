package admin

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"lull/internal/health"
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
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds < 1.5*minute:
		return fmt.Sprintf("%.0f s", max(seconds, 1))
	case seconds < 1.5*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f h", seconds/hour)
	}
	return fmt.Sprintf("%.0f days", seconds/day)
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

// place names a chat by its title, or else by its platform and ID.
func place(title, platform, chat, topic string) string {
	if title != "" {
		return title
	}
	return strings.TrimSpace(health.Title(platform) + " " + strings.TrimSuffix(chat+"/"+topic, "/"))
}

// Verdict says in a few words what came of a dead letter's work.
func Verdict(l store.DeadLetter) string {
	switch {
	case l.Kind == store.KindTurn:
		return "Not answered"
	case l.Kind == store.KindEvent:
		return "Unreadable event"
	case l.Unsure:
		return "Delivery not confirmed"
	}
	return "Delivery refused"
}

// callState returns how a tool call stands, and the class for that in the style sheet.
func callState(state store.CallState) (words, tone string) {
	switch state {
	case store.CallAsked:
		return "waits for a yes", ""
	case store.CallDone:
		return "done", "good"
	case store.CallFailed:
		return "failed", "bad"
	case store.CallUnknown:
		return "outcome unknown", "warn"
	case store.CallDropped:
		return "not run", ""
	}
	return string(state), ""
}
