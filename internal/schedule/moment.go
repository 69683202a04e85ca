package schedule

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const (
	noon = 12 * time.Hour

	// An hour without am or pm is taken only if it falls in the daytime.
	daytimeStart = 7 * time.Hour
	daytimeEnd   = 19 * time.Hour

	bareDateTime = 9 * time.Hour // a date alone means its morning
)

// periods gives each part of the day its default time, and the range of times that it covers.
var periods = map[string]struct{ usual, from, to time.Duration }{
	"morning":   {bareDateTime, time.Hour, noon - time.Second},
	"afternoon": {15 * time.Hour, noon, daytimeEnd},
	"evening":   {18 * time.Hour, 16 * time.Hour, day},
	"night":     {20 * time.Hour, 17 * time.Hour, day},
}

// start returns the wall time as it was asked for, even a skipped one, and the instant that it stands for.
func (r *reading) start() (wall, instant time.Time, err error) {
	if !r.instant.IsZero() {
		instant = r.instant.In(r.now.Location())
		return wallOf(instant), instant, nil
	}
	if r.isExactWait() {
		instant = r.now
		if r.wait.months+r.wait.days > 0 {
			instant = r.upcoming(r.wait.daysAfter(wallOf(r.now)))
		}
		instant = instant.Add(r.wait.exact)
		return wallOf(instant), instant, nil
	}
	clock, err := r.timeOfDay()
	if err != nil {
		return wall, instant, err
	}
	date, err := r.firstDay(clock)
	wall = date.Add(clock)
	return wall, r.upcoming(wall), err
}

// upcoming returns the instant of a wall time. In a repeated hour it takes the second one once the first has passed.
func (r *reading) upcoming(wall time.Time) time.Time {
	first, last := instants(wall, r.now.Location())
	if first.After(r.now) {
		return first
	}
	return last
}

func (r *reading) isAheadToday(clock time.Duration) bool {
	return r.upcoming(r.today.Add(clock)).After(r.now)
}

func (r *reading) timeOfDay() (time.Duration, error) {
	period := periods[r.period]
	switch {
	case !r.has(clockSlot) && r.has(periodSlot):
		return period.usual, nil
	case !r.has(clockSlot) && r.wait != nil:
		return wallOf(r.now).Sub(r.today), nil
	case !r.has(clockSlot):
		return bareDateTime, nil
	case r.clock == day && r.period != "night" && r.has(dateSlot|weekdaySlot) && !r.isToday():
		return 0, r.refuse(momentSlots) // the day's start or its end
	case r.has(periodSlot):
		clock := r.clock
		if r.twelveHour && clock < period.from {
			clock += noon
		}
		if clock < period.from || clock > period.to {
			return 0, r.refuse(clockSlot | periodSlot)
		}
		return clock, nil
	case r.twelveHour && (!r.fromModel || !strings.Contains(r.wordsFor(clockSlot), ":")):
		return r.halfOfDay()
	default:
		return r.clock, nil
	}
}

func (r *reading) isToday() bool { return r.daysAhead != nil && *r.daysAhead == 0 }

// halfOfDay chooses between am and pm where people leave no doubt.
func (r *reading) halfOfDay() (time.Duration, error) {
	am := r.clock % noon
	pm := am + noon
	likely := r.clock
	if r.repeat == Once && (r.isToday() || !r.has(daySlots)) {
		likely = am
		if !r.isAheadToday(am) && (r.isAheadToday(pm) || r.isToday()) {
			likely = pm
		}
	}
	// Without "at", 6:30 may well come from someone who writes 18:30 for the evening.
	asWritten := likely == r.clock || strings.HasPrefix(strings.ToLower(r.wordsFor(clockSlot)), "at ")
	isDaytime := likely >= daytimeStart && likely < daytimeEnd
	if asWritten && (isDaytime || r.isToday() && likely == pm) {
		return likely, nil
	}
	return 0, r.eitherHalf()
}

func (r *reading) eitherHalf() error {
	am := r.today.Add(r.clock % noon)
	return r.either(clockSlot, "3:04pm", am, am.Add(noon))
}

func (r *reading) firstDay(clock time.Duration) (time.Time, error) {
	var date time.Time
	switch {
	case r.daysAhead != nil:
		date = r.today.AddDate(0, 0, *r.daysAhead)
	case r.wait != nil:
		date = r.wait.daysAfter(r.today)
	case r.date.day != 0:
		var exists bool
		date, exists = r.onCalendar(r.date)
		if !exists {
			return date, r.refuse(dateSlot)
		}
		if r.swapped.day != 0 {
			other, _ := r.onCalendar(r.swapped)
			return date, r.either(dateSlot, time.DateOnly, other, date)
		}
	case len(r.weekdays) == 1:
		return r.onWeekday(clock)
	case r.isAheadToday(clock):
		return r.today, nil
	default:
		return r.today.Add(day), nil
	}
	missesRepeat := !r.hasStart && r.onDays != nil && !slices.Contains(r.onDays, date.Weekday())
	if missesRepeat || r.weekdays != nil && r.weekdays[0] != date.Weekday() {
		return date, r.refuse(daySlots)
	}
	return date, nil
}

// onCalendar finds the next day with this date. Where the date is what repeats it looks
// back instead, so that a monthly reminder for the 31st does not miss a shorter month.
func (r *reading) onCalendar(d calendarDate) (_ time.Time, exists bool) {
	months, dateRepeats := monthsPerYear, r.repeat == Yearly
	if d.month == 0 {
		months, dateRepeats = 1, r.repeat == Monthly
	}
	if dateRepeats {
		months = -months
	}
	const tries = 9 // leap years are at most eight years apart
	for n := range tries {
		date := time.Date(cmp.Or(d.year, r.today.Year()), cmp.Or(time.Month(d.month), r.today.Month())+time.Month(n*months), d.day, 0, 0, 0, 0, time.UTC)
		exists = date.Day() == d.day
		if d.year != 0 || exists && (dateRepeats || !date.Before(r.today)) {
			return date, exists
		}
	}
	return time.Time{}, false
}

func (r *reading) onWeekday(clock time.Duration) (time.Time, error) {
	today, wanted := r.today.Weekday(), r.weekdays[0]
	coming := r.today.AddDate(0, 0, daysFrom(today, wanted))
	weekLater := coming.AddDate(0, 0, daysPerWeek)
	isNext := strings.HasPrefix(r.whichWeek, "next")
	// A week begins on Sunday for some people and on Monday for others.
	weekIsClear := today != time.Sunday && wanted != time.Sunday
	switch {
	case wanted == today && (r.whichWeek == "this" || r.repeat != Once && !isNext && r.isAheadToday(clock)):
		return coming, nil
	case wanted == today && (isNext || !r.isAheadToday(clock)):
		return weekLater, nil
	case wanted != today && (!isNext || weekIsClear && wanted < today):
		return coming, nil
	case r.whichWeek == "next week" && weekIsClear:
		return weekLater, nil
	default:
		return coming, r.either(weekdaySlot, time.DateOnly, coming, weekLater)
	}
}
