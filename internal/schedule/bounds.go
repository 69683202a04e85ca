package schedule

import (
	"cmp"
	"slices"
	"time"
)

// end is where a repeat stops. One of its fields is set.
type end struct {
	moment *when
	length *wait
	times  int
}

var (
	startWord = words(`(?:starting|beginning)(?: from)?|(from)`)
	untilWord = words(`until|'?till?|ending`)

	// boundRules are weak where they may as well close a text: "do push-ups 10 times", "the weather for the next 3 days".
	boundRules = []rule{
		{words(`for ` + amounts), endSlot, 0, (*when).readLength},
		{words(`for the next ` + amounts), endSlot, afterText, (*when).readLength},
		{words(`(?:for |after )?([1-9]\d{0,3}|` + numberWord + `) times`), endSlot, afterText, (*when).readTimes},
		{words(`()(?:starting |from )?now(?: on)?`), 0, afterText, (*when).readWait},
	}
)

func (w *when) readLength(groups []string) bool {
	length, ok := readWait(groups[0])
	w.end = &end{length: &length}
	return ok
}

func (w *when) readTimes(groups []string) bool {
	w.end = &end{times: number(groups[0])}
	return true
}

// boundAt returns the start or the end of w's repeat that begins at word i. Its span is empty if there is none.
func (m message) boundAt(w when, i int) phrase {
	if !w.repeats() && !w.fromModel {
		return phrase{}
	}
	p := m.longestOf(boundRules, i)
	if p.isEmpty() {
		return m.momentBoundAt(w, i)
	}
	if e := p.alone().end; e != nil && e.length != nil && e.length.longest() <= min(day, cmp.Or(w.repeat.Shortest(), day)) {
		return phrase{} // "every hour walk for 5 minutes"
	}
	if m.has(bareNumber, i) && w.endsInRepeatAt(i) && !w.repeat.Parts().isExact() {
		return phrase{} // "daily 3 times" more likely means three times a day
	}
	return p
}

func (w when) endsInRepeatAt(i int) bool {
	return slices.ContainsFunc(w.phrases, func(p phrase) bool { return p.to == i && p.fills == repeatSlot })
}

// momentBoundAt reads a moment after a word such as "starting" or "until".
func (m message) momentBoundAt(w when, i int) phrase {
	if word, groups := m.match(startWord, i); !word.isEmpty() {
		p := m.phraseAt(word.to)
		if p.isEmpty() || p.alone().repeats() {
			return phrase{}
		}
		start := rule{read: func(w *when, groups []string) bool {
			w.hasStart = true
			return p.rule.read(w, groups)
		}}
		if groups[0] != "" {
			start.weak = afterText // "read the mail from Monday"
		}
		return m.newPhrase(span{i, p.to}, &start, p.groups, p.fills)
	}
	word, _ := m.match(untilWord, i)
	if word.isEmpty() {
		return phrase{}
	}
	barred := repeatSlot
	if !w.has(clockSlot) && !w.repeat.Parts().isExact() {
		barred |= clockSlot | periodSlot // in "daily until Friday at 8" they belong to the repeat
	}
	moment, to := m.extend(when{filled: barred}, word.to)
	if to == word.to || moment.repeats() || len(moment.weekdays) > 1 {
		return phrase{}
	}
	moment.filled &^= barred
	until := rule{read: func(w *when, _ []string) bool {
		w.end = &end{moment: &moment}
		return true
	}}
	return m.newPhrase(span{i, to}, &until, nil, endSlot)
}

// until works out the last instant of a schedule that begins at first.
func (r *reading) until(s Schedule, first time.Time) (time.Time, error) {
	times, repeats := s.series()
	if !repeats {
		return time.Time{}, ErrNoRepeat
	}
	if r.end.moment != nil {
		return r.untilMoment(first)
	}
	n := times.countUpTo(first) - 1
	if r.end.length == nil {
		return times.at(n + int64(r.end.times) - 1), nil
	}
	last := times.countUpTo(r.lengthOver(times, n).Add(-time.Millisecond)) - 1
	if last <= n {
		return time.Time{}, r.refuse(endSlot) // "every month for 5 days"
	}
	return times.at(last), nil
}

// lengthOver returns the first instant that is outside a length such as "for 5 days", which counts from time n.
func (r *reading) lengthOver(times series, n int64) time.Time {
	length := *r.end.length
	if !times.isExact() {
		from := times.wall(int(n))
		if times.Week != 0 {
			from = startOfMonth(from)
		}
		over, _ := instants(length.daysAfter(from), times.zone)
		return over.Add(length.exact)
	}
	from := times.at(n)
	if !r.has(momentSlots) {
		from = times.at(n - 1).Add(time.Millisecond) // the length runs from now, and its last instant counts
	}
	// In UTC every day has 24 hours, so daylight saving adds no dose to "every 8 hours for 5 days".
	return length.daysAfter(from.UTC()).Add(length.exact)
}

func (r *reading) untilMoment(first time.Time) (time.Time, error) {
	moment := *r.end.moment
	moment.fromModel = r.fromModel
	gap := r.repeat.Shortest()
	if !moment.has(daySlots) && gap >= day || !moment.has(dateSlot) && gap >= daysPerWeek*day {
		return time.Time{}, r.refuse(endSlot) // "daily until 6am", "every Monday until Friday"
	}
	from := r.now
	namesFirst := r.has(dateSlot) && r.wait == nil || r.weekdays != nil || r.has(clockSlot) && r.wait == nil && gap < day
	if namesFirst && !moment.has(dateSlot) {
		from = first // "starting Monday until Friday"
	}
	e := newReading(moment, from)
	if e.has(clockSlot) {
		_, instant, err := e.start()
		return instant, err
	}
	clock := cmp.Or(periods[e.period].to, day)
	date, err := e.firstDay(clock)
	over, _ := instants(date.Add(clock), from.Location())
	return over.Add(-time.Millisecond), err
}
