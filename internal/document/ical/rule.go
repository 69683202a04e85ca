package ical

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// The frequencies, as the seconds that a period usually has.
const (
	second = 1
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
	week   = 7 * day
	month  = 30 * day
	year   = 365 * day
)

// rule is an RRULE. It works on the clock's readings, which are kept as times in UTC, so it knows no daylight saving.
type rule struct {
	start                   time.Time
	frequency               int64
	interval, count         int
	until                   stamp
	weekStart               time.Weekday
	weekdays                []weekday
	months, weeks           []int
	monthDays, yearDays     []int
	hours, minutes, seconds []int
	positions               []int
}

// weekday is such as the last Sunday. A place of 0 means every one.
type weekday struct {
	day   time.Weekday
	place int
}

func parseRule(text string, start time.Time) (r rule, ok bool) {
	r = rule{start: start, interval: 1, weekStart: time.Monday}
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ";") {
		key, value, _ := strings.Cut(part, "=")
		if part != "" && !strings.HasPrefix(key, "X-") && !r.set(key, value) {
			return r, false
		}
	}
	if len(r.weekdays)+len(r.monthDays)+len(r.yearDays) == 0 { // the start says what the rule does not
		switch {
		case r.frequency == week, r.weeks != nil:
			r.weekdays = []weekday{{day: start.Weekday()}}
		case r.frequency == year && r.months == nil:
			r.months, r.monthDays = []int{int(start.Month())}, []int{start.Day()}
		case r.frequency >= month:
			r.monthDays = []int{start.Day()}
		}
	}
	return r, r.frequency != 0
}

func (r *rule) set(key, value string) (ok bool) {
	const maxNumber = 1_000_000
	list := func(into *[]int, least, most int) bool {
		for word := range strings.SplitSeq(value, ",") {
			number, err := strconv.Atoi(word)
			if err != nil || number < least || number > most {
				return false
			}
			*into = append(*into, number)
		}
		slices.Sort(*into)
		*into = slices.Compact(*into)
		return true
	}
	switch key {
	case "FREQ":
		r.frequency, ok = map[string]int64{"SECONDLY": second, "MINUTELY": minute, "HOURLY": hour, "DAILY": day, "WEEKLY": week, "MONTHLY": month, "YEARLY": year}[value]
	case "INTERVAL":
		r.interval, _ = strconv.Atoi(value) // what is no number is 0
		ok = r.interval > 0 && r.interval < maxNumber
	case "COUNT":
		r.count, _ = strconv.Atoi(value)
		ok = r.count > 0 || value == "-1" // Thunderbird's way to set none
	case "UNTIL":
		r.until = parseStamp(value, "")
		ok = r.until.isSet()
	case "WKST":
		first, known := parseWeekday(value)
		r.weekStart, ok = first.day, known
	case "BYDAY":
		for word := range strings.SplitSeq(value, ",") {
			wanted, known := parseWeekday(word)
			if ok = known; !known {
				break
			}
			if !slices.Contains(r.weekdays, wanted) {
				r.weekdays = append(r.weekdays, wanted)
			}
		}
	case "BYMONTH":
		ok = list(&r.months, 1, 12)
	case "BYWEEKNO":
		ok = list(&r.weeks, -53, 53)
	case "BYMONTHDAY":
		ok = list(&r.monthDays, -31, 31)
	case "BYYEARDAY":
		ok = list(&r.yearDays, -366, 366)
	case "BYHOUR":
		ok = list(&r.hours, 0, 23)
	case "BYMINUTE":
		ok = list(&r.minutes, 0, 59)
	case "BYSECOND":
		ok = list(&r.seconds, 0, 59)
	case "BYSETPOS":
		ok = list(&r.positions, -366, 366)
	}
	return ok
}

func parseWeekday(word string) (_ weekday, ok bool) {
	split := max(len(word)-2, 0)
	index := slices.Index([]string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}, word[split:])
	place, err := strconv.Atoi(word[:split])
	return weekday{time.Weekday(index), place}, index >= 0 && (err == nil || split == 0) && max(place, -place) <= 53
}
