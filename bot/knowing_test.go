package bot_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// These tests are about what the model knows of lull, and of what lull has said and kept.

func TestModelSeesAReminderThatCame(t *testing.T) {
	forEach(t, map[string]func(*world){
		"in a new chat": func(*world) {},
		"after /new":    func(w *world) { w.say("ann", "/new") },
		"during a turn": func(w *world) {
			w.answersInTurn(reaction{takes: 20 * s})
			w.say("ann", "slow")
		},
	}, func(w *world, meanwhile func(*world)) {
		w.start()
		w.say("ann", "/remind 10s water the fern")
		meanwhile(w)
		wait(time.Minute)
		w.talk("ann", "snooze that")
		turns := w.model.last().Turns
		equal(t, "the cue", turns[0].Text, "[Saturday 2000-01-01 00:00 "+time.Now().Format("MST")+"]\n[A reminder fell due]")
		equal(t, "the reminder", turns[1].Text, "Reminder: water the fern")
		w.expectInPrompt("water the fern", 1)
	})
}

func TestModelSeesNoReminderThatTheChatMissed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: errRefused}}[try] }
		w.start()
		w.say("ann", "/remind 10s water the fern")
		wait(time.Minute)
		w.talk("ann", "a")
		w.expectInPrompt("water the fern", 0)
		w.talk("ann", "/resend")
		w.talk("ann", "/retry")
		equal(t, "what /retry asks again", w.model.last().burst(), "a")
		w.expectInPrompt("water the fern", 1)
	})
}

func TestReplyThatAReminderHasFollowedIsNotReplaced(t *testing.T) {
	inWorld(t, func(w *world) {
		w.replaceCrossed()
		w.start()
		w.say("ann", "/remind 2s tea")
		w.talk("ann", "a")
		w.talk("ann", "snooze that one")
		w.expectShown("ann", "~is set", "re: a", "Reminder: tea", "re: snooze that one")
	})
}

func TestAddressesThatPeopleGaveOutlastANewStart(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.answersInTurn(saying("", `remember {"fact":"calendar: https://kept.example"}`), reaction{text: "Noted, and see https://own.example for a recipe."})
		w.start()
		w.talk("ann", "keep my calendar")
		w.talk("ann", "a recipe: https://written.example")
		w.talk("ann", "/new")
		w.onGo(`search_history {"query":"recipe"}`, "look")
		w.talk("ann", "go")
		w.expectInPrompt("https://own.example", 1)
		given := strings.Join(h.given, " ")
		for address, want := range map[string]bool{"kept.example": true, "written.example": true, "own.example": false} {
			equal(t, address+" being given", strings.Contains(given, address), want)
		}
	})
}

func TestModelIsToldWhatLullCanDo(t *testing.T) {
	for kept, sees := range map[int]string{0: "not the other talk", 5: "only the latest lines"} {
		inWorld(t, func(w *world) {
			w.options.Zone, w.options.GroupContext = time.UTC, kept
			w.start()
			w.talkInGroup("ann", "@a")
			for _, fact := range []string{"only /forget erases", "/timezone", "Facts stay in this one chat", sees} {
				w.expectInPrompt(fact, 1)
			}
			for word := range strings.FieldsSeq(w.model.last().System) {
				name, isCommand := strings.CutPrefix(strings.Trim(word, ",."), "/")
				if isCommand && !slices.ContainsFunc(bot.Commands(), func(c bot.Command) bool { return c.Name == name }) {
					t.Errorf("the model is told of /%s, which is no command", name)
				}
			}
		})
	}
}
