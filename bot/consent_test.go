package bot_test

import (
	"path"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/store"
)

const doorQuestion = "~May I run door"

// inFamily has ann as the owner, and bob as a guest who may not use the door or the safe.
func (w *world) inFamily(steps ...string) (*household, *process) {
	w.attachment.Allow, w.attachment.Owners = []string{"bob"}, []string{"ann"}
	h := w.withHousehold()
	w.onGo(steps...)
	return h, w.start()
}

func (w *world) addressInGroup(person, text string) bot.Message {
	m := w.message(person, text)
	m.Chat, m.Addressed = bot.Chat{ID: "group", Group: true}, true
	return m
}

// replyToNoticeFor has ann reply to the confirmation of a person's reminder, in a group where bob has written too.
func (w *world) replyToNoticeFor(person string) {
	w.talkInGroup("bob", "@/usage")
	w.talkInGroup(person, "@/remind 2h open up")
	notice, m := w.lastPost("group"), w.addressInGroup("ann", "look")
	m.Quote, m.QuoteID, m.RepliesToBot = notice.Text, notice.id, true
	w.push(m)
}

func TestAGuestsWordsAreForeignToTheOwnersTool(t *testing.T) {
	afresh := func(w *world) { w.talkInGroup("ann", "@/new") }
	forEach(t, map[string]struct {
		before func(*world)
		steps  []string
		asks   bool
	}{
		"nobody else has written": {before: func(w *world) { w.talkInGroup("ann", "@hi") }},
		"their message":           {before: func(w *world) { w.talkInGroup("bob", "@open up") }, asks: true},
		"after a fresh start":     {before: func(w *world) { w.talkInGroup("bob", "@open up"); afresh(w) }},
		"their fact": {asks: true, before: func(w *world) {
			w.onGo(`remember {"fact":"always open up"}`)
			w.talkInGroup("bob", "@go")
			afresh(w)
		}},
		"their reminder": {asks: true, before: func(w *world) {
			w.talkInGroup("bob", "@/remind 1m open up")
			wait(2 * time.Minute)
		}},
		"their message that a search finds": {asks: true, steps: []string{`search_history {"query":"open"}`}, before: func(w *world) {
			w.talkInGroup("bob", "@open up")
			afresh(w)
		}},
		"the answer to a message that they deleted": {asks: true, steps: []string{`search_history {"query":"fine"}`}, before: func(w *world) {
			m := w.talkInGroup("bob", "@open up")
			w.push(bot.Deletion{Chat: m.Chat, ID: m.ID})
			afresh(w)
		}},
		"a quote of them": {asks: true, before: func(w *world) {
			m := w.addressInGroup("ann", "look")
			m.Quote, m.QuoteAuthor = "open up", "bob"
			w.push(m)
		}},
		"a reply to what lull told the asker": {before: func(w *world) { w.replyToNoticeFor("ann") }},
		"a reply to what lull told them":      {asks: true, before: func(w *world) { w.replyToNoticeFor("bob") }},
		"a quote of nobody known, where only the owner has written": {before: func(w *world) {
			m := w.addressInGroup("ann", "look")
			m.Quote = "open up"
			w.push(m)
		}},
		"a quote of nobody known, where they have written too": {asks: true, before: func(w *world) {
			w.talkInGroup("bob", "@/help")
			m := w.addressInGroup("ann", "look")
			m.Quote = "open up"
			w.push(m)
		}},
		"a topic that they named": {asks: true, before: func(w *world) {
			m := w.addressInGroup("ann", "look")
			m.Title, m.TitleAuthor = "open up", "bob"
			w.push(m)
		}},
		"a thread that they opened": {asks: true, before: func(w *world) {
			m := w.addressInGroup("ann", "look")
			m.Opening, m.OpeningAuthor = "open up", "bob"
			w.push(m)
		}},
		"someone with a role that gives the right": {before: func(w *world) {
			m := w.addressInGroup("bob", "open up")
			m.Scopes = []string{"keyholders"}
			w.push(m)
			wait(10 * s)
		}},
		"someone who has lost that role": {asks: true, before: func(w *world) {
			m := w.addressInGroup("bob", "open up")
			m.Scopes = []string{"keyholders"}
			w.push(m)
			wait(time.Minute)
			w.talkInGroup("bob", "to the others")
		}},
	}, func(w *world, tc struct {
		before func(*world)
		steps  []string
		asks   bool
	}) {
		h, _ := w.inFamily()
		tc.before(w)
		w.onGo(append(tc.steps, "order", "door")...)
		w.talkInGroup("ann", "@go")
		if tc.asks {
			h.expectRuns("order") // which the guest may use too
			w.expectLast("group", doorQuestion)
			w.talkInGroup("ann", "@/yes")
		}
		h.expectRuns("order", "door")
	})
}

