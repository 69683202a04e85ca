package bot_test

import (
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/store"
)

// A fact with spaces and quotation marks is not the same text in its call.
const tulipFact = `{"fact":" likes  a \"tulip\""}`

// keepTulip has the model make a call that says and echoes the word, and then fail like this.
func (w *world) keepTulip(name, arguments string, err error) {
	w.model.on(func(c *call) reaction {
		if len(c.results()) > 0 {
			return reaction{text: "fine", err: err}
		}
		return reaction{text: "Noting the " + tulip, calls: []contract.ToolCall{{ID: "1", Name: name, Arguments: arguments, Echo: tulip}}}
	})
	w.talk("ann", "a")
	w.onGo()
}

func TestErasedFactOrReminderLeavesNoCopy(t *testing.T) {
	const reminder = `{"text":"water the tulip","when":"2h"}`
	byCommand := func(text string) func(*world) { return func(w *world) { w.talk("ann", text) } }
	byTool := func(step string) func(*world) {
		return func(w *world) {
			w.onGo(step)
			w.talk("ann", "go")
		}
	}
	fact := func(w *world) { w.keepTulip("remember", tulipFact, nil) }
	type erasure struct{ leave, erase func(*world) }
	forEach(t, map[string]erasure{
		"a fact, by command": {fact, byCommand("/memory forget 1")},
		"a fact, by tool":    {fact, byTool(`forget_fact {"id":1}`)},
		"a fact that was kept twice": {func(w *world) {
			fact(w)
			fact(w)
		}, byCommand("/memory forget 1")},
		"a fact in a dead letter": {func(w *world) { w.keepTulip("remember", tulipFact, errRefused) }, byCommand("/memory forget 1")},
		"a fact that was asked about": {func(w *world) {
			w.sendFile(bot.File{Kind: bot.Document, Name: "a.txt"}, "foreign text")
			wait(quiet + s)
			w.onGo("remember " + tulipFact)
			w.talk("ann", "go")
			w.expectLast("ann", "~Shall I remember")
			w.talk("ann", "/yes")
		}, byCommand("/memory forget 1")},
		"a fact in a list that waits to be sent": {func(w *world) {
			fact(w)
			w.treatTulipSends(verdict{err: errDown})
			w.talk("ann", "/memory")
		}, byCommand("/memory forget 1")},
		"a reminder, by tool": {func(w *world) { w.keepTulip("set_reminder", reminder, nil) }, byTool(`cancel_reminder {"id":1}`)},
		"a reminder that was listed": {func(w *world) {
			w.talk("ann", "/remind 2h "+tulip+strings.Repeat(" and more", 30))
			byTool("list_reminders")(w)
		}, byCommand("/reminders cancel 1")},
	}, func(w *world, c erasure) {
		w.plant(c.leave)
		c.erase(w)
		wait(2 * s)
		w.expectOnDisk(tulip, false)
	})
}

func TestErasedFactIsNotKeptAgainByARetry(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.start()
		w.keepTulip("remember", tulipFact, errRefused)
		w.talk("ann", "/memory forget 1")
		w.model.on(func(c *call) reaction {
			if len(c.results()) == 1 {
				return reaction{calls: callsOf("remember " + tulipFact)}
			}
			return reaction{text: "fine"}
		})
		w.talk("ann", "/retry")
		w.expectResults("Kept as fact 1.", "Kept as fact 1.")
		w.talk("ann", "/memory")
		w.expectLast("ann", "~no facts")
	})
}

func TestMovedReminderKeepsItsCallAndConfirmation(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.start()
		w.talk("ann", "/remind 2h tulip")
		w.treatTulipSends(verdict{err: errDown})
		w.onGo(`set_reminder {"text":"tulip show","when":"3h"}`, `cancel_reminder {"id":1}`)
		w.talk("ann", "go")
		w.treatTulipSends(verdict{})
		wait(time.Minute)
		w.expect("ann", "~Reminder 1 is set", "~Reminder 2 is set", "~cancelled", "done")
		w.talk("ann", "b")
		w.expectInPrompt(`"tulip show"`, 1)
	})
}

// writeTulip returns a message whose answer does not repeat it.
func (w *world) writeTulip() bot.Message {
	w.onGo()
	return w.talk("ann", "the key is under the "+tulip)
}

// Each of these has lull copy the word from the message that it returns.
var tulipsInCopies = map[string]func(*world) bot.Message{
	"none but the log": (*world).writeTulip,
	"a search result": func(w *world) bot.Message {
		m := w.writeTulip()
		w.searchHistory("key")
		return m
	},
	"a search result in a dead letter": func(w *world) bot.Message {
		m := w.writeTulip()
		w.callsFirst("search_history", `{"query":"key"}`, reaction{err: errRefused})
		w.talk("ann", "a")
		w.expectLetters(1)
		return m
	},
	"a quote": func(w *world) bot.Message {
		m, reply := w.writeTulip(), w.message("ann", "a")
		reply.Quote, reply.QuoteID = "Ann: under the "+tulip, m.ID
		w.push(reply)
		wait(quiet + s)
		return m
	},
	"a quote of what lull never stored": func(w *world) bot.Message {
		w.onGo()
		m, reply := w.sayInGroup("bob", tulip), w.addressInGroup("ann", "a")
		reply.Quote, reply.QuoteID = "Bob: "+tulip, m.ID
		w.push(reply)
		wait(quiet + s)
		return m
	},
	"a quote in a dead letter": func(w *world) bot.Message {
		m, reply := w.writeTulip(), w.message("ann", "a")
		w.model.on(func(*call) reaction { return reaction{err: errRefused} })
		reply.Quote, reply.QuoteID = "Ann: "+m.Text+" [photo]", m.ID
		w.push(reply)
		wait(quiet + s)
		w.expectLetters(1)
		return m
	},
	"a summary": func(w *world) bot.Message {
		m := w.writeTulip()
		w.talkUntilSummary(0)
		return m
	},
	"a summary that is being written": func(w *world) bot.Message {
		m := w.writeTulip()
		w.talkUntilSummary(time.Minute)
		return m
	},
	"a thread's opening": func(w *world) bot.Message {
		w.onGo()
		first, inThread := w.message("ann", tulip), w.message("ann", "a")
		first.Chat = bot.Chat{ID: "group", Group: true}
		inThread.Chat, inThread.Parent, inThread.Addressed, inThread.Opening = bot.Chat{ID: first.ID, Group: true}, "group", true, tulip
		w.push(inThread)
		wait(quiet + s)
		return first
	},
}

