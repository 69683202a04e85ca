package schedule

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
)

// outcome words what comes of a typed line as testdata/typed.txt does.
func outcome(typed string, now time.Time) string {
	parse := ParseTyped
	if line, isTask := strings.CutPrefix(typed, "/task "); isTask {
		parse, typed = ParseLeading, line
	}
	s, first, text, err := parse(typed, now, now.Location())
	if err != nil {
		return refusal(err)
	}
	return summary(s, first, now) + " | " + text
}

// summary gives the first time and the repeat, and for a schedule with an end the number of its times and the last.
func summary(s Schedule, first, now time.Time) string {
	short := func(t time.Time) string { return strings.TrimPrefix(t.Format("2006-01-02 15:04"), now.Format("2006-")) }
	text := strings.TrimSpace(short(first) + " " + string(s.Repeat))
	if s.Until.IsZero() {
		return text
	}
	const most = 1000
	count, last := 1, first
	for next, ok := s.Next(last); ok && count < most; next, ok = s.Next(last) {
		count, last = count+1, next
	}
	return fmt.Sprintf("%s, %d to %s", text, count, short(last))
}

func refusal(err error) string {
	named, namesWords := errors.AsType[*WordsError](err)
	switch {
	case !namesWords:
		return map[error]string{ErrUnreadable: "usage", ErrPast: "past", ErrTooFar: "far", ErrEndsEarly: "ends early", ErrNoRepeat: "no repeat"}[err]
	case errors.Is(err, ErrAmbiguous):
		return fmt.Sprintf("ambiguous %s: %s or %s", named.Words, named.Meanings[0], named.Meanings[1])
	case errors.Is(err, ErrUnsupported):
		return "unsupported " + named.Words
	default:
		return "unclear " + named.Words
	}
}

func typedCases(t *testing.T) string {
	t.Helper()
	cases, err := os.ReadFile("testdata/typed.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(cases)
}

func TestRemindersAsPeopleTypeThem(t *testing.T) {
	var now time.Time
	for line := range strings.Lines(typedCases(t)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		typed, want, isCase := strings.Cut(line, " => ")
		if !isCase {
			var err error
			now, err = time.ParseInLocation("now 2006-01-02 15:04", line, zoneNamed(t, "Europe/Berlin"))
			if err != nil {
				t.Fatal(err)
			}
		} else if got := outcome(typed, now); got != want {
			t.Errorf("%s\n got %s\nwant %s", typed, got, want)
		}
	}
}

func TestTextKeepsItsLines(t *testing.T) {
	_, _, text, err := ParseTyped("tomorrow 9:00\nShopping:\n  2 eggs\n  milk", at(t, "2027-01-06T14:00:00Z"), time.UTC)
	if want := "Shopping:\n  2 eggs\n  milk"; err != nil || text != want {
		t.Errorf("got %q, %v, want %q", text, err, want)
	}
}

func TestAnyWordsGetAnAnswerAndAnyTextCanBeQuoted(t *testing.T) {
	vocabulary := strings.Fields(typedCases(t))
	random := rand.New(rand.NewPCG(1, 2))
	now := at(t, "2027-01-06T14:00:00Z")
	for range 2000 {
		from := random.IntN(len(vocabulary) - 4)
		other := random.IntN(len(vocabulary) - 4)
		typed := strings.Join(vocabulary[from:from+1+random.IntN(4)], " ") + " " + strings.Join(vocabulary[other:other+1+random.IntN(4)], " ")
		for _, line := range []string{typed, "/task " + typed} {
			if got := outcome(line, now); got == "" || got == "unclear " {
				t.Errorf("%q is refused for no reason", line)
			}
		}
		if strings.ContainsAny(typed, openingQuotes+closingQuotes) {
			continue
		}
		if got := outcome(`tomorrow "`+typed+`"`, now); got != "01-07 09:00 | "+typed {
			t.Errorf("%q in quotes gives %s", typed, got)
		}
	}
}
