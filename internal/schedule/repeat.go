package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Repeat says how often a schedule comes round, as it is stored. The zero value means once.
// It is a constant, days of the week as in "mon,thu", or its Parts in their
// order, as in "8 hours", "2 weeks mon,thu" and "1 months fri -1".
type Repeat string

// The repeats that have names. A month that lacks a schedule's day uses its last day.
const (
	Once     Repeat = ""
	Daily    Repeat = "daily"
	Weekdays Repeat = "weekdays"
	Weekly   Repeat = "weekly"
	Monthly  Repeat = "monthly"
	Yearly   Repeat = "yearly"
)

// Unit is what a repeat counts.
type Unit string

// Seconds, Minutes and Hours run on real time. The others keep the wall clock.
const (
	Seconds Unit = "seconds"
	Minutes Unit = "minutes"
	Hours   Unit = "hours"
	Days    Unit = "days"
	Weeks   Unit = "weeks"
	Months  Unit = "months"
	Years   Unit = "years"
)

var units = []Unit{Years, Months, Weeks, Days, Hours, Minutes, Seconds}

// LastWeek is the Week of "the last Friday of the month".
const LastWeek = -1

// Parts is a repeat taken apart. It is zero for Once.
type Parts struct {
	Count    int // it comes round every Count units
	Unit     Unit
	Weekdays []time.Weekday // from Monday on, with Weeks or with Week; nil if the first time gives the day
	Week     int            // with Months, which such weekday of the month: 1 to 4, or LastWeek
}

var namedUnits = map[Unit]Repeat{Days: Daily, Weeks: Weekly, Months: Monthly, Years: Yearly}

const workdays = "mon,tue,wed,thu,fri"

// Parts takes the repeat apart. One that makes no sense counts as Once.
func (r Repeat) Parts() Parts {
	for unit, name := range namedUnits {
		if r == name {
			return Parts{Count: 1, Unit: unit}
		}
	}
	if r == Weekdays {
		r = workdays
	}
	fields := append(strings.Split(string(r), " "), "", "", "")
	if days := weekdaysIn(fields[0]); days != nil {
		return Parts{Count: 1, Unit: Weeks, Weekdays: days}
	}
	p := Parts{Unit: Unit(fields[1]), Weekdays: weekdaysIn(fields[2])}
	p.Count, _ = strconv.Atoi(fields[0])
	p.Week, _ = strconv.Atoi(fields[3])
	if p.Count < 1 || !slices.Contains(units, p.Unit) || p.Week != 0 && p.Weekdays == nil {
		return Parts{}
	}
	return p
}

// repeat returns the plainest way to store the parts.
func (p Parts) repeat() Repeat {
	var names []string
	for _, weekday := range p.Weekdays {
		names = append(names, dayNames[weekday])
	}
	listed := strings.Join(names, ",")
	switch {
	case p.Week != 0:
		return Repeat(fmt.Sprintf("%d %s %s %d", p.Count, p.Unit, listed, p.Week))
	case p.Count > 1, p.isExact():
		return Repeat(strings.TrimSpace(fmt.Sprintf("%d %s %s", p.Count, p.Unit, listed)))
	case len(names) <= 1:
		return namedUnits[p.Unit]
	case len(names) == daysPerWeek:
		return Daily
	case listed == workdays:
		return Weekdays
	default:
		return Repeat(listed)
	}
}

// repeatEvery counts a wait in the largest unit that divides it. It is Once if there is none.
func repeatEvery(step wait) Repeat {
	size := step.longest()
	for _, unit := range units {
		each := unitSize(string(unit))
		if size > 0 && size%each == 0 && (each >= month) == (step.months > 0) {
			return Parts{Count: int(size / each), Unit: unit}.repeat()
		}
	}
	return Once
}

// Shortest returns the least gap between two times, or 0 for Once. It counts a day as 24 hours and a month as 28 days.
func (r Repeat) Shortest() time.Duration {
	p := r.Parts()
	switch p.Unit {
	case "":
		return 0
	case Months:
		return time.Duration(p.Count) * 28 * day
	case Years:
		return time.Duration(p.Count) * 365 * day
	}
	round := p.step()
	gap := round
	for i := 1; i < len(p.Weekdays); i++ {
		fromPrevious := time.Duration(daysFrom(p.Weekdays[i-1], p.Weekdays[i])) * day
		backToFirst := round - time.Duration(daysFrom(p.Weekdays[0], p.Weekdays[i]))*day
		gap = min(gap, fromPrevious, backToFirst)
	}
	return gap
}

// step is the length of one round, with months at their longest.
func (p Parts) step() time.Duration { return time.Duration(p.Count) * unitSize(string(p.Unit)) }

func (p Parts) isExact() bool { return p.Unit == Seconds || p.Unit == Minutes || p.Unit == Hours }

// includes reports whether the repeat can begin on a day.
func (p Parts) includes(wall time.Time) bool {
	if p.Week != 0 {
		return p.inMonthOf(wall).Equal(wall)
	}
	return p.Weekdays == nil || slices.Contains(p.Weekdays, wall.Weekday())
}

// inMonthOf moves a wall time to the day of its month that Week names.
func (p Parts) inMonthOf(wall time.Time) time.Time {
	earliest := startOfMonth(wall).AddDate(0, 0, (p.Week-1)*daysPerWeek)
	if p.Week == LastWeek {
		earliest = startOfMonth(wall).AddDate(0, 1, -daysPerWeek)
	}
	return earliest.AddDate(0, 0, daysFrom(earliest.Weekday(), p.Weekdays[0]))
}

// dayNames are in the order of time.Weekday.
var dayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

// weekdaysIn returns the days that a text names, each once and from Monday on.
func weekdaysIn(list string) (days []time.Weekday) {
	list = strings.ReplaceAll(list, "weekend", "sat sun")
	for name := range strings.FieldsFuncSeq(list, isNoLetter) {
		if i := slices.Index(dayNames, name[:min(3, len(name))]); i >= 0 {
			days = append(days, time.Weekday(i))
		}
	}
	slices.SortFunc(days, func(a, b time.Weekday) int { return cmp.Compare(daysFrom(time.Monday, a), daysFrom(time.Monday, b)) })
	return slices.Compact(days)
}

func daysFrom(from, to time.Weekday) int { return int(to-from+daysPerWeek) % daysPerWeek }
