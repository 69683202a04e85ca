package bot_test

import (
	"testing"
	"time"

	"lull/bot"
)

func TestBareYesOrNoAnswersAQuestion(t *testing.T) {
	const ran, declined, ordinary = "receipt", "~declined it, or did not say yes", "~changing or adding"
	for text, result := range map[string]string{
		"yes": ran, " Yes! ": ran, "¡Sí!": ran, "Да.": ran, "好的。": ran, "no": declined, "No, thanks": declined, "വേണ്ട": declined,
		"yes?": ordinary, "yes, but not today": ordinary,
	} {
		t.Run(text, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.withHousehold()
				w.onGo("wipe")
				w.start()
				w.talk("ann", "go")
				w.talk("ann", text)
				w.expect("ann", "~May I run wipe", "done")
				w.expectResults(result)
				equal(t, "its being in the prompt", w.model.last().burst() != "go", result == ordinary)
			})
		})
	}
}

func TestYesThatAnswersNoQuestionIsAMessage(t *testing.T) {
	forEach(t, map[string]func(*bot.Message){
		"written before it": func(m *bot.Message) { m.Sent = m.Sent.Add(-time.Minute) },
		"forwarded":         func(m *bot.Message) { m.Untyped = len(m.Text) },
		"with a file":       func(m *bot.Message) { m.Files = []bot.File{{Kind: bot.Video, Ref: "clip"}} },
	}, func(w *world, change func(*bot.Message)) {
		h := w.withHousehold()
		w.onGo("wipe")
		w.start()
		w.talk("ann", "go")
		yes := w.message("ann", "yes")
		change(&yes)
		w.push(yes)
		wait(time.Minute)
		h.expectRuns()
		w.expectInPrompt("go\nyes", 1)
	})
}

func TestRepeatedYesAnswersNoLaterQuestion(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("wipe", "mail")
		w.start()
		w.talk("ann", "go")
		yes := w.talk("ann", "yes")
		yes.Sent = time.Now()
		w.push(yes)
		wait(time.Minute)
		h.expectRuns("wipe")
		w.expect("ann", "~May I run wipe", "~May I run mail")
	})
}

func TestBareYesInAGroupMustBeMeantForLull(t *testing.T) {
	type talk struct {
		lines [][2]string
		runs  []string
	}
	forEach(t, map[string]talk{
		"straight after the question": {[][2]string{{"ann", "yes"}}, []string{"wipe"}},
		"after someone else's line":   {[][2]string{{"bob", "dinner?"}, {"ann", "yes"}}, nil},
		"but then with a mention":     {[][2]string{{"bob", "dinner?"}, {"ann", "@yes"}}, []string{"wipe"}},
		"from someone else":           {[][2]string{{"bob", "@yes"}}, nil},
	}, func(w *world, tc talk) {
		h := w.withHousehold()
		w.onGo("wipe")
		w.start()
		w.talkInGroup("ann", "@go")
		for _, line := range tc.lines {
			w.talkInGroup(line[0], line[1])
		}
		h.expectRuns(tc.runs...)
	})
}

func TestOkToSomethingElseRunsNothing(t *testing.T) {
	type answer struct {
		quote string
		runs  []string
	}
	forEach(t, map[string]answer{
		"after a reminder":             {},
		"in reply to it":               {quote: "Reminder: pills"},
		"but in reply to the question": {"May I run wipe?\nSend /yes or /no.", []string{"wipe"}},
	}, func(w *world, tc answer) {
		h := w.withHousehold()
		w.onGo("wipe")
		w.start()
		w.say("ann", "/remind 20m pills")
		w.talk("ann", "go")
		wait(21 * time.Minute)
		ok := w.message("ann", "ok")
		ok.Quote, ok.RepliesToBot = tc.quote, tc.quote != ""
		w.push(ok)
		wait(time.Minute)
		h.expectRuns(tc.runs...)
	})
}
