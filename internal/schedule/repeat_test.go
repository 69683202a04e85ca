package schedule

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestParseTakesAModelsThreeArguments(t *testing.T) {
	now := at(t, "2027-01-06T14:00:00.250250Z") // a Wednesday
	for arguments, want := range map[string]string{
		"8h|every 8h|2027-01-11":                 "01-06 22:00 8 hours, 16 to 01-11 22:00",
		"|every 8 hours|for 5 days":              "01-06 22:00 8 hours, 15 to 01-11 14:00",
		"|8h|5 days":                             "01-06 22:00 8 hours, 15 to 01-11 14:00",
		"now|every 8 hours for 5 days|":          "01-06 22:00 8 hours, 15 to 01-11 14:00",
		"every 8 hours for 5 days||":             "01-06 22:00 8 hours, 15 to 01-11 14:00",
		"1d|daily 3 times|":                      "unsupported 3 times",
		"1d|daily|3 times":                       "01-07 14:00 daily, 3 to 01-09 14:00",
		"08:00|Daily|until 9 January":            "01-07 08:00 daily, 3 to 01-09 08:00",
		"08:00|daily|2027-01-09T07:00":           "01-07 08:00 daily, 2 to 01-08 08:00",
		"08:00|daily|in 3 days":                  "01-07 08:00 daily, 3 to 01-09 08:00",
		"20m|none|null":                          "01-06 14:20",
		"08:00|annually|never":                   "01-07 08:00 yearly",
		"07:00|mon,thu|":                         "01-07 07:00 mon,thu",
		"07:00|Tuesday|":                         "01-12 07:00 weekly",
		"|Tuesday|":                              "01-12 09:00 weekly",
		"Monday 07:00|Mon and Thu|":              "01-11 07:00 mon,thu",
		"Mon and Thu 07:00|every 2 weeks|":       "01-07 07:00 2 weeks mon,thu",
		"tomorrow|weekends|":                     "01-09 09:00 sat,sun",
		"Monday 08:00|every 8h|":                 "01-11 08:00 8 hours",
		"2027-01-19T19:00|every second Tuesday|": "01-19 19:00 2 weeks tue",
		"09:00|last Friday of the month|":        "01-29 09:00 1 months fri -1",
		"|every morning at 7|":                   "01-07 07:00 daily",
		"2027-01-08T07:00|every morning at 7|":   "01-08 07:00 daily",
		"2027-02-01T08:00|monthly on the 1st|":   "02-01 08:00 monthly",
		"2027-02-02T08:00|monthly on the 1st|":   "unclear 2027-02-02T08:00 on the 1st",
		"2027-01-08T08:00|every day at 7|":       "unclear 2027-01-08T08:00 at 7",
		"every Monday 08:00|every Tuesday|":      "unclear every Monday every Tuesday",
		"08:00|tomorrow|":                        "unclear tomorrow",
		"08:00|twice a day|":                     "unsupported twice a day",
		"08:00|daily except Sundays|":            "unsupported except Sundays",
		"08:00|daily|I say so":                   "unsupported until I say so",
		"08:00|daily|10":                         "unsupported until 10",
		"08:00|daily for 5 days|2027-02-01":      "unsupported until 2027-02-01",
		"08:00|daily|2027-01-06":                 "ends early",
		"08:00||2027-02-01":                      "no repeat",
		"||":                                     "usage",
	} {
		given := strings.Split(arguments, "|")
		s, first, err := Parse(given[0], given[1], given[2], now, time.UTC)
		got := summary(s, first, now)
		if err != nil {
			got = refusal(err)
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", arguments, got, want)
		}
	}
}

func TestPartsAndShortest(t *testing.T) {
	type days = []time.Weekday
	for repeat, want := range map[Repeat]struct {
		parts    Parts
		shortest time.Duration
	}{
		Once:              {Parts{}, 0},
		Daily:             {Parts{1, Days, nil, 0}, day},
		Weekdays:          {Parts{1, Weeks, days{1, 2, 3, 4, 5}, 0}, day},
		Weekly:            {Parts{1, Weeks, nil, 0}, 7 * day},
		Monthly:           {Parts{1, Months, nil, 0}, 28 * day},
		Yearly:            {Parts{1, Years, nil, 0}, 365 * day},
		"mon,thu":         {Parts{1, Weeks, days{1, 4}, 0}, 3 * day},
		"mon,sun":         {Parts{1, Weeks, days{1, 0}, 0}, day},
		"2 weeks mon,sun": {Parts{2, Weeks, days{1, 0}, 0}, 6 * day},
		"2 weeks tue":     {Parts{2, Weeks, days{2}, 0}, 14 * day},
		"90 minutes":      {Parts{90, Minutes, nil, 0}, 90 * time.Minute},
		"1 months fri -1": {Parts{1, Months, days{5}, LastWeek}, 28 * day},
	} {
		parts := repeat.Parts()
		if !reflect.DeepEqual(parts, want.parts) || repeat.Shortest() != want.shortest || parts.repeat() != repeat {
			t.Errorf("%q: got %v, %v, stored as %q", repeat, parts, repeat.Shortest(), parts.repeat())
		}
	}
}

