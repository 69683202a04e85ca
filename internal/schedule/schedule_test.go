package schedule

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func zoneNamed(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, ok := Zone(name)
	if !ok {
		t.Fatalf("no zone %q", name)
	}
	return zone
}

func TestNext(t *testing.T) {
	for name, test := range map[string]struct {
		schedule    Schedule
		after, want string
	}{
		"missing hour in Berlin": {Schedule{Wall: "2027-03-01T02:30:00", Zone: "Europe/Berlin", Repeat: Daily}, "2027-03-27T00:00:00Z",
			"2027-03-27T02:30:00+01:00 2027-03-28T03:30:00+02:00 2027-03-29T02:30:00+02:00"},
		"missing hour in New York": {Schedule{Wall: "2027-03-01T02:30:00", Zone: "America/New_York", Repeat: Daily}, "2027-03-13T12:00:00Z",
			"2027-03-14T03:30:00-04:00 2027-03-15T02:30:00-04:00"},
		"repeated hour in Berlin": {Schedule{Wall: "2027-03-01T02:30:00", Zone: "Europe/Berlin", Repeat: Daily}, "2027-10-30T12:00:00Z",
			"2027-10-31T02:30:00+02:00 2027-11-01T02:30:00+01:00"},
		"repeated hour in New York": {Schedule{Wall: "2027-03-01T01:30:00", Zone: "America/New_York", Repeat: Daily}, "2027-11-06T12:00:00Z",
			"2027-11-07T01:30:00-04:00 2027-11-08T01:30:00-05:00"},
		"Santiago's missing midnight": {Schedule{Wall: "2027-01-01T00:00:00", Zone: "America/Santiago", Repeat: Daily}, "2027-09-04T12:00:00Z",
			"2027-09-05T01:00:00-03:00 2027-09-06T00:00:00-03:00"},
		"the morning after it": {Schedule{Wall: "2027-01-01T09:00:00", Zone: "America/Santiago", Repeat: Daily}, "2027-09-04T00:00:00Z",
			"2027-09-04T09:00:00-04:00 2027-09-05T09:00:00-03:00 2027-09-06T09:00:00-03:00"},
		"half an hour on Lord Howe": {Schedule{Wall: "2027-01-01T02:15:00", Zone: "Australia/Lord_Howe", Repeat: Daily}, "2027-10-02T00:00:00Z",
			"2027-10-03T02:45:00+11:00 2027-10-04T02:15:00+11:00"},
		"Samoa's missing day": {Schedule{Wall: "2011-12-01T08:00:00", Zone: "Pacific/Apia", Repeat: Daily}, "2011-12-29T12:00:00Z",
			"2011-12-29T08:00:00-10:00 2011-12-31T08:00:00+14:00 2012-01-01T08:00:00+14:00"},
		"weekdays": {Schedule{Wall: "2027-01-01T23:30:00", Zone: "America/Los_Angeles", Repeat: Weekdays}, "2027-01-01T00:00:00Z",
			"2027-01-01T23:30:00-08:00 2027-01-04T23:30:00-08:00"},
		"two days of the week": {Schedule{Wall: "2027-03-23T07:00:00", Zone: "Europe/Berlin", Repeat: "mon,thu"}, "2027-03-23T00:00:00Z",
			"2027-03-25T07:00:00+01:00 2027-03-29T07:00:00+02:00 2027-04-01T07:00:00+02:00"},
		"weekly": {Schedule{Wall: "2027-03-23T08:00:00", Zone: "Europe/Berlin", Repeat: Weekly}, "2026-01-01T00:00:00Z",
			"2027-03-23T08:00:00+01:00 2027-03-30T08:00:00+02:00"},
		"the 31st": {Schedule{Wall: "2027-12-31T08:00:00", Zone: "UTC", Repeat: Monthly}, "2028-01-01T00:00:00Z",
			"2028-01-31T08:00:00Z 2028-02-29T08:00:00Z 2028-03-31T08:00:00Z 2028-04-30T08:00:00Z 2028-05-31T08:00:00Z"},
		"29 February": {Schedule{Wall: "2028-02-29T08:00:00", Zone: "UTC", Repeat: Yearly}, "2030-03-01T00:00:00Z",
			"2031-02-28T08:00:00Z 2032-02-29T08:00:00Z 2033-02-28T08:00:00Z"},
		"centuries of downtime": {Schedule{Wall: "0001-01-01T08:00:00", Zone: "Asia/Kolkata", Repeat: Daily}, "2027-01-01T00:00:00Z",
			"2027-01-01T08:00:00+05:30"},
	} {
		t.Run(name, func(t *testing.T) {
			after := at(t, test.after)
			for want := range strings.FieldsSeq(test.want) {
				next, ok := test.schedule.Next(after)
				if !ok || next.Format(time.RFC3339) != want {
					t.Fatalf("after %v: got %v, %v, want %s", after, next, ok, want)
				}
				after = next
			}
		})
	}
}

func TestWhatDoesNotRepeatHasNoNextTime(t *testing.T) {
	for _, s := range []Schedule{
		{Wall: "2030-01-01T08:00:00"}, {Wall: "soon", Repeat: Daily}, {Wall: "2030-01-01T08:00:00", Repeat: "often"},
		{Wall: "2030-01-01T08:00:00", Repeat: "0 days"}, {Wall: "2030-01-01T08:00:00", Repeat: "1 months  2"},
	} {
		if next, ok := s.Next(at(t, "2027-01-01T00:00:00Z")); ok {
			t.Errorf("%v comes at %v", s, next)
		}
	}
}

