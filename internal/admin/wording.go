package admin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/internal/health"
	"lull/internal/replay"
	"lull/internal/schedule"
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

// wordRepeat makes a stored repeat readable. One that has a name, such as daily, keeps it.
func wordRepeat(stored string) string {
	repeat := schedule.Repeat(stored).Parts()
	if repeat.Weekdays == nil && !strings.Contains(stored, " ") || stored == string(schedule.Weekdays) {
		return stored
	}
	every := "every " + strings.TrimPrefix(count(repeat.Count, strings.TrimSuffix(string(repeat.Unit), "s")), "1 ")
	var days []string
	for _, day := range repeat.Weekdays {
		days = append(days, day.String()[:3])
	}
	if days == nil {
		return every
	}
	week := map[int]string{1: "the first ", 2: "the second ", 3: "the third ", 4: "the fourth ", 5: "the fifth ", schedule.LastWeek: "the last "}[repeat.Week]
	return every + " on " + week + strings.Join(days, ", ")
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

// MayDouble warns of replaying one send that is not confirmed.
const MayDouble = "If it did arrive, the chat gets it twice."

// WordUnsure warns of the sends in a plan that are not confirmed. It is empty if there are none.
func WordUnsure(plan replay.Plan) string {
	switch n := plan.Unsure(); n {
	case 0:
		return ""
	case 1:
		return "The delivery of 1 send was not confirmed. " + MayDouble
	default:
		return fmt.Sprintf("The delivery of %d sends was not confirmed. If they did arrive, their chats get them twice.", n)
	}
}

// WordLeft counts the letters that were not replayed, in one sentence for each reason.
func WordLeft(left []replay.Left) (sentences []string) {
	reasons := map[replay.Reason]string{
		replay.Unreadable: "they are events that could not be read",
		replay.NoAccess:   "their people no longer have access",
		replay.MonthSpent: "this month's budget is spent",
		replay.DaySpent:   "the daily limit has no room for them",
	}
	counts := map[replay.Reason]int{}
	for _, letter := range left {
		counts[letter.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		sentences = append(sentences, fmt.Sprintf("Left, because %s: %d.", reasons[reason], counts[reason]))
	}
	return sentences
}

// callState returns how a tool call stands, and the class for that in the style sheet.
func callState(state contract.CallState) (words, tone string) {
	switch state {
	case contract.CallAsked:
		return "waits for a yes", ""
	case contract.CallDone:
		return "done", "good"
	case contract.CallFailed:
		return "failed", "bad"
	case contract.CallUnknown:
		return "outcome unknown", "warn"
	case contract.CallDropped:
		return "not run", ""
	}
	return string(state), ""
}
