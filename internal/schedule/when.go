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
	phrases []phrase
	filled  slots

	wait      *wait
	daysAhead *int      // 0 for today, 1 for tomorrow
	instant   time.Time // of a time with an offset

	date, swapped calendarDate // swapped is the other reading of a date such as 1/5
	weekdays      []time.Weekday
	whichWeek     string // the words before a weekday, such as "next"
	everyWeek     bool

	clock      time.Duration // since midnight
	twelveHour bool          // it may also mean twelve hours later
	period     string
	repeat     Repeat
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

func (w when) repeats() bool { return w.repeat != Once || w.everyWeek }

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
	w.everyWeek = true
	w.weekdays = weekdaysIn(strings.Join(groups, " "))
	return true
}

func (w *when) readWeekdayRange(groups []string) bool {
	w.everyWeek = true
	ends := weekdaysIn(groups[0] + " " + groups[1])
	for n := range daysFrom(ends[0], ends[1]) + 1 {
		w.weekdays = append(w.weekdays, (ends[0]+time.Weekday(n))%daysPerWeek)
	}
	return ends[0] != ends[1]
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

func (w *when) readDailyPeriod(groups []string) bool {
	w.repeat = Daily
	return w.readPeriod(groups)
}

func (w *when) readMonthlyDate(groups []string) bool {
	w.repeat = Monthly
	return dateInOrder("d")(w, []string{cmp.Or(groups[0], groups[1], "1")})
}

func (w *when) readRepeat(groups []string) bool {
	w.repeat = map[string]Repeat{
		"day": Daily, "everyday": Daily, "daily": Daily,
		"weekday": Weekdays, "weekdays": Weekdays, "workday": Weekdays, "workdays": Weekdays,
		"week": Weekly, "weekly": Weekly, "month": Monthly, "monthly": Monthly, "year": Yearly, "yearly": Yearly, "annually": Yearly,
	}[strings.Join(groups, "")]
	return true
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

func weekdaysIn(list string) (days []time.Weekday) {
	for name := range strings.FieldsFuncSeq(list, isNoLetter) {
		if i := slices.Index(dayNames, name[:3]); i >= 0 {
			days = append(days, time.Weekday(i))
		}
	}
	return days
}

func daysFrom(from, to time.Weekday) int { return int(to-from+daysPerWeek) % daysPerWeek }
