package ical

import (
	"cmp"
	"io"
	"slices"
	"time"

	"lull/internal/document/extract"
)

const nearDays = 60 // after today, for which repeats are worked out

// calendar is what a file says, and what is being worked out from it.
type calendar struct {
	name, about, method string
	ownZone             string // for times that name none
	events              []*event
	observances         map[string][]observance
	ended               bool

	now            time.Time
	today, horizon time.Time // the near days begin and end at these
	zones          map[string]zone
	stepsLeft      int
	entries        []entry
}

// Calendar lists a calendar's events, the nearest first, in the zone of now. The text is the same all day.
func Calendar(source io.Reader, origin extract.Origin, now time.Time, limit int) (extract.Text, error) {
	date := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	home := zoneOf(now.Location())
	c := calendar{
		today:       home.instant(date),
		horizon:     home.instant(date.AddDate(0, 0, nearDays+1)),
		observances: map[string][]observance{},
		zones:       map[string]zone{},
		stepsLeft:   stepsPerCalendar,
	}
	c.now = c.today.In(now.Location())
	in := file{source: source, origin: origin}
	c.read(&in)
	c.dropOutdated()
	c.place()
	out := extract.NewBuffer(limit)
	c.write(out)
	return in.result(out)
}

func (c *calendar) read(in *file) {
	var open []string // the components that a line lies in
	var zoneName string
	var current observance
	for p := range in.properties() {
		within := ""
		if len(open) > 0 {
			within = open[len(open)-1]
		}
		switch {
		case p.name == "BEGIN":
			open = append(open, p.value)
			if isEvent(p.value) || isObservance(p.value) {
				current = observance{event: &event{isTask: p.value == "VTODO"}}
			}
			if isEvent(p.value) {
				c.events = append(c.events, current.event)
			}
			c.ended = false
		case p.name == "END":
			open = open[:max(len(open)-1, 0)]
			if isObservance(within) {
				c.observances[zoneName] = append(c.observances[zoneName], current)
			}
			c.ended = p.value == "VCALENDAR"
		case within == "VCALENDAR":
			c.set(p)
		case within == "VTIMEZONE" && p.name == "TZID":
			zoneName = p.text()
		case p.name == "TZOFFSETFROM":
			current.from = parseOffset(p.value)
		case p.name == "TZOFFSETTO":
			current.to = parseOffset(p.value)
		case isEvent(within), isObservance(within):
			current.set(p)
		}
	}
}

func isEvent(component string) bool {
	return slices.Contains([]string{"VEVENT", "VTODO", "VJOURNAL", "VFREEBUSY"}, component)
}

func isObservance(component string) bool { return component == "STANDARD" || component == "DAYLIGHT" }

func (c *calendar) set(p property) {
	switch p.name {
	case "X-WR-CALNAME", "NAME":
		c.name = cmp.Or(c.name, p.text())
	case "X-WR-CALDESC", "DESCRIPTION":
		c.about = cmp.Or(c.about, p.text())
	case "X-WR-TIMEZONE":
		c.ownZone = p.text()
	case "METHOD":
		c.method = p.value
	}
}

// dropOutdated keeps the newest version of each event. Those of one version all stay, as some programs give every event the same id.
func (c *calendar) dropOutdated() {
	type identity struct {
		id       string
		replaces stamp
	}
	newest := map[identity]int{}
	for _, e := range c.events {
		if key := (identity{e.id, e.replaces}); e.id != "" && e.sequence > newest[key] {
			newest[key] = e.sequence
		}
	}
	c.events = slices.DeleteFunc(c.events, func(e *event) bool { return e.id != "" && e.sequence < newest[identity{e.id, e.replaces}] })
}