func TestParseReadsTimesAsTheyAreWritten(t *testing.T) {
	now := at(t, "2027-01-04T10:00:00+01:00")
	for want, forms := range map[string][]string{
		"2027-01-04T10:00:05": {"5s", "5 seconds"},
		"2027-01-04T11:30:00": {"1h30m", "90m", "1.5h", "+90 min", " In 1 Hour and 30 minutes ", "1 hr, 30 mins from now", "PT1H30M", "11:30", "at 11:30 AM"},
		"2027-01-06T10:00:00": {"2d", "P2D", "P1DT24H", "2 days"},
		"2027-01-11T10:00:00": {"1w"},
		"2027-01-05T06:30:00": {"6:30", "6:30:00", "tomorrow 6:30", "2027-01-05 at 6:30"},
		"2027-01-05T18:30:00": {"2027-01-05T06:30 PM", "tomorrow evening at 6:30"},
		"2027-01-04T20:00:00": {"8pm", "20:00", "today at 8 pm"},
		"2027-01-05T09:00:00": {"2027-01-05", "tomorrow"},
		"2027-01-05T10:00:00": {"10:00 am", "1d"},
		"2027-01-05T08:00:00": {"2027-01-05T08:00", "2027-01-05 08:00", "2027-1-5 at 8:00", "2027-01-05T08:00:00.000", "08:00", "8am",
			"tomorrow 08:00", "2027-01-05T07:00Z", "2027-01-05 02:00:00-05:00", "2027-01-05T08:00:00+0100"},
	} {
		for _, when := range forms {
			s, first, err := Parse(when, "", "", now, zoneNamed(t, "Europe/Berlin"))
			if err != nil || s != (Schedule{Wall: want, Zone: "Europe/Berlin", Repeat: Once}) || !first.Equal(at(t, want+"+01:00")) {
				t.Errorf("%q: got %v, %v, %v, want %s", when, s, first, err, want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for want, forms := range map[error][]string{
		ErrUnreadable:  {"", "soon", "20", "m", "p", "1h30", "1,5h", "5ms", "P1M", "25:00", "2027-02-30", "2027-01-05T24:30", "-5m", "1.2.3h", strings.Repeat("1s", 99)},
		ErrAmbiguous:   {"05/01/2027", "tomorrow at 5", "next Friday"},
		ErrUnsupported: {"every few hours", "daily 08:00 except Friday"},
		ErrPast:        {"0s", "2027-01-04T10:00", "2020-01-01", "today 08:00"},
		ErrTooFar:      {"2207-01-01T08:00", "99999999999999999999w", "1100w"},
	} {
		for _, when := range forms {
			_, _, err := Parse(when, "", "", at(t, "2027-01-04T10:00:00Z"), time.UTC)
			if !errors.Is(err, want) {
				t.Errorf("%q: got %v, want %v", when, err, want)
			}
		}
	}
}

func TestParseFindsTheFirstTwoTimes(t *testing.T) {
	for name, test := range map[string]struct {
		now, when     string
		repeat        Repeat
		first, second string
	}{
		"a duration into the repeated hour": {"2027-10-31T02:50:00+02:00", "20m", Daily, "2027-10-31T02:10:00+01:00", "2027-11-01T02:10:00+01:00"},
		"a duration in its first pass":      {"2027-10-31T02:10:00+02:00", "20m", Daily, "2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"},
		"a clock in its second pass":        {"2027-10-31T02:10:00+01:00", "02:30", Daily, "2027-10-31T02:30:00+01:00", "2027-11-01T02:30:00+01:00"},
		"a start in the missing hour":       {"2027-03-27T12:00:00+01:00", "02:30", Daily, "2027-03-28T03:30:00+02:00", "2027-03-29T02:30:00+02:00"},
		"a start that has passed":           {"2027-02-04T12:00:00+01:00", "2027-01-31T08:00", Monthly, "2027-02-28T08:00:00+01:00", "2027-03-31T08:00:00+02:00"},
		"weekdays from a Saturday":          {"2027-01-04T12:00:00+01:00", "2027-01-16T08:00", Weekdays, "2027-01-18T08:00:00+01:00", "2027-01-19T08:00:00+01:00"},
	} {
		t.Run(name, func(t *testing.T) {
			s, first, err := Parse(test.when, string(test.repeat), "", at(t, test.now), zoneNamed(t, "Europe/Berlin"))
			second, _ := s.Next(first)
			if err != nil || !first.Equal(at(t, test.first)) || !second.Equal(at(t, test.second)) {
				t.Errorf("got %v, then %v, %v", first, second, err)
			}
		})
	}
}

func TestRepeatBesideTheTimeMustAgreeWithIt(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		when        string
		given, want Repeat
	}{
		{"every Monday and Thursday 7am", Once, "mon,thu"},
		{"every Monday and Thursday 7am", Weekly, "mon,thu"},
		{"Thursday, Monday 07:00", Weekly, "mon,thu"},
		{"Monday 07:00", Weekly, Weekly},
		{"daily 07:00", Daily, Daily},
		{"Mon-Fri 07:00", Weekdays, Weekdays},
		{"daily 07:00", Monthly, refused},
		{"every Monday 07:00", Daily, refused},
		{"Monday 07:00", Monthly, refused},
	} {
		s, _, err := Parse(c.when, string(c.given), "", at(t, "2027-01-06T10:00:00Z"), time.UTC)
		if err != nil {
			s.Repeat = refused
		}
		if s.Repeat != c.want {
			t.Errorf("%q with %q: got %q, %v, want %q", c.when, c.given, s.Repeat, err, c.want)
		}
	}
}
