package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

func (w *world) usage(person string) (u store.Usage) {
	w.operate(func(tx *store.Tx) { u = tx.Spending.Today(tx.Accounts.Open("chat", "1"), person) })
	return u
}

func (w *world) tokensThisMonth() (tokens int64) {
	w.operate(func(tx *store.Tx) { tokens = tx.Spending.TokensThisMonth() })
	return tokens
}

// looksForEver is a model that calls a tool for as long as it may.
func looksForEver(c *call) reaction {
	return reaction{takes: s, text: "fine", calls: callsOf(fmt.Sprintf(`look {"n":%d}`, c.n))}
}

func TestTurnsThatRunTogetherKeepToTheDailyLimit(t *testing.T) {
	forEach(t, map[string]func(*call) reaction{
		"plain answers":   func(*call) reaction { return reaction{takes: 2 * s, text: "fine"} },
		"rounds of calls": looksForEver,
		"retries": func(c *call) reaction {
			if c.n <= 4 {
				return reaction{takes: s, err: errDown}
			}
			return reaction{takes: s, text: "fine"}
		},
	}, func(w *world, react func(*call) reaction) {
		w.withHousehold()
		w.options.Limits.RepliesPerDay = 3
		w.model.on(react)
		w.start()
		w.start()
		w.say("ann", "a")
		for n := range 20 {
			w.sayIn(groupTopic(n), "ann", "a")
		}
		wait(5 * time.Minute)
		equal(w.t, "the answers", w.count("group", "fine")+w.count("ann", "fine"), 3)
		equal(w.t, "the refusals", w.count("group", "today's limit")+w.count("ann", "today's limit"), 1)
		equal(w.t, "the usage", w.usage("ann"), store.Usage{Replies: 3, Tokens: int64(len(w.model.history())) * tokensPerCall})
	})
}

func TestOnlyTheLastCallCrossesTheMonthsLimit(t *testing.T) {
	const calls = 11
	forEach(t, map[string]func(w *world){
		"plain answers":   func(w *world) { w.model.takes(s) },
		"rounds of calls": func(w *world) { w.model.on(looksForEver) },
		"retries":         func(w *world) { w.model.on(func(*call) reaction { return reaction{takes: s, err: errDown} }) },
		"fallbacks": func(w *world) {
			w.options.Fallbacks = []bot.Model{w.model, w.model}
			w.model.on(func(*call) reaction { return reaction{takes: s, err: errDown} })
		},
		"head starts": func(w *world) {
			w.rules.HeadStart = true
			w.model.takes(s)
		},
	}, func(w *world, arrange func(*world)) {
		w.withHousehold()
		w.options.Limits.TokensPerMonth = (calls-1)*tokensPerCall + 1
		arrange(w)
		w.start()
		w.start()
		for range 2 {
			for n := range 20 {
				w.say(personNumber(n), "a")
			}
			wait(500 * ms)
		}
		wait(10 * time.Minute)
		w.expectCalls(calls)
		equal(w.t, "the tokens", w.tokensThisMonth(), calls*tokensPerCall)
		for n := range 20 {
			if person := personNumber(n); w.count(person, "re: a+a")+w.count(person, "budget is used up")+w.count(person, "fine") != 1 {
				w.t.Errorf("%s was sent %q, want an answer or a refusal", person, w.texts(person))
			}
		}
	})
}

func TestCallsRunTogetherFarFromTheMonthsLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.TokensPerMonth = 1_000_000
		w.model.takes(10 * s)
		w.start()
		for n := range w.options.Concurrency {
			w.say(personNumber(n), "a")
		}
		wait(quiet + 5*s)
		w.expectCalls(w.options.Concurrency)
		equal(t, "the tokens while all are open", w.tokensThisMonth(), 0)
	})
}

func TestSummariesKeepToTheMonthsLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.PromptTokens, w.options.Limits.TokensPerMonth = 500, 10_000
		w.model.on(func(c *call) reaction {
			return map[bool]reaction{true: {takes: 5 * s, text: "the notes", tokens: 10_000}, false: {text: "fine"}}[isSummary(c)]
		})
		w.start()
		for w.talk("ann", "x"); !isSummary(w.model.last()); {
			w.talk("ann", strings.Repeat("x", 300))
		}
		calls := len(w.model.history())
		w.say("bob", "a")
		wait(time.Minute)
		w.expect("bob", "~budget is used up")
		w.expectCalls(calls)
	})
}

func TestBurstWaitsForAReservationThatIsGivenBack(t *testing.T) {
	type outcome struct {
		first reaction
		then  string // what ann says in the first topic
		want  string // in the second
	}
	asks := reaction{calls: callsOf("wipe")}
	forEach(t, map[string]outcome{
		"a dead letter":                    {reaction{takes: 15 * s, err: errRefused}, "", "re: ann: b"},
		"a turn that is stopped":           {reaction{takes: time.Hour}, "/stop", "re: ann: b"},
		"a question that is stopped":       {asks, "/stop", "re: ann: b"},
		"a question that gets its yes":     {asks, "/yes", "~today's limit"},
		"a stop after a part of an answer": {reaction{text: "All of\nthe answer", calls: asks.calls}, "/stop", "~today's limit"},
	}, func(w *world, tc outcome) {
		w.withHousehold()
		w.options.Limits.RepliesPerDay = 1
		w.model.on(func(c *call) reaction { return map[int]reaction{1: tc.first}[c.n] })
		w.start()
		w.sayIn(groupTopic(1), "ann", "a")
		wait(quiet + s)
		other := bot.Chat{ID: "other", Group: true}
		w.sayIn(other, "ann", "b")
		wait(10 * s)
		w.expect("other")
		w.sayIn(groupTopic(1), "ann", tc.then)
		wait(10 * s)
		w.expect("other", tc.want)
		equal(w.t, "the replies", w.usage("ann").Replies, 1)
	})
}

