package ical

import (
	"path"
	"slices"
	"sort"
	"strings"
	"time"

	"lull/internal/schedule"
)

const utc = "UTC"

// stamp is a date or a time as a calendar writes it.
type stamp struct {
	wall   time.Time // the clock's reading, kept as a time in UTC
	zone   string    // empty for a date, and for a time that is the same in every zone
	isDate bool
}

func (s stamp) isSet() bool { return !s.wall.IsZero() }

// parseStamp returns a stamp that is not set if it cannot read the value.
func parseStamp(value, zone string) stamp {
	value, isUTC := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(value)), "Z")
	if isUTC {
		zone = utc
	}
	for _, layout := range []string{"20060102T150405", "20060102", "20060102T1504", "2006-01-02T15:04:05", time.DateOnly} {
		wall, err := time.Parse(layout, value)
		switch {
		case err != nil:
		case strings.Contains(layout, "T"):
			return stamp{wall: wall, zone: zone}
		default:
			return stamp{wall: wall, isDate: true}
		}
	}
	return stamp{}
}

// zone says how far clocks are ahead of UTC at an instant.
type zone func(instant time.Time) time.Duration

func zoneOf(location *time.Location) zone {
	return func(instant time.Time) time.Duration {
		_, offset := instant.In(location).Zone()
		return seconds(int64(offset))
	}
}

// instant takes a reading that daylight saving repeats or skips by the offset before the change, as RFC 5545 does.
func (z zone) instant(wall time.Time) time.Time {
	before, after := z(wall.Add(-seconds(day))), z(wall.Add(seconds(day)))
	if before != after && z(wall.Add(-before)) != before && z(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}

// observance is a zone's summer or winter time. Its event says when it begins.
type observance struct {
	*event
	from, to time.Duration
}

func parseOffset(value string) time.Duration {
	parsed, _ := time.Parse("-0700", (strings.ReplaceAll(value, ":", "") + "00000")[:len("-0700")]) // a broken one is none
	_, offset := parsed.Zone()
	return seconds(int64(offset))
}

// zoneNamed returns the chat's zone, and false, for one that it cannot find.
func (c *calendar) zoneNamed(name string) (_ zone, known bool) {
	found, seen := c.zones[name]
	if !seen {
		found = c.findZone(name)
		c.zones[name] = found
	}
	if found == nil {
		return zoneOf(c.now.Location()), name == ""
	}
	return found, true
}

// findZone prefers the zone database, since the rules in a file are often stale or cover only some years.
func (c *calendar) findZone(name string) zone {
	if name == "" {
		name = c.ownZone
	}
	if location, known := schedule.Zone(name); known && strings.Contains(name, "/") {
		return zoneOf(location)
	}
	if defined := c.definedZone(c.observances[name]); defined != nil {
		return defined
	}
	for _, spelling := range []string{name, cityOfWindowsZone(name), path.Base(name)} { // the last for "/mozilla.org/1/Europe/Rome"
		if location, known := schedule.City(spelling); known {
			return zoneOf(location)
		}
	}
	return nil
}

// definedZone works a VTIMEZONE out, or returns nil.
func (c *calendar) definedZone(observances []observance) zone {
	type change struct {
		at       time.Time
		from, to time.Duration
	}
	var changes []change
	first, last := time.Unix(0, 0).UTC(), c.now.AddDate(50, 0, 0)
	for _, o := range observances {
		add := func(wall time.Time) bool {
			changes = append(changes, change{wall.Add(-o.from), o.from, o.to})
			return true
		}
		add(o.start.wall)
		for _, date := range o.dates {
			add(date.start.wall)
		}
		for _, text := range o.rules {
			r, ok := parseRule(text, o.start.wall)
			if !ok || r.frequency != year || !r.repeats(first, last, func(time.Time) time.Duration { return o.from }, &c.stepsLeft, add) {
				return nil
			}
		}
	}
	if len(changes) == 0 {
		return nil
	}
	slices.SortStableFunc(changes, func(a, b change) int { return a.at.Compare(b.at) })
	return func(instant time.Time) time.Duration {
		passed := sort.Search(len(changes), func(i int) bool { return changes[i].at.After(instant) })
		if passed == 0 {
			return changes[0].from
		}
		return changes[passed-1].to
	}
}
