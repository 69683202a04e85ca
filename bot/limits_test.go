package bot_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/notice"
	"lull/internal/testkit/deadletters"
	"lull/store"
)

func TestDailyLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.RepliesPerDay, w.attachment.Owners = 1, []string{"owner"}
		w.start()
		for _, text := range []string{"a", "b", "c"} {
			w.talk("ann", text)
			w.talk("owner", text)
		}
		w.talk("ann", "/retry")
		w.talk("ann", "/usage")
		tomorrow := "~" + time.Now().AddDate(0, 0, 1).Format("2006-01-02 00:00")
		w.expect("ann", "re: a", tomorrow, tomorrow, "~Today: 1 answer, 100 tokens")
		w.expect("owner", "re: a", "re: b", "re: c")

		w.sayInGroup("ann", "@d")
		w.sayInGroup("bob", "@e")
		wait(time.Minute)
		w.expect("group", "re: bob: e")
		w.skew.Add(int64(24 * time.Hour))
		w.talk("ann", "f")
		w.expectLast("ann", "re: f")
	})
}

func TestMonthlyLimitCountsDiscardedGenerations(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.TokensPerMonth = 2 * tokensPerCall
		w.model.takes(2 * s)
		w.start()
		for _, texts := range [][]string{{"a", "b"}, {"c"}, {"d"}} {
			for _, text := range texts {
				w.talk("ann", text)
			}
			wait(time.Minute)
		}
		w.expect("ann", "re: a+b", "~budget is used up. I can answer again on 2000-02-01 00:00")
		w.skew.Add(int64(32 * 24 * time.Hour))
		w.talk("ann", "e")
		wait(time.Minute)
		w.expectLast("ann", "re: e")
	})
}

func TestWaitingLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.WaitingChars = 10
		w.start()
		w.talk("ann", strings.Repeat("x", 11))
		for _, text := range []string{"ééééé", "bbbb", "cc", "dd"} {
			w.say("ann", text)
		}
		wait(time.Minute)
		w.talk("ann", "ee")
		w.expect("ann", "~the limit is 10", "~until I've answered", "re: ééééé+bbbb", "re: ee")
	})
}

func TestWaitingLimitCountsQuotesAndEdits(t *testing.T) {
	type carrier struct {
		send func(w *world, first bot.Message)
		want []string
	}
	quoting := func(chars int) func(*world, bot.Message) {
		return func(w *world, _ bot.Message) {
			m := w.message("ann", "b")
			m.Quote = strings.Repeat("é", chars)
			w.push(m)
		}
	}
	editing := func(chars int) func(*world, bot.Message) {
		return func(w *world, first bot.Message) { w.edit(first, strings.Repeat("é", chars)) }
	}
	forEach(t, map[string]carrier{
		"a quote that fits":      {quoting(18), []string{"~éé"}},
		"a quote that does not":  {quoting(19), []string{"~Too much is waiting", "re: a"}},
		"an edit that fits":      {editing(20), []string{"~re: éé"}},
		"an edit that does not":  {editing(21), []string{"~20", "re: a"}},
		"an edit of a lost line": {func(w *world, _ bot.Message) { editing(20)(w, w.message("ann", "")) }, []string{"~Too much is waiting", "re: a"}},
		"a quote that waits": {func(w *world, first bot.Message) {
			quoting(18)(w, first)
			w.say("ann", "c")
		}, []string{"~Too much is waiting", "~éé"}},
		"a repeat of what waits": {func(w *world, first bot.Message) {
			quoting(18)(w, first)
			w.push(first)
		}, []string{"~éé"}},
	}, func(w *world, tc carrier) {
		w.options.Limits.WaitingChars = 20
		w.start()
		tc.send(w, w.say("ann", "a"))
		wait(time.Minute)
		w.expect("ann", tc.want...)
	})
}

func TestEditCannotCarryMoreThanTheLimitIntoAPrompt(t *testing.T) {
	forEach(t, map[string]error{"of an answered message": nil, "of a dead one": errRefused}, func(w *world, err error) {
		w.options.Limits.WaitingChars = 20
		w.model.failsFirst(1, err)
		w.start()
		w.edit(w.talk("ann", "a"), strings.Repeat("x", 1000))
		w.talk("ann", "/retry")
		equal(w.t, "the prompt", w.expectCalls(2)[1].burst(), "a")
	})
}

// buryEach leaves a dead letter for each person, and a model that works again.
func (w *world) buryEach(people ...string) []store.DeadLetter {
	w.model.failsFirst(len(people), errRefused)
	for _, person := range people {
		w.talk(person, "from "+person)
	}
	return w.expectLetters(len(people))
}

func (w *world) expectLettersUnchanged(want []store.DeadLetter) {
	w.t.Helper()
	if got := w.letters(); !reflect.DeepEqual(got, want) {
		w.t.Errorf("the letters are %+v, want %+v", got, want)
	}
}

func TestReplayedWorkThatTheBudgetRefusesStaysADeadLetter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency, w.attachment.Owners = 1, []string{"owner"}
		first := w.start()
		letters := w.buryEach("ann", "bob", "cat", "cat")
		wait(time.Hour)
		alerts := len(w.texts("owner"))
		first.stop()

		w.operate(func(tx *store.Tx) {
			w.options.Limits.TokensPerMonth = tx.Spending.TokensThisMonth() + tokensPerCall
			equal(t, "the replay's fault", tx.Letters.Replay(letters[0].ID), nil)
		})
		wait(s)
		w.operate(func(tx *store.Tx) { deadletters.ReplayAll(tx, store.KindTurn) })
		w.say("bob", "newer")
		second := w.start()
		wait(time.Hour)
		w.expectLast("ann", "re: from ann")
		w.expectLast("bob", "~budget is used up")
		w.expectLettersUnchanged(letters[1:])
		equal(t, "the alerts", len(w.texts("owner")), alerts)
		second.stop()

		w.options.Limits.TokensPerMonth = 0
		w.start()
		w.talk("bob", "/retry")
		w.talk("cat", "/retry")
		w.expectLast("bob", "re: from bob")
		w.expectLast("cat", "re: from cat+from cat")
		w.expectLetters(0)
	})
}

func TestReplayedWorkLeftOverFromAFinalTurnStaysADeadLetter(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.RepliesPerDay, w.rules.MaxRestarts = 1, 0
		w.start()
		letters := w.buryEach("ann")
		w.model.takes(10 * s)
		w.say("ann", "newer")
		wait(quiet + s)
		w.say("ann", "/retry")
		wait(s)
		w.expectLetters(0)
		wait(time.Minute)
		w.expect("ann", "~/retry", "re: newer", "~today's limit")
		w.expectLettersUnchanged(letters)
	})
}

func TestAnAlertsButtonReplaysNothingForSomeoneWhoHasLostAccess(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"owner"}
		first := w.start()
		letters := w.buryEach("ann")
		wait(time.Minute)
		first.stop()
		w.attachment.Allow = nil
		w.start()
		wait(s)
		w.press("owner", w.lastPost("owner"), notice.RetryButton.Text().String())
		wait(time.Minute)
		w.expectLast("owner", "~no longer has access")
		w.expectLettersUnchanged(letters)
	})
}