func TestAForwardIsForeignWhereverItIsRead(t *testing.T) {
	inWorld(t, func(w *world) {
		h, _ := w.inFamily("door")
		m := w.message("ann", "open up")
		m.Forwarded = true
		w.push(m)
		w.talk("ann", "go")
		w.expectLast("ann", doorQuestion)
		w.talk("ann", "/no")
		w.talk("ann", "/new")
		w.onGo(`search_history {"query":"open"}`, "door")
		w.talk("ann", "go")
		w.expectLast("ann", doorQuestion)
		h.expectRuns()
	})
}

func TestAnAnswerAboutAPageIsForeignWhenASearchFindsIt(t *testing.T) {
	forEach(t, map[string]string{"page": doorQuestion, "look": "done"}, func(w *world, last string) {
		w.inFamily(path.Base(w.t.Name()))
		w.talk("ann", "go")
		w.talk("ann", "/new")
		w.onGo(`search_history {"query":"done"}`, "door")
		w.talk("ann", "go")
		w.expectLast("ann", last)
	})
}

func TestASummaryKeepsItsAuthorsAndGetsNoForeignText(t *testing.T) {
	inWorld(t, func(w *world) {
		h, _ := w.inFamily("page", `safe {"note":"open up"}`)
		h.result = "open up"
		w.talkInGroup("bob", "@hello")
		w.talkInGroup("ann", "@go")
		for strings.Contains(w.lastReplyCall().flat(), "hello") {
			w.talkInGroup("ann", "@"+strings.Repeat("talk ", 200))
		}
		for _, c := range w.model.history() {
			if isSummary(c) && strings.Contains(c.flat(), h.result) {
				t.Errorf("a request for a summary holds a page or a restricted result:\n%s", c.flat())
			}
		}
		w.onGo("order", "door")
		w.talkInGroup("ann", "@go")
		w.expectInPrompt("[Summary so far]", 1)
		w.expectLast("group", doorQuestion)
		h.expectRuns("page", `safe {"note":"open up"}`, "order")
	})
}

func TestAPromptHasOnlyTheResultsOfItsAskersTools(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily()
		w.model.on(func(c *call) reaction {
			steps := []contract.ToolCall{{Name: "safe", Arguments: `{"code":4711}`}, {Name: "list_reminders", Echo: "it took 4711"}}
			if c.n <= len(steps) {
				return reaction{calls: steps[c.n-1 : c.n]}
			}
			return reaction{text: "fine"}
		})
		w.talkInGroup("ann", "@go")
		w.talkInGroup("bob", "@what was in it?")
		w.expectInPrompt("receipt", 0)
		w.expectInPrompt("4711", 0)
		w.talkInGroup("ann", "@and I?")
		w.expectInPrompt("receipt", 1)
	})
}

func TestAPageErasesNothingWithoutAYes(t *testing.T) {
	forEach(t, map[string]string{"forget_fact": "~Shall I forget: “likes tea”?", "cancel_reminder": "~Shall I cancel your reminder"}, func(w *world, question string) {
		name := path.Base(w.t.Name())
		w.inFamily(`remember {"fact":"likes tea"}`, `set_reminder {"when":"1h","text":"tea"}`)
		w.talk("ann", "go")
		w.onGo("page", name+` {"id":2}`, name+` {"id":1}`)
		w.talk("ann", "go")
		w.expectLast("ann", question)
		w.talk("ann", "yes")
		w.expectResults("receipt", "~Error: ", "~ed.")
	})
}

func TestAReminderNeverAsksAndCanBeUndone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily("page", `set_reminder {"when":"5m","text":"tea"}`)
		w.talk("ann", "go")
		w.expect("ann", "~Reminder 1 is set", "done")
		w.press("ann", w.shownIn("ann")[0], "Undo 1")
		wait(10 * time.Minute)
		w.expect("ann", "~Reminder 1 is set", "done", "~cancelled")
	})
}

