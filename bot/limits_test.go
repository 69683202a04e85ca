package bot_test

import (
	"strings"
	"testing"
	"time"

	"lull/bot"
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
