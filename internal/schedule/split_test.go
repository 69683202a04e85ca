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

// outcome words what comes of a typed reminder as testdata/typed.txt does.
func outcome(typed string, now time.Time) string {
	s, first, text, err := ParseTyped(typed, now, now.Location())
	if err != nil {
		return refusal(err)
	}
	moment := strings.TrimPrefix(first.Format("2006-01-02 15:04"), now.Format("2006-"))
	return strings.TrimSpace(moment+" "+string(s.Repeat)) + " | " + text
}

func refusal(err error) string {
	named, namesWords := errors.AsType[*WordsError](err)
	switch {
	case !namesWords:
		return map[error]string{ErrUnreadable: "usage", ErrPast: "past", ErrTooFar: "far"}[err]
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
	_, text, err := split("tomorrow 9:00\nShopping:\n  2 eggs\n  milk")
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
		if got := outcome(typed, now); got == "" || got == "unclear " {
			t.Errorf("%q is refused for no reason", typed)
		}
		if strings.ContainsAny(typed, openingQuotes+closingQuotes) {
			continue
		}
		if got := outcome(`tomorrow "`+typed+`"`, now); got != "01-07 09:00 | "+typed {
			t.Errorf("%q in quotes gives %s", typed, got)
		}
	}
}
