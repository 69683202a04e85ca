package schedule

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	unit       = `(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|fortnights?|months?|years?)`
	quantity   = `(?:\d*\.?\d+ ?|(?:an?|half an?|(?:a )?quarter of an|` + numberWord + `) )`
	amount     = quantity + `(?:and a half )?` + unit + `(?: and a half)?`
	amounts    = `(` + amount + `(?:(?: | and )?` + amount + `)*)`
	isoAmounts = `p((?:\d+[wd])+(?:t(?:[\d.]+[hms])+)?|t(?:[\d.]+[hms])+)`

	month = 31 * day // at most; only to order and to limit spans

	// longestWait keeps a sum from overflowing. Parse refuses far less.
	longestWait = 25 * monthsPerYear * month
)

// wait is a time from now. Its months and days go by the clocks, so that daylight saving does not shift them.
type wait struct {
	months, days int
	exact        time.Duration
}

// isExact is false for whole days, which leave the time of day open.
func (w wait) isExact() bool { return w.exact != 0 || w.months+w.days == 0 }

// longest counts every month as 31 days.
func (w wait) longest() time.Duration {
	return time.Duration(w.months)*month + time.Duration(w.days)*day + w.exact
}

func (w wait) daysAfter(wall time.Time) time.Time {
	return addMonths(wall, w.months).AddDate(0, 0, w.days)
}

var oneAmount = sync.OnceValue(func() *regexp.Regexp {
	compiled := regexp.MustCompile(`(` + quantity + `)(and a half )?(` + unit + `)( and a half)?`)
	compiled.Longest()
	return compiled
})

// readWait adds up what amounts or isoAmounts has matched. The units must get smaller, as "20m 5 min plank" is no sum.
func readWait(text string) (sum wait, ok bool) {
	previous := time.Duration(math.MaxInt64)
	for _, groups := range oneAmount().FindAllStringSubmatch(text, -1) {
		size := unitSize(groups[3])
		count := min(countOf(strings.TrimSpace(groups[1])), float64(longestWait/size))
		if groups[2]+groups[4] != "" {
			count += 0.5
		}
		isWhole := count == math.Trunc(count)
		switch {
		case size >= previous, size >= month && !isWhole:
			return wait{}, false
		case size >= month:
			sum.months += int(count) * int(size/month)
		case size >= day && isWhole:
			sum.days += int(count) * int(size/day)
		default:
			sum.exact += time.Duration(count * float64(size)).Round(time.Millisecond)
		}
		previous = size
	}
	return sum, true
}

func countOf(text string) float64 {
	switch {
	case text == "a", text == "an":
		return 1
	case strings.HasPrefix(text, "half"):
		return 0.5
	case strings.Contains(text, "quarter"):
		return 0.25
	case strings.ContainsAny(text, "0123456789"):
		count, _ := strconv.ParseFloat(text, 64)
		return count
	default:
		return float64(number(text))
	}
}

func unitSize(name string) time.Duration {
	if strings.HasPrefix(name, "mo") {
		return month
	}
	return unitSizes[name[0]]
}

var unitSizes = map[byte]time.Duration{
	's': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day,
	'w': daysPerWeek * day, 'f': 2 * daysPerWeek * day, 'y': monthsPerYear * month,
}
