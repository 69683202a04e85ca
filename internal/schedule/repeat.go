package schedule

import (
	"slices"
	"strings"
	"time"
)

// Repeat says how often a schedule comes round. The zero value means once.
// Besides the constants, it can list days of the week, as in "mon,thu".
type Repeat string

// The repeats. A month that lacks the day of a Monthly or Yearly schedule uses
// its last day.
const (
	Once     Repeat = ""
	Daily    Repeat = "daily"
	Weekdays Repeat = "weekdays"
	Weekly   Repeat = "weekly"
	Monthly  Repeat = "monthly"
	Yearly   Repeat = "yearly"
)

// ParseRepeat reads one of the constants in any case, and the usual words for none.
func ParseRepeat(text string) (Repeat, bool) {
	switch repeat := Repeat(strings.ToLower(strings.TrimSpace(text))); repeat {
	case Once, Daily, Weekdays, Weekly, Monthly, Yearly:
		return repeat, true
	case "once", "none", "never", "no", "null":
		return Once, true
	case "annually":
		return Yearly, true
	default:
		return Once, false
	}
}

// dayNames are in the order of time.Weekday.
var dayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

// Days returns the days of the week that a repeat lists. It is nil for the constants.
func (r Repeat) Days() (days []time.Weekday) {
	for name := range strings.SplitSeq(string(r), ",") {
		if i := slices.Index(dayNames, name); i >= 0 {
			days = append(days, time.Weekday(i))
		}
	}
	return days
}

// repeatOn returns the plainest repeat for some days of the week.
func repeatOn(days []time.Weekday) Repeat {
	var names []string
	for i := range time.Weekday(daysPerWeek) {
		if weekday := (time.Monday + i) % daysPerWeek; slices.Contains(days, weekday) {
			names = append(names, dayNames[weekday])
		}
	}
	listed := Repeat(strings.Join(names, ","))
	switch {
	case len(names) == 1:
		return Weekly
	case len(names) == daysPerWeek:
		return Daily
	case listed == "mon,tue,wed,thu,fri":
		return Weekdays
	default:
		return listed
	}
}

// step is the distance between two times, in days or in months.
func (r Repeat) step() (days, months int) {
	switch {
	case r == Daily, r == Weekdays, r.Days() != nil:
		return 1, 0
	case r == Weekly:
		return daysPerWeek, 0
	case r == Monthly:
		return 0, 1
	case r == Yearly:
		return 0, monthsPerYear
	default:
		return 0, 0
	}
}

func (r Repeat) includes(weekday time.Weekday) bool {
	if r == Weekdays {
		return weekday != time.Saturday && weekday != time.Sunday
	}
	days := r.Days()
	return days == nil || slices.Contains(days, weekday)
}
