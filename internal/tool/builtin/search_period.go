package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

const toTheMinute = "2006-01-02 15:04"

// period is the time from its start until just before its end. Either may be zero, which leaves that side open.
type period struct{ start, end time.Time }

// parsePeriod takes each date for the start of its day. The same date twice means that whole day.
func parsePeriod(after, before string, zone *time.Location) (period, error) {
	start, badStart := parseDate("after", after, zone)
	end, badEnd := parseDate("before", before, zone)
	switch {
	case badStart != nil, badEnd != nil, end.IsZero():
	case end.Equal(start):
		end = end.AddDate(0, 0, 1)
	case end.Before(start):
		return period{}, errors.New("after must be the earlier date, and before the later one")
	}
	return period{start, end}, cmp.Or(badStart, badEnd)
}

func parseDate(name, text string, zone *time.Location) (time.Time, error) {
	text = strings.Replace(strings.TrimSpace(text), "T", " ", 1)
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.DateOnly, toTheMinute, time.DateTime, time.DateTime + "Z07:00"} {
		if date, err := time.ParseInLocation(layout, text, zone); err == nil {
			return date, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s must be a date, as YYYY-MM-DD", name)
}

func (p period) holds(t time.Time) bool {
	return !t.Before(p.start) && (p.end.IsZero() || t.Before(p.end))
}

// nearest picks from so many messages, which are numbered from the newest: those at the start if there is one, or else those at the end.
func (p period) nearest(count int) (ages []int) {
	for age := range min(count, maxLines) {
		if !p.start.IsZero() {
			age = count - 1 - age
		}
		ages = append(ages, age)
	}
	return ages
}
