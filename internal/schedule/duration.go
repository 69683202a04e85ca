package schedule

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// longestWait keeps a sum from overflowing. Parse refuses far less.
const longestWait = 100 * 365 * day

// readDuration reads "1h30m", "in 1 hour and 30 minutes" and "pt1h30m" alike.
func readDuration(text string) (time.Duration, bool) {
	text = strings.TrimPrefix(text, "in ")
	text = strings.TrimSuffix(text, " from now")
	text = strings.TrimPrefix(text, "+")
	text, negative := strings.CutPrefix(text, "-")
	if iso, ok := strings.CutPrefix(text, "p"); ok {
		date, clock, _ := strings.Cut(iso, "t")
		if strings.Contains(date, "m") {
			return 0, false // months, which have no one length
		}
		text = date + clock
	}
	text = strings.NewReplacer(", ", " ", " and ", " ").Replace(text)

	var total float64
	for {
		part, rest, ok := cutAmount(text)
		if !ok {
			return 0, false
		}
		total = min(total+part, float64(longestWait))
		text = rest
		if text == "" {
			break
		}
	}
	if negative {
		total = -total
	}
	return time.Duration(total).Round(time.Millisecond), true
}

// cutAmount takes one number and its unit off the front, in nanoseconds.
func cutAmount(text string) (amount float64, rest string, ok bool) {
	digits, rest := cutWhile(text, func(r rune) bool { return r == '.' || unicode.IsDigit(r) })
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return 0, "", false
	}
	name, rest := cutWhile(rest, unicode.IsLetter)
	unit, ok := unitNamed(name)
	return number * float64(unit), rest, ok
}

func cutWhile(text string, belongs func(rune) bool) (front, rest string) {
	rest = strings.TrimLeftFunc(text, belongs)
	return strings.TrimSuffix(text, rest), strings.TrimSpace(rest)
}

func unitNamed(name string) (time.Duration, bool) {
	switch name {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second, true
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute, true
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour, true
	case "d", "day", "days":
		return day, true
	case "w", "wk", "wks", "week", "weeks":
		return daysPerWeek * day, true
	default:
		return 0, false
	}
}
