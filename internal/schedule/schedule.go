// Package schedule says when a reminder or a task is due. A repeat of days or
// longer keeps its time on the wall clock, whatever daylight saving does: in an
// hour that is skipped it comes that much later, and in one that is repeated it
// comes once. A repeat of hours or less runs on real time.
package schedule

import (
	"slices"
	"time"
)

// Schedule is what is stored of the times of a reminder or a task.
type Schedule struct {
	Wall   string // the first time, as wallLayout, or as instantLayout if the repeat runs on real time
	Zone   string // an IANA name
	Repeat Repeat
	Until  time.Time // no time is later than this; zero for no end
}

const (
	wallLayout    = "2006-01-02T15:04:05"
	instantLayout = wallLayout + ".999Z07:00" // the offset tells the two passes of a repeated hour apart

	day           = 24 * time.Hour
	daysPerWeek   = 7
	monthsPerYear = 12
)

// Next returns the first time that is strictly later than after. It reports
// false for a schedule that does not repeat or has ended.
func (s Schedule) Next(after time.Time) (time.Time, bool) {
	times, repeats := s.series()
	if !repeats {
		return time.Time{}, false
	}
	next := times.at(times.countUpTo(after))
	if !s.Until.IsZero() && next.After(s.Until) {
		return time.Time{}, false
	}
	return next, true
}

// Overshot reports whether a wrong clock has pushed due more than one period
// past the next time, and returns that time. One period is let pass, so that a
// clock that is set back a little repeats nothing.
func (s Schedule) Overshot(due, now time.Time) (right time.Time, is bool) {
	right, goesOn := s.Next(now)
	following, hasMore := s.Next(right)
	if !goesOn || !hasMore || !due.After(following) {
		return time.Time{}, false
	}
	return right, true
}

// series numbers the times of a repeating schedule from 0, and has no end.
type series struct {
	Parts
	start time.Time // an instant if the repeat runs on real time, or else a wall time
	zone  *time.Location
}

func (s Schedule) series() (_ series, repeats bool) {
	zone, known := Zone(s.Zone)
	if !known {
		zone = time.Local // a name that is no IANA name stands for the machine's zone
	}
	parts := s.Repeat.Parts()
	layout := wallLayout
	if parts.isExact() {
		layout = instantLayout
	}
	start, err := time.Parse(layout, s.Wall)
	return series{parts, start, zone}, err == nil && parts.Count > 0
}

func (s series) at(n int64) time.Time {
	if s.isExact() {
		return time.UnixMilli(s.start.UnixMilli() + n*s.step().Milliseconds()).In(s.zone)
	}
	due, _ := instants(s.wall(int(n)), s.zone)
	return due
}

// wall returns time n of a repeat that keeps the wall clock.
func (s series) wall(n int) time.Time {
	switch {
	case s.Week != 0:
		return s.inMonthOf(addMonths(s.start, n*s.Count))
	case s.Weekdays != nil:
		// Weeks begin on Monday, and the days of the first that precede the start are left out.
		started := daysFrom(time.Monday, s.start.Weekday())
		before, _ := slices.BinarySearchFunc(s.Weekdays, started, func(d time.Weekday, days int) int { return daysFrom(time.Monday, d) - days })
		rounds, i := (before+n)/len(s.Weekdays), (before+n)%len(s.Weekdays)
		return s.start.AddDate(0, 0, rounds*s.Count*daysPerWeek+daysFrom(time.Monday, s.Weekdays[i])-started)
	case s.Unit == Months, s.Unit == Years:
		return addMonths(s.start, n*int(s.step()/month))
	default:
		return s.start.AddDate(0, 0, n*int(s.step()/day))
	}
}

// countUpTo counts the times that are not later than t. It searches by halves, as there may have been years of downtime.
func (s series) countUpTo(t time.Time) int64 {
	var low, high int64
	for !s.at(high).After(t) {
		low, high = high+1, 2*high+1
	}
	for low < high {
		if middle := (low + high) / 2; s.at(middle).After(t) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// startOfMonth keeps the time of day.
func startOfMonth(wall time.Time) time.Time { return wall.AddDate(0, 0, 1-wall.Day()) }

// addMonths stays within the month that it lands in, unlike time.AddDate.
func addMonths(wall time.Time, months int) time.Time {
	moved := wall.AddDate(0, months, 0)
	if moved.Day() != wall.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// wallOf returns what the clocks of t's zone show, as a time in UTC. This
// package does its calendar arithmetic on those, as all their days are alike.
func wallOf(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// instants returns when the zone's clocks first and last show wall. The two
// differ only in a repeated hour. A skipped time moves forward by the gap.
func instants(wall time.Time, zone *time.Location) (first, last time.Time) {
	withOffsetAt := func(t time.Time) time.Time {
		_, offset := t.In(zone).Zone()
		return wall.Add(-time.Duration(offset) * time.Second).In(zone)
	}
	byOld := withOffsetAt(wall.Add(-day))
	byNew := withOffsetAt(wall.Add(day))
	switch {
	case !wallOf(byNew).Equal(wall):
		return byOld, byOld
	case !wallOf(byOld).Equal(wall):
		return byNew, byNew
	default:
		return byOld, byNew
	}
}
