package ical

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/internal/document/extract"
	"lull/internal/schedule"
)

func madridAt(hour int) time.Time {
	madrid, _ := schedule.Zone("Europe/Madrid")
	return time.Date(2027, time.March, 10, hour, 0, 0, 0, madrid)
}

// ics wraps components, whose lines are parted by bars.
func ics(components ...string) string {
	return strings.ReplaceAll("BEGIN:VCALENDAR|"+strings.Join(components, "|")+"|END:VCALENDAR|", "|", "\r\n")
}

func vevent(lines string) string { return "BEGIN:VEVENT|" + lines + "|END:VEVENT" }

func listed(t *testing.T, file string, now time.Time) string {
	t.Helper()
	text, err := Calendar(strings.NewReader(file), extract.Origin{}, now, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	return text.Text
}

const outlookZone = "BEGIN:VTIMEZONE|TZID:Customized Time Zone|" +
	"BEGIN:STANDARD|DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11|END:STANDARD|" +
	"BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3|END:DAYLIGHT|END:VTIMEZONE"

var family = []string{
	vevent("SUMMARY:Old|DTSTART:20200101T100000Z"),
	vevent("SUMMARY:Wedding|DTSTART;VALUE=DATE:20270901|DTEND;VALUE=DATE:20270903"),
	vevent("SUMMARY:Yesterday|DTSTART;VALUE=DATE:20270309"),
	vevent("SUMMARY:Birthday|DTSTART;VALUE=DATE:19800229|RRULE:FREQ=YEARLY"),
	vevent("SUMMARY:Dentist\\, Ana|LOCATION:Calle 5|DTSTART:20270310T080000|DURATION:PT45M|DESCRIPTION:Bring\\nthe card|BEGIN:VALARM|DESCRIPTION:Ring|END:VALARM"),
	vevent("UID:c|SUMMARY:Choir|DTSTART;TZID=Europe/London:20200107T190000|RRULE:FREQ=WEEKLY;UNTIL=20270406T180000Z|EXDATE:20270316T190000Z"),
	vevent("UID:c|RECURRENCE-ID;TZID=Europe/London:20270323T190000|DTSTART;TZID=Europe/London:20270324T200000"),
	vevent("UID:c|RECURRENCE-ID:20270330T180000Z|STATUS:CANCELLED"),
	"BEGIN:VTODO|SUMMARY:Paint|END:VTODO",
}

func TestACalendarIsListedWithTheNearestFirst(t *testing.T) {
	want := `Calendar
Times are in the zone Europe/Madrid.

From 2027-03-10, the day of reading, and for 60 more days:
- Wed 2027-03-10 08:00-08:45 Dentist, Ana | at: Calle 5 | Bring / the card
- Wed 2027-03-24 21:00 Choir | moved from Tue 2027-03-23 20:00
- Tue 2027-03-30 20:00 [cancelled] Choir
- Tue 2027-04-06 20:00 Choir | repeats from 2020-01-07: FREQ=WEEKLY;UNTIL=20270406T180000Z

Without a date, or with repeats that could not all be worked out:
- [task] Paint

Later (repeats are not all listed):
- Wed 2027-09-01 to Thu 2027-09-02 (all day) Wedding
- Tue 2028-02-29 (all day) Birthday | repeats from 1980-02-29: FREQ=YEARLY

Past, the latest first (repeats are not all listed):
- Tue 2027-03-09 (all day) Yesterday
- Wed 2020-01-01 11:00 Old`
	reversed := make([]string, len(family))
	for i, component := range family {
		reversed[len(family)-1-i] = component
	}
	for _, got := range []string{listed(t, ics(family...), madridAt(0)), listed(t, ics(reversed...), madridAt(23))} {
		if got != want {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestEventsGetTheirTimes(t *testing.T) {
	const weekly = ":20270310T090000|RRULE:FREQ=WEEKLY;COUNT=4"
	const acrossBothChanges = "03-10 15:00,03-17 14:00,03-24 14:00,03-31 15:00"
	for name, c := range map[string]struct{ file, want string }{
		"a zone's name":       {ics(vevent("DTSTART;TZID=America/New_York" + weekly)), acrossBothChanges},
		"Outlook's name":      {ics(vevent(`DTSTART;TZID="Eastern Standard Time"` + weekly)), acrossBothChanges},
		"a name in a path":    {ics(vevent("DTSTART;TZID=/mozilla.org/1/America/New_York" + weekly)), acrossBothChanges},
		"a zone defined last": {ics(vevent("DTSTART;TZID=Customized Time Zone"+weekly), outlookZone), acrossBothChanges},
		"the calendar's zone": {ics("X-WR-TIMEZONE:America/New_York", vevent("DTSTART"+weekly)), acrossBothChanges},
		"floating":            {ics(vevent("DTSTART" + weekly)), "03-10 09:00,03-17 09:00,03-24 09:00,03-31 09:00"},
		"an unknown zone":     {ics(vevent("DTSTART;TZID=Mars:20270311T090000")), `03-11 09:00 (as written`},
		"a skipped hour":      {ics(vevent("DTSTART:20270328T023000")), "03-28 03:30"},
		"a doubled hour":      {ics(vevent("DTSTART;TZID=America/New_York:20271107T013000")), "11-07 06:30"},
		"the last workday":    {ics(vevent("DTSTART:20200131T090000|RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;")), "03-31 09:00,04-30 09:00"},
		"the 31st":            {ics(vevent("DTSTART:20200131T090000|RRULE:FREQ=MONTHLY")), "03-31 09:00"},
		"every third week":    {ics(vevent("DTSTART:20261231T090000|RRULE:FREQ=WEEKLY;INTERVAL=3")), "03-25 09:00,04-15 09:00,05-06 09:00"},
		"the sixtieth day":    {ics(vevent("DTSTART:20270508T230000|RRULE:FREQ=DAILY")), "05-08 23:00,05-09 23:00"},
		"until a date":        {ics(vevent("DTSTART:20270311T230000|RRULE:FREQ=DAILY;UNTIL=20270312")), "03-11 23:00,03-12 23:00"},
		"until a midnight":    {ics(vevent("DTSTART:20270311|RRULE:FREQ=DAILY;UNTIL=20270311T230000Z")), "03-11 (all,03-12 (all"},
		"until a day's end":   {ics(vevent("DTSTART:20270311|RRULE:FREQ=DAILY;UNTIL=20270311T235959Z")), "03-11 (all"},
		"a removed day":       {ics(vevent("DTSTART" + weekly + "|EXDATE;VALUE=DATE:20270310,20270324")), "03-17 09:00,03-31 09:00"},
		"added dates":         {ics(vevent("DTSTART:20270311T090000|RDATE:20270311T090000,20271201T100000|RDATE;VALUE=PERIOD:20270312T080000Z/PT1H")), "03-11 09:00,03-12 09:00-10:00,12-01 10:00"},
		"under way":           {ics(vevent("DTSTART:20200301|DTEND:20200315|RRULE:FREQ=YEARLY")), "03-01 to Sun 2027-03-14"},
		"a newer version":     {ics(vevent("UID:a|SEQUENCE:2|DTSTART:20270312"), vevent("UID:a|DTSTART:20270311")), "03-12 (all"},
		"no count":            {ics(vevent("DTSTART:20270311|RRULE:FREQ=DAILY;COUNT=-1;UNTIL=20270312")), "03-11 (all,03-12 (all"},
		"exported twice":      {ics(vevent("UID:a|DTSTART:20270312"), vevent("UID:a|DTSTART:20270312")), "03-12 (all"},
		"changed and removed": {ics(vevent("UID:a|SEQUENCE:1|DTSTART:20270311|RRULE:FREQ=DAILY;COUNT=2|EXDATE:20270312"), vevent("UID:a|RECURRENCE-ID:20270312|DTSTART:20270313")),
			"03-11 (all,03-13 (all day) [cancelled"},
		"moved into summer": {ics(vevent("UID:a|DTSTART:20270326T090000|RRULE:FREQ=DAILY;COUNT=2"), vevent("UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270326T090000|DTSTART:20270330T090000")),
			"03-30 09:00,03-31 09:00"},
		"changed from then on": {ics(vevent("UID:a|DTSTART"+weekly), vevent("UID:a|RECURRENCE-ID;RANGE=THISANDFUTURE:20270317T090000|DTSTART:20270318T100000")),
			"03-10 09:00,03-18 10:00,03-25 10:00,04-01 10:00"},
	} {
		got := listed(t, c.file, madridAt(12))
		lines, want := strings.Split(got, "\n- ")[1:], strings.Split(c.want, ",")
		for i, line := range lines {
			if len(lines) != len(want) || !strings.HasPrefix(line[len("Mon "):], "2027-"+want[i]) {
				t.Errorf("%s: got\n%s", name, got)
				break
			}
		}
		if len(lines) == 0 {
			t.Errorf("%s: no events", name)
		}
	}
}

func TestNothingInACalendarIsLostInSilence(t *testing.T) {
	for file, want := range map[string]string{
		ics(vevent("SUMMARY:X|DTSTART:20200101|RRULE:RSCALE=HEBREW;FREQ=YEARLY")):              "worked out:\n- Wed 2020-01-01 (all day) X | repeats from 2020-01-01: RSCALE",
		ics(vevent("SUMMARY:X|DTSTART:20200101T000000|RRULE:FREQ=SECONDLY")):                   "worked out:\n- Wed 2020-01-01 00:00 X",
		ics(vevent("SUMMARY:X|DTSTART:20200101T000000|RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=1")): "2020-01-01 00:00 X",
		ics(vevent("SUMMARY:X|DTSTART:20200101|RRULE:FREQ=DAILY;COUNT=3")):                     "listed):\n- Wed 2020-01-01 (all day) X | repeats",
		ics(vevent("SUMMARY:X|DTSTART:soon")):                                                  "X | not understood, so the dates may be wrong: DTSTART:soon",
		ics("METHOD:CANCEL", vevent("SUMMARY:X|DTSTART:20270311")):                             "[cancelled] X",
		ics(vevent("SUMMARY:Caf\xc3| \xa9|DESCRIPTION:one|and two")):                           "Café | one / and two",
		ics(vevent("SUMMARY:X|DESCRIPTION:" + strings.Repeat("word ", 99) + "code 4711")):      "word code 4711",
		ics(vevent(`ATTENDEE;CN="Ruiz: Ana";PARTSTAT=DECLINED:mailto:a@example.org`)):          "with: Ruiz: Ana <a@example.org> (declined)",
		ics(vevent("ATTACH;ENCODING=BASE64;X-FILENAME=map.png:AAAA")):                          "on its own: map.png",
		ics(vevent("SUMMARY:X")) + ics(vevent("SUMMARY:Y")):                                    "- X\n- Y",
		"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:X":                                             "ends early",
	} {
		if got := listed(t, file, madridAt(12)); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestEveryWindowsZoneHasACity(t *testing.T) {
	for pair := range strings.SplitSeq(strings.Trim(windowsZones, ";"), ";") {
		name, _, _ := strings.Cut(pair, "=")
		if _, known := schedule.City(cityOfWindowsZone(name + " Standard Time")); !known {
			t.Errorf("%s names no zone", pair)
		}
	}
}

func FuzzCalendar(f *testing.F) {
	f.Add(ics(family...))
	f.Add(ics(outlookZone, vevent("DTSTART;TZID=Customized Time Zone:20270101T090000|RRULE:FREQ=YEARLY;BYWEEKNO=-1;BYSETPOS=1;BYHOUR=3;WKST=SU")))
	f.Fuzz(func(t *testing.T, file string) {
		text, err := Calendar(strings.NewReader(file), extract.Origin{}, madridAt(12), 2000)
		if err != nil || len(text.Text) > 2000 || !utf8.ValidString(text.Text) {
			t.Errorf("got %q, %v", text.Text, err)
		}
	})
}
