package schedule

import (
	"errors"
	"strings"
	"time"
)

// The errors of Parse. Their text is fit to be a model's result.
var (
	ErrUnreadable = errors.New("the time must be a duration such as 20m, or a local time such as 2027-01-05T08:00")
	ErrPast       = errors.New("that time is in the past")
	ErrTooFar     = errors.New("that time is more than 20 years away")
)

const (
	maxYears     = 20
	maxWhenBytes = 100
	bareDateTime = 9 * time.Hour // a date alone means its morning
)

// Parse reads when as a duration (20m, "in 2 days"), a local date and time, a
// time with an offset, a date (at 09:00), or a time of day (the next one). A
// repeating schedule whose start has passed begins at its next time.
func Parse(when string, repeat Repeat, now time.Time, zone *time.Location) (s Schedule, first time.Time, err error) {
	if len(when) > maxWhenBytes {
		return Schedule{}, time.Time{}, ErrUnreadable
	}
	text := strings.Join(strings.Fields(strings.ToLower(when)), " ")
	wall, first, ok := read(text, now.In(zone))
	if !ok {
		return Schedule{}, time.Time{}, ErrUnreadable
	}
	if first.After(now.AddDate(maxYears, 0, 1)) {
		return Schedule{}, time.Time{}, ErrTooFar
	}
	s = Schedule{Wall: wall.Format(wallLayout), Zone: zone.String(), Repeat: repeat}
	if first.After(now) && repeat.includes(wall.Weekday()) {
		return s, first, nil
	}
	first, ok = s.Next(now)
	if !ok {
		return Schedule{}, time.Time{}, ErrPast
	}
	return s, first, nil
}

// read returns the wall time as it was asked for, even a skipped one, and the
// instant that it stands for. The zone is that of now.
func read(text string, now time.Time) (wall, instant time.Time, ok bool) {
	if wait, ok := readDuration(text); ok {
		instant = now.Add(wait)
		return wallOf(instant), instant, true
	}
	if instant, ok := readWithOffset(text); ok {
		instant = instant.In(now.Location())
		return wallOf(instant), instant, true
	}
	today := wallOf(now).Truncate(day)
	if clock, ok := readClock(text); ok {
		wall = today.Add(clock)
		if !upcoming(wall, now).After(now) {
			wall = wall.Add(day)
		}
		return wall, upcoming(wall, now), true
	}
	wall, ok = readDateAndClock(text, today)
	return wall, upcoming(wall, now), ok
}

// upcoming takes the second pass of a repeated hour once the first has gone.
func upcoming(wall, now time.Time) time.Time {
	first, last := instants(wall, now.Location())
	if first.After(now) {
		return first
	}
	return last
}

func readWithOffset(text string) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	return parseAny(text, "2006-01-02T15:04:05Z07:00", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04Z07")
}

// readClock returns a time of day as the time since midnight.
func readClock(text string) (time.Duration, bool) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "at "), " ", "")
	clock, ok := parseAny(text, "15:04", "15:04:05", "3pm", "3:04pm")
	return clock.Sub(clock.Truncate(day)).Truncate(time.Second), ok
}

func readDateAndClock(text string, today time.Time) (time.Time, bool) {
	date, rest, ok := cutDate(text, today)
	if !ok {
		return time.Time{}, false
	}
	if rest == "" {
		return date.Add(bareDateTime), true
	}
	clock, ok := readClock(rest)
	return date.Add(clock), ok
}

func cutDate(text string, today time.Time) (date time.Time, rest string, ok bool) {
	word, rest, _ := strings.Cut(text, " ")
	switch word {
	case "today":
		return today, rest, true
	case "tomorrow":
		return today.Add(day), rest, true
	}
	if strings.Contains(word, "t") {
		word, rest, _ = strings.Cut(text, "t")
	}
	date, ok = parseAny(word, "2006-1-2")
	return date, rest, ok
}

func parseAny(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		parsed, err := time.ParseInLocation(layout, text, time.UTC)
		if err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}