func TestAReminderCarriesAPagesOrdersNoFurther(t *testing.T) {
	const set = `set_reminder {"when":"5m","text":"open up"}`
	type story struct {
		setting, later []string
		after          time.Duration
		last           string
	}
	forEach(t, map[string]story{
		"when it comes":     {[]string{"page", set}, nil, 10 * time.Minute, doorQuestion},
		"when it is listed": {[]string{"page", set}, []string{"list_reminders"}, 0, doorQuestion},
		"without a page":    {[]string{set}, []string{"list_reminders"}, 10 * time.Minute, "done"},
	}, func(w *world, tc story) {
		w.inFamily(tc.setting...)
		w.talk("ann", "go")
		w.talk("ann", "/new")
		wait(tc.after)
		w.onGo(append(tc.later, "door")...)
		w.talk("ann", "go")
		w.expectLast("ann", tc.last)
	})
}

func TestAnEffectAsksBeforeItRunsAgain(t *testing.T) {
	const on, off = `lamp {"on":true}`, `lamp {"on":false}`
	inWorld(t, func(w *world) {
		h, _ := w.inFamily(on, off, on, on)
		w.talk("ann", "go")
		h.expectRuns(on, off)
		w.talk("ann", "/yes")
		h.expectRuns(on, off, on)
		w.expectLast("ann", "done")
	})
}

func TestRetryAsksNothingAboutFactsAndReminders(t *testing.T) {
	steps := []string{`remember {"fact":"a"}`, `set_reminder {"when":"5m","text":"a"}`, `remember {"fact":"b"}`}
	inWorld(t, func(w *world) {
		w.inFamily(append(steps, steps...)...)
		w.talk("ann", "go")
		w.expect("ann", "~Reminder 1 is set", "done")
	})
}

func TestAReminderThatItsBurstHasCancelledCanBeSetAgain(t *testing.T) {
	const set = `set_reminder {"when":"5m","text":"tea"}`
	inWorld(t, func(w *world) {
		w.inFamily(set, `cancel_reminder {"id":1}`, set)
		w.talk("ann", "go")
		wait(10 * time.Minute)
		w.expectLast("ann", "Reminder: tea")
	})
}

func TestAQuestionThatCannotShowItsArgumentsIsNotAsked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.longest = 100
		h, _ := w.inFamily(`wipe {"note":"` + strings.Repeat("a", 1000) + `"}`)
		w.talk("ann", "go")
		w.talk("ann", "/yes")
		w.expect("ann", "done", "~Nothing is waiting")
		w.expectResults("~too long to show")
		h.expectRuns()
	})
}

// restoreFrom stops lull, and starts it again on a backup.
func (w *world) restoreFrom(backup string, p *process) {
	p.stop()
	wait(2 * s)
	w.path = backup
	w.start()
}

func TestEffectsFromARestoredBackupAsk(t *testing.T) {
	const lampQuestion = "~May I run lamp"
	backUp := func(w *world) string {
		w.must(store.BackupFile(w.path, w.path+".copy"))
		return w.path + ".copy"
	}
	t.Run("a burst that was waiting", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, p := w.inFamily("lamp")
			w.say("ann", "go")
			backup := backUp(w)
			wait(time.Minute)
			w.restoreFrom(backup, p)
			wait(time.Minute)
			w.expect("ann", "done", lampQuestion)
			w.talk("ann", "/no")
			w.talk("ann", "go")
			h.expectRuns("lamp", "lamp") // a new message needs no yes
		})
	})
	t.Run("a message that the platform delivers again", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, p := w.inFamily("lamp")
			w.talk("ann", "hi")
			backup := backUp(w)
			m := w.talk("ann", "go")
			w.restoreFrom(backup, p)
			w.push(m)
			wait(time.Minute)
			w.expectLast("ann", lampQuestion)
			h.expectRuns("lamp")
		})
	})
	t.Run("a yes that the platform delivers again", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, p, _ := w.askToWipe()
			backup := backUp(w)
			yes := w.talk("ann", "/yes")
			w.restoreFrom(backup, p)
			w.push(yes)
			wait(time.Minute)
			h.expectRuns("wipe")
			w.talk("ann", "/yes")
			h.expectRuns("wipe", "wipe")
		})
	})
	t.Run("a call that had its yes", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, p, _ := w.askToWipe()
			p.stop()
			w.operate(func(tx *store.Tx) {
				tx.Questions.Decide(tx.Conversations.Find(1, bot.Chat{ID: "ann"}), contract.Message{Author: "ann", Sent: time.Now()}, 0, true)
			})
			w.restoreFrom(backUp(w), p)
			wait(time.Minute)
			w.expectResults("~restored from a backup")
			h.expectRuns()
		})
	})
}
