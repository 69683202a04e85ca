package schedule

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// The errors of Parse, ParseTyped and ParseLeading. Their text is fit to be a model's result.
var (
	ErrUnreadable = errors.New("the time must be a duration such as 20m or a local time such as 2027-01-05T08:00; " +
		"a repeat is like daily, every 8h or every 2 weeks on Mon and Thu, and an end like 2027-03-05, for 5 days or 10 times")
	ErrAmbiguous   = errors.New("it has two meanings")
	ErrUnsupported = errors.New("a schedule has one fixed repeat, such as every 8h or every Mon and Thu, at most one end, and no exceptions")
	ErrPast        = errors.New("that time is in the past")
	ErrTooFar      = errors.New("that time is more than 20 years away")
	ErrEndsEarly   = errors.New("it would end before its first time")
	ErrNoRepeat    = errors.New("an end needs a repeat") // only from Parse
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

var (
	nothing    = words(`once|none|never|no|null|forever|indefinitely`)
	bareAmount = words(amounts)
	endWord    = words(`until|'?till?|ending|for|.*times`)
)

// Parse reads a model's three arguments, any of which may be empty if the others say enough.
// They may say a thing twice if they agree. In them, 6:30 is on the 24-hour clock.
func Parse(moment, repeat, until string, now time.Time, zone *time.Location) (s Schedule, first time.Time, err error) {
	model := when{fromModel: true}
	said, err := argument(moment).readAll(model)
	if err != nil {
		return Schedule{}, time.Time{}, err
	}
	r := newReading(said, now.In(zone))
	if err := r.addRepeat(argument(repeat)); err != nil {
		return Schedule{}, time.Time{}, err
	}
	if err := r.addEnd(argument(until)); err != nil {
		return Schedule{}, time.Time{}, err
	}
	return r.schedule()
}

// ParseTyped reads a time and a text as a person types them. The time may come first, last or both.
func ParseTyped(typed string, now time.Time, zone *time.Location) (s Schedule, first time.Time, text string, err error) {
	return parseWith(split, typed, now.In(zone))
}

// ParseLeading reads a time from the start of a line. The rest may speak of other times, unless they could complete that one.
func ParseLeading(typed string, now time.Time, zone *time.Location) (s Schedule, first time.Time, text string, err error) {
	return parseWith(splitLeading, typed, now.In(zone))
}

func parseWith(divide func(message) (when, span, error), typed string, now time.Time) (Schedule, time.Time, string, error) {
	m := newMessage(typed)
	said, text, err := divide(m)
	if err != nil {
		return Schedule{}, time.Time{}, "", err
	}
	s, first, err := newReading(said, now).schedule()
	return s, first, m.text(text), err
}

// argument is empty for the words that a model uses for none.
func argument(text string) message {
	m := newMessage(text)
	if len(m.words) == 1 && m.has(nothing, 0) {
		return message{}
	}
	return m
}

// readAll adds a message to w, and refuses it unless every word is a part of the time.
func (m message) readAll(w when) (when, error) {
	w, end := m.extend(w, 0)
	rest := span{end, len(m.words)}
	switch {
	case rest.isEmpty():
		return w, nil
	case !m.find(oddRepeat, rest).isEmpty(), !m.find(limit, rest).isEmpty():
		return w, m.refuse(ErrUnsupported, rest)
	default:
		return w, m.refuse(ErrUnreadable, rest)
	}
}

// addRepeat takes in the repeat that a model gives beside the first time.
func (r *reading) addRepeat(m message) error {
	if m.has(bareAmount, 0) {
		m = newMessage("every " + m.typed)
	}
	given, err := m.readAll(when{fromModel: true})
	if err != nil || given.phrases == nil {
		return err
	}
	if given.onDays == nil && !given.hasStart {
		given.onDays = given.weekdays
	}
	if !given.repeats() {
		return m.refuse(ErrUnreadable, span{0, len(m.words)})
	}
	before := r.when
	for _, p := range given.phrases {
		fits := false
		if given.onDays == nil || p.fills&weekdaySlot == 0 {
			r.when, fits = r.with(p)
		}
		if !fits {
			r.echoes = append(r.echoes, p)
		}
	}
	differs := before.repeat != Once && given.repeat != Once && before.repeat != given.repeat
	if given.onDays != nil {
		differs = differs || before.onDays != nil && (!slices.Equal(before.onDays, given.onDays) || before.week != given.week)
		r.onDays, r.week = given.onDays, given.week
	}
	if differs {
		return r.refuse(weekdaySlot | repeatSlot)
	}
	if given.repeat != Once {
		r.repeat, r.step = given.repeat, given.step
	}
	// "Monday" beside "monthly" may as well mean a Monday of each month.
	r.hasStart = r.hasStart || given.onDays != nil || given.repeat.Shortest() < Monthly.Shortest()
	return nil
}

// addEnd takes in the end that a model gives, which often lacks its first word.
func (r *reading) addEnd(m message) error {
	if len(m.words) == 0 {
		return nil
	}
	if amount, _ := m.match(bareAmount, 0); amount.to == len(m.words) {
		m = newMessage("for " + m.typed)
	} else if !m.has(endWord, 0) {
		m = newMessage("until " + m.typed)
	}
	filled := r.filled
	r.filled |= ^endSlot // nothing else fits
	var err error
	r.when, err = m.readAll(r.when)
	r.filled = filled | endSlot
	return err
}
