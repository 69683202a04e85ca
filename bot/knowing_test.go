package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/store"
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
		equal(t, "the cue", turns[0].Preface+turns[0].Text, "[Saturday 2000-01-01 00:00 "+time.Now().Format("MST")+"]\n[A reminder fell due]")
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
		w.canRemove = true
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
		w.talk("ann", "keep my calendar, Kept.example")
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

func TestFactWithAnAddressThatNobodyGaveWaitsForAYes(t *testing.T) {
	type fact struct{ text, want string }
	forEach(t, map[string]fact{
		"as it was given": {"likes Node.js, e.g. at https://x.example.", "done"},
		"another query":   {"see https://x.example/?q=secret", "~Shall I remember"},
		"another host":    {"see secret.x.example", "~Shall I remember"},
		"a number":        {"see http://203.0.113.9/secret", "~Shall I remember"},
	}, func(w *world, tc fact) {
		w.withHousehold()
		w.onGo(fmt.Sprintf(`remember {"fact":%q}`, tc.text))
		w.start()
		w.talk("ann", "go node.js x.example")
		w.expect("ann", tc.want)
	})
}

func TestAddressInAPersonsOwnReminderIsGivenByAReplyToIt(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("look")
		w.start()
		w.say("ann", "/remind 20m check https://shop.example/item")
		wait(time.Hour)
		m := w.message("ann", "go")
		m.Quote = w.lastPost("ann").Text
		w.push(m)
		wait(time.Minute)
		equal(t, "its being given", strings.Contains(strings.Join(h.given, " "), "https://shop.example/item"), true)
	})
}

func TestReminderDoesNotPushTheLastExchangeOutOfThePrompt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.PromptTokens = 1000
		w.model.on(func(c *call) reaction {
			return map[bool]reaction{false: {text: "fine"}, true: {err: errDown}}[strings.HasPrefix(c.burst(), "[System]")]
		})
		w.start()
		w.say("ann", "/remind 20m tea")
		w.talk("ann", "the lease: "+strings.Repeat("clause ", 500))
		wait(time.Hour)
		w.talk("ann", "what does it say?")
		asked := slices.IndexFunc(w.model.history(), func(c *call) bool { return c.burst() == "what does it say?" })
		if prompt := w.model.history()[asked].text(); !strings.Contains(prompt, "the lease: ") || !strings.Contains(prompt, "Reminder: tea") {
			w.t.Errorf("the prompt is %q", prompt)
		}
	})
}

func TestRemindersKeepNoSummaryPastItsTime(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Retention = 48 * time.Hour
		p := w.start()
		w.talk("ann", "a")
		w.talk("ann", "/remind daily 08:00 pills")
		ann := func(tx *store.Tx) int64 {
			return tx.Conversations.Find(tx.Accounts.Open("chat", "1"), contract.Chat{ID: "ann"})
		}
		w.operate(func(tx *store.Tx) { tx.History.SaveSummary(ann(tx), 0, 1, "old secrets", nil) })
		p.kill()
		wait(72 * time.Hour)
		w.start()
		wait(time.Minute)
		w.expectLast("ann", "~Reminder: pills")
		w.operate(func(tx *store.Tx) { equal(t, "the summary", tx.History.Recall(ann(tx), 1000).Summary, "") })
	})
}

func TestModelIsToldWhatLullCanDo(t *testing.T) {
	for kept, sees := range map[int]string{0: "not the other talk", 5: "only the latest lines"} {
		inWorld(t, func(w *world) {
			w.options.GroupContext = kept
			w.start()
			w.talkInGroup("ann", "@a")
			for _, fact := range []string{"only /forget erases", "/timezone", "Each chat has its own facts", sees} {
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
