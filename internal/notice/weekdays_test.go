package notice

import (
	"strings"
	"testing"
	"time"
)

func TestConfirmationNamesTheWeekdayInEachLanguageAndIsRecognised(t *testing.T) {
	monday := time.Date(2027, time.January, 4, 7, 0, 0, 0, time.UTC)
	confirmation := ReminderSet.With(1, DayAndTime(monday)).Then(Verbatim("“100% gym”"))
	isNotice := Recognizer()
	for _, spoken := range Languages {
		name := weekdays[time.Monday].Text().In(spoken.Code)
		said := confirmation.In(spoken.Code)
		if !strings.Contains(said, name+" 2027-01-04 07:00 (UTC)") || !strings.HasSuffix(said, "\n“100% gym”") || !isNotice(said) {
			t.Errorf("%s: %q lacks %q or the text, or is not recognised", spoken.Code, said, name)
		}
		if isNotice(name) {
			t.Errorf("the answer %q is taken for a notice", name)
		}
	}
}

func TestAnArgumentIsWordedInItsSentencesLanguage(t *testing.T) {
	got := Reminder.With(Join(" / ", ReminderPast.Text(), Verbatim("5%"))).In("de")
	if want := "Erinnerung: Dieser Zeitpunkt ist schon vorbei. / 5%"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
