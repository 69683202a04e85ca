// Package schedule says when a reminder is due. A repeating one keeps its time
// on the wall clock, whatever daylight saving does: in an hour that is skipped
// it comes that much later, and in one that is repeated it comes once.
package schedule

import "time"

// Schedule is what is stored of a reminder's times.
type Schedule struct {
	Wall   string // the first time, on the wall clock, as "2006-01-02T15:04:05"
	Zone   string // an IANA name
	Repeat Repeat
}

const (
	wallLayout    = "2006-01-02T15:04:05"
	day           = 24 * time.Hour
	daysPerWeek   = 7
	monthsPerYear = 12
)

// Next returns the first time that is strictly later than after. It reports
// false for a schedule that does not repeat.
func (s Schedule) Next(after time.Time) (time.Time, bool) {
	start, err := time.Parse(wallLayout, s.Wall)
	days, months := s.Repeat.step()
	if err != nil || days+months == 0 {
		return time.Time{}, false
	}
	zone, known := Zone(s.Zone)
	if !known {
		zone = time.Local // a name that is no IANA name stands for the machine's zone
	}
	// Skip the repeats that are certainly over, as there may have been years of downtime.
	const margin = 2 // repeats; more than any zone's offset
	longestStep := time.Duration(days)*day + time.Duration(months)*month
	for n := max(0, int(after.Sub(start)/longestStep)-margin); ; n++ {
		wall := addMonths(start, n*months).AddDate(0, 0, n*days)
		due, _ := instants(wall, zone)
		if due.After(after) && s.Repeat.includes(wall.Weekday()) {
			return due, true
		}
	}
}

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