// talkUntilSummary has the model sum up with the word if it was given that.
func (w *world) talkUntilSummary(takes time.Duration) {
	w.model.on(func(c *call) reaction {
		if !isSummary(c) {
			return reaction{text: "fine"}
		}
		return reaction{takes: takes, text: map[bool]string{true: "about a " + tulip, false: "about a rose"}[strings.Contains(c.flat(), tulip)]}
	})
	for w.talk("ann", "x"); !isSummary(w.model.last()); wait(20 * s) {
		w.talk("ann", strings.Repeat("x", 1500))
	}
}

func TestDeletedOrEditedWordsLeaveNoCopy(t *testing.T) {
	for name, change := range map[string]func(*world, bot.Message){
		"deleted": func(w *world, m bot.Message) { w.push(bot.Deletion{Chat: m.Chat, ID: m.ID}) },
		"edited":  func(w *world, m bot.Message) { w.edit(m, "the key is lost") },
	} {
		t.Run(name, func(t *testing.T) {
			forEach(t, tulipsInCopies, func(w *world, leave func(*world) bot.Message) {
				var m bot.Message
				w.plant(func(w *world) { m = leave(w) })
				change(w, m)
				wait(2 * time.Minute)
				w.expectOnDisk(tulip, false)
			})
		})
	}
}

func TestSummaryIsWrittenAnewWithoutADeletedMessageOrWhatCameBeforeAFreshStart(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "an old "+tulip)
		w.talk("ann", "/new")
		m := w.writeTulip()
		w.talkUntilSummary(0)
		w.push(bot.Deletion{Chat: m.Chat, ID: m.ID})
		w.talk("ann", "a")
		wait(time.Minute)
		w.talk("ann", "b")
		w.expectInPrompt("about a rose", 1)
		w.expectInPrompt(tulip, 0)
	})
}

func TestEffectLosesItsWordsWithTheLastMessageOfItsBurst(t *testing.T) {
	forEach(t, map[string]time.Duration{"under way": quiet + 500*ms, "in the history": 5 * s}, func(w *world, after time.Duration) {
		var messages []bot.Message
		w.plant(func(w *world) {
			w.callsFirst("plant", tulipArguments, reaction{text: "fine"})
			messages = []bot.Message{w.say("ann", "a"), w.say("ann", "b")}
			wait(after)
		})
		for i, m := range messages {
			w.push(bot.Deletion{Chat: m.Chat, ID: m.ID})
			wait(ms)
			w.operate(func(tx *store.Tx) {
				equal(w.t, "the call's keeping its words", tx.Reports.RecentCalls(1)[0].Text == tulipArguments, i == 0)
			})
		}
		wait(5 * s)
		w.expectOnDisk(tulip, false)
	})
}

func TestExpiredMessageLeavesALaterSearchResult(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Retention = 24 * time.Hour
		p := w.plant(func(w *world) { w.writeTulip() })
		for _, step := range []func(){func() { w.searchHistory("key") }, func() { wait(10 * s) }} {
			p.stop()
			time.Sleep(20 * time.Hour)
			p = w.start()
			step()
		}
		w.expectOnDisk(tulip, false)
	})
}

func TestDeletionReachesWhatAFinalTurnAnsweredBeforeAnEdit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily()
		w.slowlyOnGo("lamp")
		m := w.say("ann", "go "+tulip)
		wait(quiet + 4*s)
		w.edit(m, "never mind")
		wait(time.Minute)
		w.expectOnDisk(tulip, true)
		w.push(bot.Deletion{Chat: m.Chat, ID: m.ID})
		wait(time.Minute)
		w.expectOnDisk(tulip, false)
	})
}

func TestErasureTakesNoWordsThatOnlyLookAlike(t *testing.T) {
	t.Run("a quote of another message", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.start()
			m, reply := w.talk("ann", "is it fine"), w.message("ann", "a")
			reply.Quote, reply.QuoteID = "Lull: fine", "other"
			w.push(reply)
			w.edit(m, "changed")
			w.talk("ann", "b")
			w.expectInPrompt("[in reply to: Lull: fine]", 1)
		})
	})
	t.Run("a reminder with a fact's word", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.inFamily(`remember {"fact":"tulip"}`)
			w.talk("ann", "go")
			w.treatTulipSends(verdict{err: errDown})
			w.onGo(`set_reminder {"when":"1h","text":"buy tulips"}`, `forget_fact {"id":1}`)
			w.talk("ann", "go")
			w.treatTulipSends(verdict{})
			wait(5 * time.Minute)
			w.expect("ann", "done", "~buy tulips", "done")
		})
	})
	t.Run("a summary that began after the message", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.start()
			m := w.talk("ann", "helo")
			w.talk("ann", "/new")
			w.talkUntilSummary(0)
			w.edit(m, "hello")
			w.talk("ann", "b")
			equal(t, "the summary's staying", strings.Contains(w.lastReplyCall().flat(), "about a rose"), true)
		})
	})
}
