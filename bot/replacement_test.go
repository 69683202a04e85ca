package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

// beginReplacement leaves a turn in hand, for three more seconds, that will replace "re: a" with "re: a+and b".
func (w *world) beginReplacement() (a, b bot.Message) {
	a = w.talk("ann", "a")
	w.model.takes(4 * s)
	return a, w.talk("ann", "and b")
}

func TestReplacementsCountAsRestarts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		p := w.start()
		for _, text := range []string{"a", "and b", "and c", "and d", "and e"} {
			w.talk("ann", text)
		}
		w.expectShown("ann", "re: a+and b+and c", "re: and d+and e")
		equal(t, "replaced", p.bot.Stats().Replaced, 3)
	})
}

func TestRestartsCountAgainstReplacements(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.rules.Window.MaxWait = time.Minute
		w.model.takes(2 * s)
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.talk("ann", "and c")
		wait(2 * s)
		w.say("ann", "and d")
		wait(time.Minute)
		w.expectShown("ann", "re: a+and b+and c", "re: and d")
	})
}

func TestReplacementIsNoFurtherReplyForTheDailyLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.options.Limits.RepliesPerDay = 1
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		wait(time.Minute)
		w.operate(func(tx *store.Tx) {
			equal(t, "usage", tx.Spending.Today(tx.Accounts.Open("chat", "1"), "ann"), store.Usage{Replies: 1, Tokens: 2 * tokensPerCall})
		})
		w.talk("ann", "and c")
		w.expectShown("ann", "re: a+and b", "~2000-01-02 00:00")
	})
}

func TestCapStartsAfreshWhenABurstOpensAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.model.takes(maxWait)
		w.start()
		w.talk("ann", "a")
		wait(maxWait)
		w.talk("ann", "and b")
		w.say("ann", "and c")
		wait(time.Minute)
		w.expect("ann", "re: a", "re: a+and b+and c")
	})
}

func TestWhatHappensDuringAReplacement(t *testing.T) {
	type event struct {
		happen         func(w *world, a, b bot.Message)
		shown, history []string
	}
	forEach(t, map[string]event{
		"/stop": {
			func(w *world, _, _ bot.Message) { w.say("ann", "/stop") },
			[]string{"re: a", "Stopped."}, []string{"a", "re: a"},
		},
		"/new": {
			func(w *world, _, _ bot.Message) { w.say("ann", "/new") },
			[]string{"re: a", "~new conversation"}, nil,
		},
		"the crossing line is deleted": {
			func(w *world, _, b bot.Message) { w.push(bot.Deletion{Chat: b.Chat, ID: b.ID}) },
			[]string{"re: a"}, []string{"a", "re: a"},
		},
		"the crossing line is edited": {
			func(w *world, _, b bot.Message) { w.edit(b, "and B") },
			[]string{"re: a+and B"}, []string{"a\nand B", "re: a+and B"},
		},
		"the first line is edited": {
			func(w *world, a, _ bot.Message) { w.edit(a, "A") },
			[]string{"re: A+and b"}, []string{"A\nand b", "re: A+and b"},
		},
		"ann replies to the first answer": {
			func(w *world, _, _ bot.Message) {
				m := w.message("ann", "and c")
				m.RepliesToBot = true
				w.push(m)
			},
			[]string{"re: a", "re: and b+and c"}, []string{"a", "re: a", "and b\nand c", "re: and b+and c"},
		},
		"ann deletes the first answer": {
			func(w *world, _, _ bot.Message) { w.deletePost(w.lastPost("ann").id) },
			[]string{"re: a+and b"}, []string{"a\nand b", "re: a+and b"},
		},
		"both lines are delivered again": {
			func(w *world, a, b bot.Message) { w.push(a, b) },
			[]string{"re: a+and b"}, []string{"a\nand b", "re: a+and b"},
		},
	}, func(w *world, tc event) {
		w.canRemove = true
		w.start()
		a, b := w.beginReplacement()
		tc.happen(w, a, b)
		wait(time.Minute)
		w.expectShown("ann", tc.shown...)
		w.expectHistory(tc.history...)
	})
}

func TestFinalReplacementIsNotPairedWithAnEditThatItMissed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.rules.MaxRestarts = 1
		w.start()
		a, _ := w.beginReplacement()
		w.edit(a, "A")
		w.expectHistory("a\nand b", "re: a+and b", "A", "re: A")
	})
}

func TestDeadReplacementLeavesTheReplyAndBuriesOnlyTheNewLine(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.model.on(func(c *call) reaction { return map[int]reaction{2: {err: errRefused}}[c.n] })
		p := w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		equal(t, "the letter", w.expectLetters(1)[0].Text(), "ann: and b")
		w.talk("ann", "/retry")
		w.expectShown("ann", "re: a", "~couldn't get an answer", "re: and b")
		equal(t, "replaced", p.bot.Stats().Replaced, 0)
		w.expectHistory("a", "re: a", "and b", "re: and b")
	})
}

func TestReplacementThatIsRetriedStillReplaces(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.model.on(func(c *call) reaction { return map[int]reaction{2: {err: errDown}}[c.n] })
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.expectShown("ann", "re: a")
		w.expectCrossed(true, "and b")
		w.talk("ann", "/retry")
		equal(t, "the burst that /retry asks again", w.model.last().talk(), "a\nand b")
	})
}

func TestSwitchingToKeepLeavesTheNextCrossedReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		p := w.start()
		w.talk("ann", "a")
		w.options.Crossed = bot.KeepCrossed
		w.reconfigure(p)
		w.say("ann", "and b")
		w.expectCrossed(false, "and b")
	})
}

func TestReplacementWhoseSendDiesComesWithResend(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: errRefused}}[try] }
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.expectShown("ann", "~/resend")
		w.talk("ann", "/resend")
		w.expectShown("ann", "~/resend", "re: a+and b")
	})
}

func TestReplacementWithNothingToShowLeavesTheReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.model.on(func(c *call) reaction { return map[int]reaction{2: {text: `\`}}[c.n] })
		p := w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.expectShown("ann", "re: a", "~nothing in it to show")
		equal(t, "replaced", p.bot.Stats().Replaced, 0)
	})
}

func TestReplacementRepeatsNoNoteAboutAFile(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		m := w.message("ann", "a")
		m.Files = []bot.File{{Kind: bot.Video, Ref: "clip"}}
		w.push(m)
		wait(quiet + s)
		w.talk("ann", "and b")
		equal(t, "the notes", strings.Count(fmt.Sprint(textsOf(w.shownIn("ann"))), "can't watch videos"), 1)
	})
}

func TestCrossingLineThatReplacesNothingKeepsToTheDailyLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.options.Limits.RepliesPerDay = 1
		h := w.withHousehold()
		w.model.on(func(c *call) reaction {
			if c.n > 1 {
				return reaction{keeps: true, calls: callsOf("lamp")}
			}
			return reaction{}
		})
		w.start()
		for _, text := range []string{"a", "and b", "and c"} {
			w.talk("ann", text)
		}
		w.expectShown("ann", "re: a", "~today's limit")
		h.expectRuns()
		w.expectCalls(2)
	})
}
