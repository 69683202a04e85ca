package ical

import (
	"slices"
	"time"
)

// A step is a look at one day or time. These limits end a rule that never matches, or matches every second.
const (
	stepsPerRule     = 100_000
	stepsPerCalendar = 4_000_000
)

// repeats calls visit with each repeat after the rule's start, in order, until that returns false. It covers at
// least the time between from and to, takes its steps from stepsLeft, and reports whether they were enough.
func (r rule) repeats(from, to time.Time, place zone, stepsLeft *int, visit func(wall time.Time) bool) (complete bool) {
	floor := max(*stepsLeft-stepsPerRule, 0)
	n, counted := 0, 1 // the start is the first
	if r.count <= 0 {
		n = r.periodsBefore(from)
	}
	if r.until.isSet() && r.until.wall.Before(to) {
		to = r.until.wall.AddDate(0, 0, 2) // in any zone
	}
	for ; *stepsLeft > floor; n++ {
		first, end := r.period(n)
		if first.After(to) {
			return true
		}
		for _, wall := range r.timesIn(first, end, stepsLeft) {
			if !wall.After(r.start) {
				continue
			}
			counted++
			if r.count > 0 && counted > r.count || r.endedBefore(wall, place) || !visit(wall) {
				return true
			}
		}
	}
	return false
}

func (r rule) endedBefore(wall time.Time, place zone) bool {
	switch {
	case !r.until.isSet():
		return false
	case r.until.isDate:
		return midnight(wall).After(r.until.wall)
	case r.until.zone == utc:
		return place.instant(wall).After(r.until.wall)
	}
	return wall.After(r.until.wall)
}

// periodsBefore counts periods that surely end before a time, so that an old series costs no more than a new one.
func (r rule) periodsBefore(wall time.Time) int {
	years := wall.Year() - r.start.Year()
	periods := (wall.Unix() - r.start.Unix()) / r.frequency
	switch r.frequency {
	case year:
		periods = int64(years)
	case month:
		periods = int64(12*years + int(wall.Month()-r.start.Month()))
	}
	return int(min(max(periods/int64(r.interval), 0), 1<<30))
}

func (r rule) period(n int) (first, end time.Time) {
	passed := int64(n) * int64(r.interval)
	switch r.frequency {
	case year:
		first = time.Date(r.start.Year()+int(passed), time.January, 1, 0, 0, 0, 0, time.UTC)
		return first, first.AddDate(1, 0, 0)
	case month:
		first = time.Date(r.start.Year(), r.start.Month()+time.Month(passed), 1, 0, 0, 0, 0, time.UTC)
		return first, first.AddDate(0, 1, 0)
	case week:
		first = r.weekOf(midnight(r.start))
	default:
		first = r.start.Truncate(seconds(r.frequency))
	}
	first = time.Unix(first.Unix()+passed*r.frequency, 0).UTC()
	return first, first.Add(seconds(r.frequency))
}

// timesIn returns the times of one period that the rule chooses, in order.
func (r rule) timesIn(first, end time.Time, stepsLeft *int) (times []time.Time) {
	for date := midnight(first); date.Before(end); date = date.Add(seconds(day)) {
		*stepsLeft--
		if r.months != nil && !slices.Contains(r.months, int(date.Month())) {
			date = date.AddDate(0, 1, 1-date.Day()).Add(-seconds(day)) // the rest of that month
		} else if r.allows(date) {
			times = append(times, date)
		}
	}
	times = r.spread(times, hour, r.hours, first.Hour(), r.start.Hour())
	times = r.spread(times, minute, r.minutes, first.Minute(), r.start.Minute())
	times = r.spread(times, second, r.seconds, first.Second(), r.start.Second())
	if *stepsLeft -= len(times); len(times) > stepsPerRule {
		return nil
	}
	var chosen []time.Time
	for i, wall := range times {
		if isListed(r.positions, i+1, len(times)) {
			chosen = append(chosen, wall)
		}
	}
	return chosen
}

// spread gives each time its hours, minutes or seconds. A rule that repeats by that unit or a shorter one can only drop some.
func (r rule) spread(times []time.Time, unit int64, listed []int, ofPeriod, ofStart int) (spread []time.Time) {
	switch {
	case r.frequency > unit && listed == nil:
		listed = []int{ofStart}
	case r.frequency > unit:
	case listed == nil, slices.Contains(listed, ofPeriod):
		listed = []int{ofPeriod}
	default:
		return nil
	}
	for _, wall := range times {
		if len(spread) > stepsPerRule {
			break
		}
		for _, number := range listed {
			spread = append(spread, wall.Add(seconds(int64(number)*unit)))
		}
	}
	return spread
}

func (r rule) allows(date time.Time) bool {
	monthDays := date.AddDate(0, 1, -date.Day()).Day()
	if !isListed(r.monthDays, date.Day(), monthDays) || r.yearDays != nil && !isListed(r.yearDays, date.YearDay(), daysInYear(date)) {
		return false
	}
	if r.weeks != nil {
		middle := r.weekOf(date).AddDate(0, 0, 3) // a week belongs to the year that has most of it
		number, total := amongWeekdays(middle.YearDay(), daysInYear(middle))
		if !isListed(r.weeks, number, total) {
			return false
		}
	}
	number, total := amongWeekdays(date.Day(), monthDays)
	if r.frequency == year && r.months == nil {
		number, total = amongWeekdays(date.YearDay(), daysInYear(date))
	}
	return r.weekdays == nil || slices.ContainsFunc(r.weekdays, func(wanted weekday) bool {
		return wanted.day == date.Weekday() && (wanted.place == 0 || r.frequency < month || isListed([]int{wanted.place}, number, total))
	})
}

// isListed reports whether a list, which may count from the end, has a number. No list has all.
func isListed(list []int, number, total int) bool {
	return list == nil || slices.Contains(list, number) || slices.Contains(list, number-total-1)
}

// amongWeekdays says that a day is, for example, the second of five Mondays.
func amongWeekdays(dayNumber, days int) (number, total int) {
	number = (dayNumber-1)/7 + 1
	return number, number + (days-dayNumber)/7
}

func (r rule) weekOf(date time.Time) time.Time {
	return date.AddDate(0, 0, -int(date.Weekday()-r.weekStart+7)%7)
}

func daysInYear(date time.Time) int {
	return time.Date(date.Year(), time.December, 31, 0, 0, 0, 0, time.UTC).YearDay()
}

func midnight(wall time.Time) time.Time { return wall.Truncate(seconds(day)) }

func seconds(count int64) time.Duration { return time.Duration(count) * time.Second }
