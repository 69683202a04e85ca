package ical

import (
	"cmp"
	"slices"
	"time"
)

const (
	maxNearRepeats = 1500   // of one rule, which is enough for an hourly one
	maxEntries     = 80_000 // from which no more repeats are worked out
	yearsAhead     = 12     // in which a series' next date is sought
)

const removed = "cancelled on this date"

// entry is one line of the list.
type entry struct {
	*event
	begins, ends time.Time
	isDate       bool
	isUnsure     bool // its dates could not be worked out
}

// place makes the entries of all events.
func (c *calendar) place() {
	changes := map[string][]*event{}
	for _, e := range c.events {
		if !e.start.isSet() { // a task has only a due time, and a cancellation may have only the repeat's
			e.start = cmp.Or(e.replaces, e.end)
		}
		if e.replaces.isSet() && e.id != "" {
			changes[e.id] = append(changes[e.id], e)
		}
	}
	for _, e := range c.events {
		switch {
		case !e.start.isSet():
			c.entries = append(c.entries, entry{event: e, isUnsure: true})
		case e.replaces.isSet():
			c.entries = append(c.entries, c.entryOf(e, e.span, e.start))
		default:
			c.placeSeries(e, changes[e.id])
		}
	}
}

// entryOf gives an event a start, and the length of a span.
func (c *calendar) entryOf(e *event, like span, start stamp) entry {
	if start.isDate {
		days := like.days + int(like.length/seconds(day))
		if like.end.isSet() {
			days = int((like.end.wall.Unix() - like.start.wall.Unix() + day - 1) / day)
		}
		end := stamp{wall: start.wall.AddDate(0, 0, max(days, 1)), isDate: true}
		return entry{event: e, begins: c.instant(start), ends: c.instant(end), isDate: true}
	}
	length := like.length
	if like.end.isSet() {
		like.end.zone = cmp.Or(like.end.zone, like.start.zone)
		length = c.instant(like.end).Sub(c.instant(like.start))
	}
	lastDay := stamp{wall: start.wall.AddDate(0, 0, like.days), zone: start.zone}
	return entry{event: e, begins: c.instant(start), ends: c.instant(lastDay).Add(max(length, 0))}
}

func (c *calendar) instant(s stamp) time.Time {
	if s.isDate {
		return zoneOf(c.now.Location()).instant(s.wall)
	}
	place, _ := c.zoneNamed(s.zone)
	return place.instant(s.wall)
}

// series is an event whose dates are being worked out.
type series struct {
	*calendar
	event   *event
	taken   map[stamp]bool // the dates that are removed, changed or listed
	onwards []*event       // the changes that reach later repeats too, the latest first
}

// placeSeries lists an event's own dates, and its near repeats or else its next one. If it has neither, its first date stands for it.
func (c *calendar) placeSeries(e *event, changes []*event) {
	s := series{calendar: c, event: e, taken: map[stamp]bool{}}
	for _, date := range e.removed {
		s.taken[s.key(date)] = true
	}
	for _, change := range changes {
		if s.hasDropped(change) {
			change.status = removed
		}
	}
	for _, change := range changes {
		s.taken[s.key(change.replaces)] = true
		change.title = cmp.Or(change.title, e.title)
		if change.andLater {
			s.onwards = append(s.onwards, change)
		}
	}
	slices.SortFunc(s.onwards, func(a, b *event) int { return b.replaces.wall.Compare(a.replaces.wall) })
	before := len(c.entries)
	first, stands := s.take(e.start, e.span)
	for _, date := range e.dates {
		like := e.span
		if date.end.isSet() || date.days > 0 || date.length > 0 {
			like = date
		}
		if next, ok := s.take(date.start, like); ok {
			c.entries = append(c.entries, next)
		}
	}
	isSure := true
	for _, text := range e.rules {
		isSure = s.follow(text, first) && isSure
	}
	isUnlisted := len(c.entries) == before
	switch {
	case !isSure:
		first.isUnsure = true
	case stands && (len(e.rules) == 0 || isUnlisted || !c.isPast(first)):
	case isUnlisted && len(changes) == 0:
		e.status = removed
	default:
		return
	}
	c.entries = append(c.entries, first)
}

