package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

// The errors of Parse and ParseTyped. Their text is fit to be a model's result.
var (
	ErrUnreadable  = errors.New("the time must be a duration such as 20m, a local time such as 2027-01-05T08:00, or days such as every Mon and Thu 07:00")
	ErrAmbiguous   = errors.New("it has two meanings")
	ErrUnsupported = errors.New("a reminder repeats only daily, on days of the week, monthly or yearly, and has no end")
	ErrPast        = errors.New("that time is in the past")
	ErrTooFar      = errors.New("that time is more than 20 years away")
)

// WordsError names the words that a time was refused for.
type WordsError struct {
	Reason   error // ErrUnreadable, ErrAmbiguous or ErrUnsupported
	Words    string
	Meanings [2]string // of ambiguous words, each as it can be typed
}

func (e *WordsError) Unwrap() error { return e.Reason }

func (e *WordsError) Error() string {
	if e.Meanings[0] != "" {
		return fmt.Sprintf("%q can mean %s or %s", e.Words, e.Meanings[0], e.Meanings[1])
	}
	return fmt.Sprintf("%q is not understood: %v", e.Words, e.Reason)
}

func (m message) refuse(reason error, s span) *WordsError {
	return &WordsError{Reason: reason, Words: m.bare(s)}
}

const maxYears = 20

// Parse reads what a model gives as a time and nothing else, in which 6:30 is on the 24-hour clock.
// The repeat may be given in it, beside it or both.
func Parse(text string, repeat Repeat, now time.Time, zone *time.Location) (s Schedule, first time.Time, err error) {
	r := reading{message: newMessage(text), now: now.In(zone), fromModel: true}
	return r.schedule(repeat)
}

// ParseTyped reads a time and a text as a person types them.
func ParseTyped(typed string, now time.Time, zone *time.Location) (s Schedule, first time.Time, text string, err error) {
	timeWords, text, err := split(typed)
	if err != nil {
		return Schedule{}, time.Time{}, "", err
	}
	r := reading{message: newMessage(timeWords), now: now.In(zone)}
	s, first, err = r.schedule(Once)
	return s, first, text, err
}

// schedule works out the schedule and its first time. A repeat whose start has passed begins at its next time.
func (r *reading) schedule(repeat Repeat) (s Schedule, first time.Time, err error) {
	now := r.now
	r.today = wallOf(r.now).Truncate(day)
	if err := r.read(repeat); err != nil {
		return Schedule{}, time.Time{}, err
	}
	wall, first, err := r.start()
	if err != nil {
		return Schedule{}, time.Time{}, err
	}
	if first.After(now.AddDate(maxYears, 0, 1)) {
		return Schedule{}, time.Time{}, ErrTooFar
	}
	s = Schedule{Wall: wall.Format(wallLayout), Zone: now.Location().String(), Repeat: r.repeat}
	if first.After(now) && r.repeat.includes(wall.Weekday()) {
		return s, first, nil
	}
	first, ok := s.Next(now)
	if !ok {
		return Schedule{}, time.Time{}, ErrPast
	}
	return s, first, nil
}

// reading turns what was said into a moment.
type reading struct {
	when
	message    message
	now, today time.Time // today is a wall time
	fromModel  bool
}

// read takes in all the words, and settles the repeat.
func (r *reading) read(given Repeat) error {
	m := r.message
	if len(m.words) == 0 {
		return ErrUnreadable
	}
	var end int
	r.when, end = m.extend(when{}, 0)
	if rest := (span{end, len(m.words)}); !rest.isEmpty() {
		if !m.find(interval, span{0, rest.to}).isEmpty() || !m.find(limit, rest).isEmpty() {
			return m.refuse(ErrUnsupported, rest)
		}
		return m.refuse(ErrUnreadable, rest)
	}
	said := r.repeat
	r.repeat = cmp.Or(said, given)
	if r.everyWeek || len(r.weekdays) > 1 {
		onDays := repeatOn(r.weekdays)
		fits := r.repeat == Weekly || r.repeat == onDays || r.repeat == Daily && onDays != Weekly || r.repeat == Once && r.everyWeek
		if !fits {
			return r.refuse(weekdaySlot | repeatSlot)
		}
		r.repeat = onDays
	}
	switch {
	case said != Once && given != Once && said != given:
		return r.refuse(repeatSlot)
	case len(r.weekdays) == 1 && !r.has(dateSlot) && r.repeat != Once && r.repeat != Weekly:
		return r.refuse(weekdaySlot | repeatSlot) // "monthly on Monday"
	case r.filled == repeatSlot && r.repeat != Daily && r.repeat != Weekdays:
		return r.refuse(repeatSlot) // nothing says on which day
	}
	return nil
}

// wordsFor returns the phrases that fill some slots, as they were typed.
func (r *reading) wordsFor(s slots) string {
	var named []string
	for _, p := range r.phrases {
		if p.fills&s != 0 {
			named = append(named, r.message.bare(p.span))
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
