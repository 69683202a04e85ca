package ical

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// event is an event, a task or a journal's entry, or one changed repeat of it.
type event struct {
	span
	id       string
	sequence int
	rules    []string
	dates    []span  // beside those of the rules
	removed  []stamp // from those of the rules
	replaces stamp   // the repeat that it changes
	andLater bool    // it also changes the repeats after that

	isTask               bool
	title, place, status string
	notes, people        []string
	unread               []string // the lines about its time that make no sense
}

// span has an end or a length, or neither.
type span struct {
	start, end stamp
	days       int
	length     time.Duration
}

func (e *event) set(p property) {
	switch p.name {
	case "UID":
		e.id = p.value
	case "SEQUENCE":
		e.sequence, _ = strconv.Atoi(p.value) // what is no number is the first
	case "SUMMARY":
		e.title = p.text()
	case "LOCATION":
		e.place = p.text()
	case "STATUS":
		e.status = strings.ToLower(p.value)
	case "COMPLETED":
		e.status = "completed"
	case "DESCRIPTION", "COMMENT", "URL", "CONFERENCE", "CONTACT", "CATEGORIES":
		e.notes = append(e.notes, p.text())
	case "ATTACH":
		e.notes = append(e.notes, attachmentOf(p))
	case "ORGANIZER", "ATTENDEE":
		e.people = append(e.people, personOf(p))
	case "RRULE":
		if p.value != "" {
			e.rules = append(e.rules, p.value)
		}
	default:
		if p.value != "" && !e.setTime(p) {
			e.unread = append(e.unread, p.name+":"+p.text())
		}
	}
}

func (e *event) setTime(p property) (ok bool) {
	zone := p.parameter("TZID")
	read := func(into *stamp, value string) bool {
		*into = parseStamp(value, zone)
		if strings.EqualFold(p.parameter("VALUE"), "DATE") {
			*into = stamp{wall: midnight(into.wall), isDate: true}
		}
		return into.isSet()
	}
	switch p.name {
	case "DTSTART":
		return read(&e.start, p.value)
	case "DTEND", "DUE":
		return read(&e.end, p.value)
	case "DURATION":
		return e.setLength(p.value)
	case "RECURRENCE-ID":
		e.andLater = strings.EqualFold(p.parameter("RANGE"), "THISANDFUTURE")
		return read(&e.replaces, p.value)
	case "EXDATE", "RDATE", "FREEBUSY":
		for value := range strings.FieldsFuncSeq(p.value, func(r rune) bool { return r == ',' }) {
			var date span
			start, end, isPeriod := strings.Cut(value, "/")
			if !read(&date.start, start) || isPeriod && !read(&date.end, end) && !date.setLength(end) {
				return false
			}
			if p.name == "EXDATE" {
				e.removed = append(e.removed, date.start)
			} else {
				e.dates = append(e.dates, date)
			}
		}
	case "EXRULE": // the standard has dropped it
		return false
	}
	return true
}

var lengthPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?T?(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,9})S)?$`)
})

func (s *span) setLength(value string) (ok bool) {
	match := lengthPattern().FindStringSubmatch(strings.ToUpper(value))
	if match == nil {
		return false
	}
	number := func(group int) int64 {
		n, _ := strconv.ParseInt(match[group], 10, 64) // one that is left out is 0
		return n
	}
	s.days, s.length = int(7*number(1)+number(2)), seconds(number(3)*hour+number(4)*minute+number(5))
	return true
}

func attachmentOf(p property) string {
	if !p.isBinary() {
		return "attached: " + p.text()
	}
	name := cmp.Or(p.parameter("FILENAME"), p.parameter("X-FILENAME"), p.parameter("X-APPLE-FILENAME"), "a file")
	return "attached, and not read unless it is sent on its own: " + name
}

func personOf(p property) string {
	address := strings.TrimPrefix(strings.TrimPrefix(p.text(), "mailto:"), "MAILTO:")
	person := address
	if name := p.parameter("CN"); name != "" && name != address {
		person = name + " <" + address + ">"
	}
	switch answer := strings.ToLower(p.parameter("PARTSTAT")); {
	case p.name == "ORGANIZER":
		return person + " (organiser)"
	case answer != "" && answer != "needs-action":
		return person + " (" + answer + ")"
	}
	return person
}
