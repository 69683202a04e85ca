package schedule

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// when is what the phrases of a time have said.
type when struct {
	phrases   []phrase
	filled    slots
	fromModel bool

	wait      *wait
	daysAhead *int      // 0 for today, 1 for tomorrow
	instant   time.Time // of a time with an offset

	date, swapped calendarDate // swapped is the other reading of a date such as 1/5
	weekdays      []time.Weekday
	whichWeek     string // the words before a weekday, such as "next"

	clock      time.Duration // since midnight
	twelveHour bool          // it may also mean twelve hours later
	period     string

	repeat   Repeat         // without onDays and week, until it is settled
	step     wait           // the repeat as it was said, in which 24 hours are not yet a day
	onDays   []time.Weekday // those on which it repeats
	week     int            // of the month
	hasStart bool           // the day is only the first, as in "daily starting Monday"
	end      *end
}

// calendarDate has zero for what was not said.
type calendarDate struct{ year, month, day int }

// with adds a phrase to the time. It reports false if the phrase fills a slot that is filled already.
func (w when) with(p phrase) (when, bool) {
	if p.isEmpty() || w.filled&p.fills != 0 {
		return w, false
	}
	p.rule.read(&w, p.groups)
	w.filled |= p.fills
	w.phrases = append(slices.Clip(w.phrases), p)
	return w, true
}

func (w when) has(s slots) bool { return w.filled&s != 0 }

func (w when) isExactWait() bool { return w.wait != nil && w.wait.isExact() }

func (w when) repeats() bool { return w.repeat != Once || w.onDays != nil }

func (w *when) readWait(groups []string) bool {
	sum, ok := readWait(groups[0])
	w.wait = &sum
	w.filled |= dateSlot | yearSlot
	if sum.isExact() {
		w.filled |= momentSlots
	}
	return ok
}

func daysAhead(days int) func(*when, []string) bool {
	return func(w *when, _ []string) bool {
		w.daysAhead = &days
		return true
	}
}

func (w *when) readTodaysPeriod(groups []string) bool {
	w.daysAhead = new(0)
	w.period = strings.Replace(groups[0]+groups[1], "nite", "night", 1)
	return true
}

func dateInOrder(order string) func(*when, []string) bool {
	return func(w *when, groups []string) bool {
		fields := map[rune]*int{'y': &w.date.year, 'm': &w.date.month, 'd': &w.date.day}
		for i, field := range order {
			*fields[field] = number(groups[i])
		}
		if w.date.year != 0 {
			w.filled |= yearSlot
		}
		return w.date.day != 0 && w.date.month <= monthsPerYear && (w.date.month != 0 || order == "d")
	}
}

func (w *when) readSlashedDate(groups []string) bool {
	if !dateInOrder("dmy")(w, groups) {
		return dateInOrder("mdy")(w, groups)
	}
	if w.date.day <= monthsPerYear && w.date.day != w.date.month {
		w.swapped = calendarDate{w.date.year, w.date.day, w.date.month}
	}
	return true
}

func (w *when) readWithOffset(groups []string) bool {
	seconds := cmp.Or(groups[2], ":00")
	offset := strings.ToUpper(strings.ReplaceAll(groups[3], ":", ""))
	if len(offset) == len("+01") {
		offset += "00"
	}
	instant, err := time.Parse("2006-01-02 15:04:05Z0700", groups[0]+" "+groups[1]+seconds+offset)
	w.instant = instant
	return err == nil
}

func (w *when) readISO(groups []string) bool {
	ok := w.readClock(groups[3:])
	w.twelveHour = false
	return ok && dateInOrder("ymd")(w, groups)
}

func (w *when) readWeekdays(groups []string) bool {
	w.whichWeek = groups[0]
	w.weekdays = weekdaysIn(groups[1])
	return true
}

func (w *when) readEveryWeekday(groups []string) bool {
	w.onDays = weekdaysIn(strings.Join(groups, " "))
	return true
}