// follow lists the repeats of one rule, and reports whether it could.
func (s series) follow(text string, first entry) (ok bool) {
	start := s.event.start
	r, ok := parseRule(text, start.wall)
	if !ok {
		return false
	}
	place, _ := s.zoneNamed(start.zone)
	if start.isDate && r.until.zone == utc { // programs mean either that day, or the midnight that begins the next in their zone
		isMidnight := s.instant(stamp{wall: midnight(r.until.wall).AddDate(0, 0, 1), isDate: true}).Equal(r.until.wall)
		if r.until.zone = ""; isMidnight {
			r.until.wall = r.until.wall.AddDate(0, 0, 1)
		}
	}
	from := s.today.Add(-first.ends.Sub(first.begins)).AddDate(0, 0, -2) // in any zone
	if len(s.onwards) > 0 {
		from = from.AddDate(0, 0, -nearDays) // a repeat may have been moved here
	}
	listed := 0
	complete := r.repeats(from, s.horizon.AddDate(yearsAhead, 0, 0), place, &s.stepsLeft, func(wall time.Time) bool {
		if wall.Before(from) {
			return true
		}
		next, stands := s.take(stamp{wall: wall, zone: start.zone, isDate: start.isDate}, s.event.span)
		if !stands || s.isPast(next) {
			return true
		}
		if ok = listed < maxNearRepeats && len(s.entries) < maxEntries; !ok {
			return false
		}
		isNear := next.begins.Before(s.horizon)
		if isNear || listed == 0 && s.isPast(first) {
			s.entries = append(s.entries, next)
			listed++
		}
		return isNear
	})
	return ok && complete
}

// take returns the entry for one of the series' dates, and whether that date was still free.
func (s series) take(start stamp, like span) (_ entry, stands bool) {
	key := s.key(start)
	stands = !s.taken[key] && !s.taken[stamp{wall: midnight(start.wall), isDate: true}]
	s.taken[key] = true
	for _, change := range s.onwards {
		if s.key(change.replaces).wall.Before(key.wall) {
			start.wall = start.wall.Add(s.reading(change.start).Sub(s.reading(change.replaces)))
			return s.entryOf(change, change.span, start), stands
		}
	}
	if !start.isDate {
		start.zone = cmp.Or(start.zone, s.event.start.zone)
	}
	return s.entryOf(s.event, like, start), stands
}

// key is the same for each way to write one of the series' dates.
func (s series) key(date stamp) stamp {
	switch {
	case date.isDate:
		return date
	case s.event.start.isDate && date.zone == utc: // a midnight in some zone
		return stamp{wall: date.wall.Round(seconds(day)), isDate: true}
	case s.event.start.isDate:
		return stamp{wall: midnight(date.wall), isDate: true}
	}
	date.zone = cmp.Or(date.zone, s.event.start.zone)
	return stamp{wall: s.instant(date)}
}

// reading is what the clocks of the series' zone show at a time.
func (s series) reading(date stamp) time.Time {
	if date.isDate || s.event.start.isDate {
		return s.key(date).wall
	}
	place, _ := s.zoneNamed(s.event.start.zone)
	instant := s.key(date).wall
	return instant.Add(place(instant))
}

// hasDropped reports whether a newer version of the series no longer has the repeat that a change is about.
func (s series) hasDropped(change *event) bool {
	place, _ := s.zoneNamed(s.event.start.zone)
	hasEnded := func(text string) bool {
		r, _ := parseRule(text, s.event.start.wall)                                                  // one that is broken may still say when it ends
		return r.until.isSet() && r.endedBefore(s.reading(change.replaces).AddDate(0, 0, -1), place) // in any zone
	}
	isRemoved := s.taken[s.key(change.replaces)] || len(s.event.rules) == 1 && hasEnded(s.event.rules[0])
	return isRemoved && change.sequence < s.event.sequence
}

func (c *calendar) isPast(e entry) bool { return e.begins.Before(c.today) && !e.ends.After(c.today) }
