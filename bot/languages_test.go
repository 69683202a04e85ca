package bot_test

import (
	"testing"
	"time"

	"lull/internal/notice"
)

// sayWithHint is talk, from a platform that gives the person's language.
func (w *world) sayWithHint(person, hint, text string) {
	m := w.message(person, text)
	m.Language = hint
	w.push(m)
	wait(quiet + s)
}

func TestNoticesFollowTheChoiceThenTheHintThenTheConfiguration(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Language = "de"
		w.start()
		for _, step := range []struct{ hint, command, language string }{
			{"", "/language", "de"},
			{"fi", "/language", "de"},
			{"pt-BR", "/language", "pt"},
			{"", "/language", "pt"},
			{"pt-BR", "/language ES", "es"},
			{"pt-BR", "/language klingon", "es"},
			{"pt-BR", "/language français", "fr"},
			{"zh-hans", "/language default", "zh"},
		} {
			w.sayWithHint("ann", step.hint, step.command)
			w.talk("ann", "/stop")
			w.expectLast("ann", notice.NothingToStop.Text().In(step.language))
		}
	})
}

func TestEachPersonInAGroupGetsQuestionsButtonsAndRemindersInTheirLanguage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo("wipe")
		w.start()
		w.talk("ann", "/language ru")
		w.talkInGroup("ann", "/remind 1m tea")
		w.talkInGroup("ann", "@go")
		w.expectLast("group", "~"+notice.AskToRun.With("wipe").In("ru"))
		equal(t, "the first button", w.lastPost("group").Buttons[0].Label, notice.YesButton.Text().In("ru"))
		w.talkInGroup("bob", "/yes")
		w.expectLast("group", notice.NoQuestion.Text().String())
		wait(time.Minute)
		w.expectLast("group", notice.Reminder.With("tea").In("ru"))
	})
}

func TestTimezoneTakesANameOrACity(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		for _, step := range [][2]string{
			{"", "~is UTC, where it is now 00:00"},
			{"asia/kolkata", "~is Asia/Kolkata, where it is now 05:30"},
			{"New York", "~is America/New_York, where it is now 19:00"},
			{"Atlantis", "~don't know that time zone"},
			{"../../etc/passwd", "~don't know that time zone"},
			{"Local", "~don't know that time zone"},
			{"", "~is America/New_York"},
			{"default", "~is UTC"},
		} {
			w.talk("ann", "/timezone "+step[0])
			w.expectLast("ann", step[1])
			w.talk("bob", "/timezone")
			w.expectLast("bob", "~is UTC")
		}
	})
}