func (w *when) readWeekdayRange(groups []string) bool {
	from, to := weekdaysIn(groups[0])[0], weekdaysIn(groups[1])[0]
	twoWeeks := slices.Repeat(dayNames, 2)
	return from != to && w.readEveryWeekday(twoWeeks[from:][:daysFrom(from, to)+1])
}

func (w *when) readWeekOfMonth(groups []string) bool {
	w.week = map[string]int{"first": 1, "second": 2, "third": 3, "fourth": 4, "last": LastWeek}[groups[0]]
	w.week = cmp.Or(w.week, number(groups[0][:1]))
	return w.readEveryWeekday(groups[1:])
}

// readClock takes the hour, the minute, the second, and "a" or "p".
func (w *when) readClock(groups []string) bool {
	hours, half := number(groups[0]), groups[3]
	w.clock = time.Duration(hours)*time.Hour + time.Duration(number(groups[1]))*time.Minute + time.Duration(number(groups[2]))*time.Second
	switch {
	case half == "":
		w.twelveHour = hours <= 12 && !strings.HasPrefix(groups[0], "0")
	case half == "a" && hours == 12:
		w.clock -= noon
	case half == "p" && hours < 12:
		w.clock += noon
	}
	return half == "" || half == "a" && hours <= 12 || half == "p" && hours > 0
}

func (w *when) readQuarters(groups []string) bool {
	ok := w.readClock([]string{groups[1], "", "", groups[2]})
	w.clock += map[string]time.Duration{"half past": 30 * time.Minute, "quarter past": 15 * time.Minute, "quarter to": -15 * time.Minute}[groups[0]]
	return ok && w.clock >= 0
}

func (w *when) readNoon(groups []string) bool {
	w.clock = noon
	if groups[0] == "midnight" {
		w.clock = day
	}
	return true
}

func (w *when) readPeriod(groups []string) bool {
	w.period = groups[0]
	return true
}

func (w *when) readEveryPeriod(groups []string) bool {
	w.period = groups[1]
	if groups[0] != "" {
		return w.readEvery("2 days")
	}
	return w.readEvery("1 day")
}

func (w *when) readMonthlyDate(groups []string) bool {
	w.repeat = Monthly
	last := strings.Replace(groups[0], "last", "31", 1)
	return dateInOrder("d")(w, []string{cmp.Or(last, groups[1], groups[2], "1")})
}

// everyOf reads a repeat whose count the pattern implies.
func everyOf(count string) func(*when, []string) bool {
	return func(w *when, groups []string) bool { return w.readEvery(count + strings.Join(groups, "")) }
}

func (w *when) readAdverb(groups []string) bool {
	return w.readEvery(map[string]string{
		"hourly": "1 hour", "daily": "1 day", "weekly": "1 week", "fortnightly": "2 weeks",
		"monthly": "1 month", "quarterly": "3 months", "yearly": "1 year", "annually": "1 year",
	}[groups[0]])
}

func (w *when) readEvery(amounts string) (ok bool) {
	w.step, ok = readWait(amounts)
	w.repeat = repeatEvery(w.step)
	isMixed := w.step.exact > 0 && w.step.months+w.step.days > 0 // "every 2 weeks 5 min plank"
	return ok && !isMixed && w.repeat != Once
}

// number reads digits, a number word or a month's name. It gives 0 for "".
func number(text string) int {
	if i := slices.Index(strings.Split(hourWord, "|"), text); i >= 0 {
		return i + 1
	}
	for m := time.January; m <= time.December; m++ {
		if strings.HasPrefix(text, strings.ToLower(m.String()[:3])) {
			return int(m)
		}
	}
	digits, _ := strconv.Atoi(text)
	return cmp.Or(digits, map[string]int{"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "forty-five": 45, "fifty": 50, "sixty": 60, "ninety": 90}[text])
}
