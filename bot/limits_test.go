package bot_test

import (
	"strings"
	"testing"
	"time"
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
		tomorrow := "~" + time.Now().AddDate(0, 0, 1).Format("2 January at 00:00")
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
		w.expect("ann", "re: a+b", "~budget is used up. I can answer again on 1 ")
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
