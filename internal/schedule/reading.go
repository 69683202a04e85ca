package schedule

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

const maxYears = 20

// reading turns what was said into a schedule.
type reading struct {
	when
	echoes     []phrase  // of a model's repeat, for slots that its first time has filled
	now, today time.Time // today is a wall time
}

func newReading(said when, now time.Time) *reading {
	return &reading{when: said, now: now, today: wallOf(now).Truncate(day)}
}

// schedule works out the schedule and its first time.
func (r *reading) schedule() (s Schedule, first time.Time, err error) {
	if err := r.settleRepeat(); err != nil {
		return Schedule{}, time.Time{}, err
	}
	s, first, err = r.begin()
	if err == nil && r.end != nil {
		s.Until, err = r.until(s, first)
	}
	horizon := r.now.AddDate(maxYears, 0, 1)
	switch {
	case err != nil:
		return Schedule{}, time.Time{}, err
	case first.After(horizon), s.Until.After(horizon), s.Repeat.Shortest() > horizon.Sub(r.now):
		return Schedule{}, time.Time{}, ErrTooFar
	case r.end != nil && s.Until.Before(first.Truncate(time.Second)):
		return Schedule{}, time.Time{}, ErrEndsEarly
	default:
		return s, first, nil
	}
}

// settleRepeat joins the repeat and the days of the week into one.
func (r *reading) settleRepeat() error {
	if r.phrases == nil && r.echoes == nil {
		return ErrUnreadable
	}
	if len(r.weekdays) > 1 {
		if !r.repeats() || r.onDays != nil && !slices.Equal(r.onDays, r.weekdays) {
			return r.refuse(weekdaySlot | repeatSlot)
		}
		r.onDays, r.weekdays = r.weekdays, nil
	}
	parts := r.repeat.Parts()
	weekly := Parts{Count: 1, Unit: Weeks, Weekdays: r.onDays}
	var fits bool
	switch {
	case r.week != 0:
		fits = parts.Unit == Months
		parts.Weekdays, parts.Week = r.onDays, r.week
	case r.onDays != nil && parts.Unit == Weeks && r.repeat != Weekdays:
		fits = true
		parts.Weekdays = r.onDays
	case r.onDays != nil:
		fits = r.repeat == Once || r.repeat == weekly.repeat() || r.repeat == Daily && len(r.onDays) > 1
		parts = weekly
	case r.hasStart, r.repeat == Once:
		fits = true
	case parts.isExact() && r.has(daySlots|periodSlot) && !r.has(clockSlot):
		fits = r.wait != nil // "every hour tomorrow" is not meant to go on after that day
	case r.weekdays != nil && !r.has(dateSlot):
		fits = parts.Unit == Weeks && r.repeat != Weekdays // not "monthly on Monday"
	default:
		// Nothing in "weekly report" says that it is a time.
		fits = r.filled != repeatSlot || r.phrases[0].rule.weak == 0 || r.repeat.Shortest() <= day
	}
	if !fits {
		return r.refuse(daySlots | periodSlot | repeatSlot)
	}
	r.repeat = parts.repeat()
	return nil
}

// begin finds the first time. A repeat whose start has passed begins at its next time.
func (r *reading) begin() (Schedule, time.Time, error) {
	parts := r.repeat.Parts()
	if r.step.exact > 0 && !r.has(momentSlots) {
		r.wait = &r.step
	}
	wall, first, err := r.start()
	if err != nil {
		return Schedule{}, first, err
	}
	for _, p := range r.echoes {
		if !p.alone().describes(wall) {
			return Schedule{}, first, r.refuse(p.fills)
		}
	}
	// Weekly keeps no days of its own, so the start must fall on the one that was named.
	for days := (Parts{Weekdays: r.onDays, Week: r.week}); !days.includes(wall) || !parts.includes(wall); {
		wall = wall.Add(day)
		first = r.upcoming(wall)
	}
	s := Schedule{Wall: wall.Format(wallLayout), Zone: r.now.Location().String(), Repeat: r.repeat}
	if parts.isExact() {
		first = first.Truncate(time.Millisecond)
		s.Wall = first.Format(instantLayout)
	}
	if first.After(r.now) {
		return s, first, nil
	}
	first, repeats := s.Next(r.now)
	if !repeats {
		return s, first, ErrPast
	}
	return s, first, nil
}

// describes reports whether a phrase of a repeat, such as "at 7" or "on the 1st", is true of a wall time.
func (w when) describes(wall time.Time) bool {
	clock := wall.Sub(wall.Truncate(day))
	period := periods[w.period]
	switch {
	case w.wait != nil, w.daysAhead != nil, !w.instant.IsZero(), w.end != nil, w.hasStart:
		return false
	case w.has(clockSlot) && clock != w.clock%day && (!w.twelveHour || clock%noon != w.clock%noon):
		return false
	case w.has(periodSlot) && (clock < period.from || clock > period.to):
		return false
	default:
		return cmp.Or(w.date.day, wall.Day()) == wall.Day() && cmp.Or(time.Month(w.date.month), wall.Month()) == wall.Month()
	}
}

// wordsFor returns the phrases that fill some slots, as they were typed.
func (r *reading) wordsFor(s slots) string {
	var named []string
	for _, p := range slices.Concat(r.phrases, r.echoes) {
		if p.fills&s != 0 {
			named = append(named, p.said)
		}
	}
	return strings.Join(named, " ")
}

func (r *reading) refuse(s slots) *WordsError {
	return &WordsError{Reason: ErrUnreadable, Words: r.wordsFor(s)}
}

func (r *reading) either(s slots, layout string, one, other time.Time) error {
	return &WordsError{Reason: ErrAmbiguous, Words: r.wordsFor(s), Meanings: [2]string{one.Format(layout), other.Format(layout)}}
}