func TestOvershot(t *testing.T) {
	daily := Schedule{Wall: "2027-01-01T08:00:00", Zone: "UTC", Repeat: Daily}
	later := Schedule{Wall: "2030-01-01T08:00:00", Zone: "UTC", Repeat: Daily}
	for name, c := range map[string]struct {
		schedule   Schedule
		due, right string
	}{
		"on time":                      {daily, "2027-01-06T08:00:00Z", ""},
		"late":                         {daily, "2027-01-02T08:00:00Z", ""},
		"the clock went back a little": {daily, "2027-01-07T08:00:00Z", ""},
		"two periods":                  {daily, "2027-01-08T08:00:00Z", "2027-01-06T08:00:00Z"},
		"years":                        {daily, "2036-01-08T08:00:00Z", "2027-01-06T08:00:00Z"},
		"set far ahead":                {later, "2030-01-01T08:00:00Z", ""},
		"pushed past a far start":      {later, "2036-01-01T08:00:00Z", "2030-01-01T08:00:00Z"},
		"once":                         {Schedule{Wall: later.Wall, Zone: "UTC"}, "2030-01-01T08:00:00Z", ""},
	} {
		right, is := c.schedule.Overshot(at(t, c.due), at(t, "2027-01-06T07:59:58Z"))
		if is != (c.right != "") || is && !right.Equal(at(t, c.right)) {
			t.Errorf("%s: got %v, %v", name, right, is)
		}
	}
}

// forRandomStarts gives times of 2027 in zones whose clocks change in different ways.
func forRandomStarts(t *testing.T, try func(random *rand.Rand, now time.Time)) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe", "Asia/Kolkata"} {
		for range 12 {
			try(random, at(t, "2027-01-01T00:00:00Z").Add(time.Duration(random.Int64N(int64(365*day)))).In(zoneNamed(t, name)))
		}
	}
}

func TestRepeatsOfDaysComeOnceOnEachOfTheirDays(t *testing.T) {
	// Each says whether a date has a time, given the days since the Monday of the first week and since the first time.
	repeats := []struct {
		words string
		has   func(date time.Time, sinceMonday, sinceFirst int) bool
	}{
		{"daily", func(time.Time, int, int) bool { return true }},
		{"every 3 days", func(_ time.Time, _, n int) bool { return n%3 == 0 }},
		{"weekends", func(_ time.Time, n, _ int) bool { return n%7 >= 5 }},
		{"every other Sunday", func(_ time.Time, n, _ int) bool { return n%14 == 6 }},
		{"every 3 weeks on Sun and Tue", func(_ time.Time, n, _ int) bool { return n%21 == 1 || n%21 == 6 }},
		{"second Sunday of every month", func(d time.Time, n, _ int) bool { return n%7 == 6 && (d.Day()-1)/7 == 1 }},
		{"last Sunday of the month", func(d time.Time, n, _ int) bool { return n%7 == 6 && d.AddDate(0, 0, 7).Day() <= 7 }},
	}
	forRandomStarts(t, func(random *rand.Rand, now time.Time) {
		repeat := repeats[random.IntN(len(repeats))]
		clock := fmt.Sprintf("%02d:%02d", random.IntN(4), 15*random.IntN(4))
		s, due, err := Parse(clock, repeat.words, "", now, now.Location())
		if err != nil || !due.After(now) {
			t.Fatalf("%s %s at %v: %v, %v", clock, repeat.words, now, due, err)
		}
		first := wallOf(due).Truncate(day)
		for n := range 380 {
			date := first.AddDate(0, 0, n)
			if !repeat.has(date, n+daysFrom(time.Monday, first.Weekday()), n) {
				continue
			}
			_, offsetBefore := due.Add(-2 * time.Hour).Zone()
			asAsked := []string{due.Format("15:04"), due.In(time.FixedZone("", offsetBefore)).Format("15:04")}
			if !wallOf(due).Truncate(day).Equal(date) || !slices.Contains(asAsked, clock) {
				t.Fatalf("%v comes at %v, want %s on %v", s, due, clock, date)
			}
			due, _ = s.Next(due)
		}
	})
}

func TestShortIntervalsKeepRealTimeThroughDaylightSavingAndDowntime(t *testing.T) {
	forRandomStarts(t, func(random *rand.Rand, now time.Time) {
		step := time.Duration(1+random.IntN(23)) * []time.Duration{time.Second, 7 * time.Minute, time.Hour}[random.IntN(3)]
		if _, change := now.ZoneBounds(); !change.IsZero() {
			now = change.Add(-time.Duration(random.Int64N(int64(10 * step))))
		}
		s, due, err := Parse("", "every "+step.String(), "", now, now.Location())
		if err != nil || !due.Equal(now.Add(step).Truncate(time.Millisecond)) {
			t.Fatalf("every %v at %v: %v, %v", step, now, due, err)
		}
		for n := range 21 {
			var missed time.Duration
			if n == 20 {
				missed = (80 * 365 * day).Truncate(step)
			}
			next, _ := s.Next(due.Add(missed + time.Duration(n%2*random.IntN(int(step/time.Millisecond)))*time.Millisecond))
			if next.Sub(due) != missed+step {
				t.Fatalf("%v: %v follows %v", s, next, due)
			}
			due = next
		}
	})
}

func BenchmarkNextAfterYearsOfDowntime(b *testing.B) {
	s := Schedule{Wall: "2027-01-01T08:00:00+01:00", Zone: "Europe/Berlin", Repeat: "5 seconds"}
	after := time.Date(2047, 1, 1, 0, 0, 0, 0, time.UTC)
	for b.Loop() {
		s.Next(after)
	}
}
