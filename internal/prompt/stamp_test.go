package prompt

import (
	"testing"
	"time"
)

func TestOnlyAStampBeforeAnAnswerIsDropped(t *testing.T) {
	stamp := Stamp(time.Date(2027, 1, 5, 8, 0, 0, 0, time.UTC))
	for answer, want := range map[string]string{
		stamp + "\nHello.":       "Hello.",
		stamp + " [replace] Hi":  "[replace] Hi",
		stamp:                    stamp, // it may be the answer to what time it is
		"It is " + stamp + " .":  "It is " + stamp + " .",
		"[08:00]\nHello.":        "Hello.",
		"[00:00]\nA\n[01:10]\nB": "[00:00]\nA\n[01:10]\nB",
		"[Monday] is free.":      "[Monday] is free.",
	} {
		if got := WithoutStamp(answer); got != want {
			t.Errorf("WithoutStamp(%q) = %q, want %q", answer, got, want)
		}
	}
}

func TestAStampRepeatsTheDayOnlyWhenTheHourOrTheZoneChanges(t *testing.T) {
	at := time.Date(2027, 1, 5, 8, 0, 0, 0, time.UTC)
	var stamps stamper
	for _, c := range []struct {
		at   time.Time
		want string
	}{
		{at, "[Tuesday 2027-01-05 08:00 UTC]"},
		{at.Add(7 * time.Minute), "[08:07]"},
		{at.Add(time.Hour), "[Tuesday 2027-01-05 09:00 UTC]"},
		{at.In(time.FixedZone("Etc/GMT-1", 3600)), "[Tuesday 2027-01-05 09:00 Etc/GMT-1]"},
		{at.AddDate(0, 0, 7), "[Tuesday 2027-01-12 08:00 UTC]"},
	} {
		if got := stamps.shorten(Stamp(c.at) + "\n"); got != c.want+"\n" {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