func TestBurstWaitsForTokensThatAreReserved(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.TokensPerMonth = 2
		w.model.on(func(c *call) reaction { return map[int]reaction{1: {takes: time.Minute, tokens: 1}}[c.n] })
		w.start()
		w.talk("ann", "a")
		w.talk("bob", "b")
		w.talk("bob", "/retry")
		wait(2 * time.Minute)
		w.expect("bob", "~on it", "~busy", "re: b")
	})
}

func TestBurstThatWaitsForItsAskersOtherQuestionIsNoFaultOfLulls(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.options.Limits.RepliesPerDay = 1
		w.onGo("wipe")
		w.start()
		w.talkInGroup("ann", "@go")
		w.say("ann", "a")
		w.sayIn(groupTopic(1), "ann", "b")
		wait(10 * time.Minute)
		w.operate(func(tx *store.Tx) { equal(t, "the delays", tx.Reports.Delays(time.Minute, ""), store.Delays{}) })
	})
}

func TestReloadedLimitHoldsFromTheNextCallOn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.model.on(looksForEver)
		p := w.start()
		w.say("ann", "a")
		wait(quiet + 1500*ms)
		w.options.Limits.TokensPerMonth = tokensPerCall
		p.applyOptions()
		wait(time.Minute)
		w.expect("ann", "~budget is used up")
		w.expectCalls(2)
	})
}

func TestKillLosesNoCharge(t *testing.T) {
	t.Run("of the call under way", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.options.Limits.TokensPerMonth = 1000
			w.model.takes(time.Hour)
			p := w.start()
			w.talk("ann", strings.Repeat("a", 3000))
			p.kill()
			w.start()
			wait(time.Minute)
			w.expect("ann", "~budget is used up")
			w.expectCalls(1)
		})
	})
	t.Run("of the rounds before, without a limit", func(t *testing.T) {
		inWorld(t, func(w *world) {
			w.withHousehold().behave(10*s, nil)
			w.onGo("look", "page")
			p := w.start()
			w.say("ann", "go")
			wait(quiet + 15*s)
			p.kill()
			equal(t, "the tokens", w.tokensThisMonth(), 2*tokensPerCall)
		})
	})
}

func TestCallThatOutlivesItsReservationIsChargedOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.TokensPerMonth = 1_000_000
		w.model.takes(2 * s)
		p := w.start()
		w.talk("ann", "a")
		p.stall(3 * leaseTTL)
		w.start()
		wait(time.Minute)
		w.expect("ann", "re: a")
		equal(t, "the tokens", w.tokensThisMonth(), 2*tokensPerCall)
	})
}

func TestClockThatGoesBackToASpentDayBringsNoFurtherReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.RepliesPerDay = 1
		w.start()
		w.talk("ann", "a")
		w.skew.Add(int64(24 * time.Hour))
		w.model.takes(5 * s)
		w.talk("ann", "b")
		w.skew.Add(-int64(24 * time.Hour))
		wait(time.Minute)
		w.expect("ann", "re: a", "~today's limit")
	})
}

func TestBurstThatHasActedSaysSoWhenTheBudgetEnds(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.options.Limits.TokensPerMonth = 2 * tokensPerCall
		w.onGo("look", "lamp", "order")
		w.start()
		w.talk("ann", "go")
		h.expectRuns("look", "lamp")
		w.expect("ann", "~lamp: Done.\nThis month's budget is used up")
		w.expectCalls(2)
	})
}

func TestReplayThatRunsOutOfBudgetHalfwayStaysADeadLetter(t *testing.T) {
	for _, step := range []string{"look", "lamp"} {
		inWorld(t, func(w *world) {
			h := w.withHousehold()
			w.options.Limits.TokensPerMonth = 3 * tokensPerCall
			p := w.start()
			w.model.failsFirst(2, errRefused)
			w.talk("ann", "go")
			w.talk("ann", "please")
			first := w.expectLetters(2)[0]
			w.onGo(step)
			w.talk("ann", "/retry")
			w.expectLast("ann", "~budget is used up")
			w.expectCalls(3)
			equal(t, "the first letter", w.expectLetters(map[string]int{"look": 2, "lamp": 1}[step])[0].ID, first.ID)

			w.options.Limits.TokensPerMonth = 0
			p.applyOptions()
			w.talk("ann", "/retry")
			w.expectLast("ann", "done")
			equal(t, "the burst", w.model.last().burst(), "go\nplease")
			h.expectRuns(step)
			w.expectLetters(0)
		})
	}
}

func TestReplayWaitsForTheDaysReplyAndThenStaysADeadLetter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.RepliesPerDay = 1
		w.start()
		letters := w.buryEach("ann")
		w.model.takes(10 * s)
		w.talkInGroup("ann", "@newer")
		w.operate(func(tx *store.Tx) { equal(t, "the replay's fault", tx.Letters.Replay(letters[0].ID), nil) })
		wait(time.Minute)
		w.expect("group", "re: ann: newer")
		w.expectLettersUnchanged(letters)
	})
}

func TestVoiceNoteThatGetsNoAnswerIsNotTranscribed(t *testing.T) {
	inWorld(t, func(w *world) {
		const notes = 10
		transcriber := w.countTranscriptions(s)
		w.options.Limits.RepliesPerDay = 1
		w.files["note"] = "sound"
		w.start()
		for n := range notes {
			m := w.message("ann", "")
			m.Chat, m.Addressed, m.Files = groupTopic(n), true, []bot.File{{Kind: bot.Voice, Ref: "note"}}
			w.push(m)
		}
		wait(time.Minute)
		equal(t, "the transcriptions", transcriber.Load(), 1)
	})
}
