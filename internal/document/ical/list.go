package ical

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lull/internal/clip"
	"lull/internal/document/extract"
)

const (
	dayLayout   = "Mon 2006-01-02"
	clockLayout = "15:04"
	briefChars  = 160 // of an event's notes in the list, so that one invitation does not push out the week
)

// The parts of the list, in their order.
const (
	near = iota
	unsure
	later
	past
)

func (c *calendar) partOf(e entry) int {
	switch {
	case e.isUnsure:
		return unsure
	case c.isPast(e):
		return past
	case e.begins.Before(c.horizon):
		return near
	}
	return later
}

// compare does not depend on the file's order, which some servers change with every request.
func (c *calendar) compare(a, b entry) int {
	if order := cmp.Compare(c.partOf(a), c.partOf(b)); order != 0 {
		return order
	}
	order := a.begins.Compare(b.begins)
	if c.partOf(a) == past {
		order = -order
	}
	if order != 0 {
		return order
	}
	return cmp.Or(a.ends.Compare(b.ends), cmp.Compare(a.title, b.title), cmp.Compare(a.place, b.place), slices.Compare(a.notes, b.notes), cmp.Compare(a.id, b.id))
}

func (c *calendar) write(out *extract.Buffer) {
	out.Line(joinFilled(": ", "Calendar", joinFilled(" / ", c.name, clip.Chars(c.about, briefChars))))
	out.Line(fmt.Sprintf("Times are in the zone %s.", c.now.Location()))
	if !c.ended {
		out.Line("[The file ends early, so events of any date may be missing.]")
	}
	slices.SortStableFunc(c.entries, c.compare)
	c.entries = slices.CompactFunc(c.entries, func(a, b entry) bool { // an event that was exported twice
		return a.id != "" && a.status == b.status && c.compare(a, b) == 0 && slices.Equal(a.people, b.people)
	})
	headings := [...]string{
		near:   fmt.Sprintf("From %s, the day of reading, and for %d more days:", c.now.Format(time.DateOnly), nearDays),
		unsure: "Without a date, or with repeats that could not all be worked out:",
		later:  "Later (repeats are not all listed):",
		past:   "Past, the latest first (repeats are not all listed):",
	}
	out.Line("\n" + headings[near])
	if len(c.entries) == 0 || c.partOf(c.entries[0]) != near {
		out.Line("No events.")
	}
	part := near
	described := map[*event]bool{}
	var long []entry
	for _, e := range c.entries {
		if out.Full() {
			return
		}
		if c.partOf(e) != part {
			part = c.partOf(e)
			out.Line("\n" + headings[part])
		}
		line := c.headline(e)
		if !described[e.event] || e.isUnsure { // a series is described once
			notes := e.allNotes()
			brief := clip.Chars(notes, briefChars)
			if brief != notes {
				long = append(long, e)
				brief = brief[:max(strings.LastIndexByte(brief, ' '), 0)] + " … (in full below)" // half an address would mislead
			}
			line = joinFilled(" | ", line, c.remarks(e), strings.TrimSpace(brief))
		}
		described[e.event] = true
		out.Line(line)
	}
	if len(long) > 0 {
		out.Line("\nLong notes in full:")
	}
	for _, e := range long {
		out.Line(c.headline(e) + " | " + e.allNotes())
	}
}

func (c *calendar) headline(e entry) string {
	var marks []string
	if e.isTask {
		marks = append(marks, "task")
	}
	switch {
	case strings.EqualFold(c.method, "CANCEL"):
		marks = append(marks, "cancelled")
	case e.status != "confirmed" && e.status != "needs-action":
		marks = append(marks, e.status)
	}
	line := joinFilled(" ", "-", c.when(e), enclosed("[", joinFilled(", ", marks...), "]"), cmp.Or(e.title, "(no title)"))
	return line + enclosed(" | at: ", e.place, "")
}

func (c *calendar) when(e entry) string {
	if !e.start.isSet() {
		return ""
	}
	begins, ends := e.begins.In(c.now.Location()), e.ends.In(c.now.Location())
	if e.isDate {
		ends = ends.Add(-time.Second)
	}
	first, last := begins.Format(dayLayout), ends.Format(dayLayout)
	switch {
	case e.isDate && first == last:
		return first + " (all day)"
	case e.isDate:
		return first + " to " + last + " (all day)"
	}
	when := first + " " + begins.Format(clockLayout)
	switch {
	case first != last:
		when += " to " + last + " " + ends.Format(clockLayout)
	case ends.After(begins):
		when += "-" + ends.Format(clockLayout)
	}
	if _, known := c.zoneNamed(e.start.zone); !known {
		when += fmt.Sprintf(" (as written, in the unknown zone %q)", e.start.zone)
	}
	return when
}

// remarks say how an entry came by its time.
func (c *calendar) remarks(e entry) string {
	var repeats, moved string
	if len(e.rules) > 0 {
		repeats = fmt.Sprintf("repeats from %s: %s", e.start.wall.Format(time.DateOnly), strings.Join(e.rules, " and "))
	}
	if e.replaces.isSet() && !e.start.isDate && !c.instant(e.replaces).Equal(c.instant(e.start)) {
		moved = "moved from " + c.instant(e.replaces).In(c.now.Location()).Format(dayLayout+" "+clockLayout)
	}
	return joinFilled(" | ", repeats, moved, enclosed("not understood, so the dates may be wrong: ", strings.Join(e.unread, " "), ""))
}

func (e *event) allNotes() string {
	people := slices.Sorted(slices.Values(e.people))
	return joinFilled(" | ", joinFilled(" | ", e.notes...), enclosed("with: ", strings.Join(people, ", "), ""))
}

// enclosed is empty if the text is.
func enclosed(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}
