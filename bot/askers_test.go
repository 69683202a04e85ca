package bot_test

import (
	"fmt"
	"testing"
	"time"

	"lull/bot"
)

func TestEachAskerGetsTheirOwnAnswerInTurn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(3 * s)
		w.start()
		w.sayInGroup("ann", "@a")
		wait(100 * ms)
		bob := w.sayInGroup("bob", "@b")
		wait(s)
		ann := w.sayInGroup("ann", "a2")
		wait(s) // bob's turn is running
		cy := w.sayInGroup("cy", "@c")
		wait(time.Minute)
		w.expect("group", "re: bob: b", "re: ann: a+ann: a2", "re: cy: c")
		posts, calls := w.postsIn("group"), w.expectCalls(3)
		for i, asked := range []bot.Message{bob, ann, cy} {
			equal(t, "the answer's place", posts[i].ReplyTo, asked.ID)
			equal(t, "the call's start", calls[i].start.Sub(bob.Sent), quiet+time.Duration(i)*3*s)
		}
		equal(t, "the second prompt", calls[1].talk(), "bob: b\nre: bob: b\nann: a\nann: a2")
	})
}

func TestOnlyTheAskersOwnChangesOutdateTheirTurn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(3 * s)
		w.start()
		w.sayInGroup("ann", "@a")
		wait(2 * s)
		w.edit(w.sayInGroup("bob", "@b"), "B")
		gone := w.sayInGroup("cy", "@c")
		w.push(bot.Deletion{Chat: gone.Chat, ID: gone.ID})
		wait(s)
		equal(t, "cancelled by others", w.model.last().cancelled, false)
		w.sayInGroup("ann", "a2")
		wait(time.Minute)
		w.expect("group", "re: bob: B", "re: ann: a+ann: a2")
	})
}

func TestOneAskersFailureIsTheirsAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{20 * s}
		w.model.on(func(c *call) reaction { return map[string]reaction{"ann: a": {err: errDown}}[c.burst()] })
		w.start()
		ann := w.sayInGroup("ann", "@a")
		wait(2 * s)
		w.sayInGroup("bob", "@b")
		wait(quiet)
		w.expect("group", "re: bob: b")
		w.expectCalls(2) // ann's backoff is not cut short
		wait(time.Minute)
		equal(t, "the letter", w.expectLetters(1)[0].Text(), "ann: a")
		apology := w.lastPost("group")
		equal(t, "the apology's place", apology.ReplyTo, ann.ID)

		w.model.takes(0)
		w.press("bob", apology, "Retry")
		wait(time.Minute)
		w.expectLast("group", "~nothing of yours")
		w.press("ann", apology, "Retry")
		wait(time.Minute)
		w.expectLast("group", "re: ann: a")
	})
}

func TestStopAndNewInAGroup(t *testing.T) {
	type order struct {
		by, command string
		want        []string
	}
	forEach(t, map[string]order{
		"/stop by the one being answered": {"ann", "/stop", []string{"Stopped.", "re: bob: b"}},
		"/stop by one who waits":          {"bob", "/stop", []string{"Stopped.", "re: ann: a"}},
		"/stop by a bystander":            {"cy", "/stop", []string{"~nothing to stop", "re: ann: a", "re: bob: b"}},
		"/stop by an owner":               {"owner", "/stop", []string{"Stopped."}},
		"/new by a member":                {"bob", "/new", []string{"~Only an owner", "re: ann: a", "re: bob: b"}},
		"/forget by a member":             {"bob", "/forget", []string{"~Only an owner", "re: ann: a", "re: bob: b"}},
		"/new by an owner":                {"owner", "/new", []string{"~new conversation"}},
	}, func(w *world, tc order) {
		w.attachment.Owners = []string{"owner"}
		w.model.takes(5 * s)
		w.start()
		w.sayInGroup("ann", "@a")
		wait(s)
		w.sayInGroup("bob", "@b")
		wait(2 * s)
		w.sayInGroup(tc.by, tc.command)
		wait(time.Minute)
		w.expect("group", tc.want...)
	})
}

func TestStopInAGroupDropsOnlyTheSendersParts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.chatPace = 5 * s
		w.model.on(func(c *call) reaction { return reaction{text: fmt.Sprintf("%[1]s1\n\n%[1]s2", c.burst())} })
		w.start()
		w.sayInGroup("ann", "@a")
		wait(s)
		w.sayInGroup("bob", "@b")
		wait(2 * s)
		w.sayInGroup("ann", "/stop")
		wait(time.Minute)
		w.expect("group", "ann: a1", "bob: b1", "bob: b2", "Stopped.")
	})
}

func TestCrossingLineInAGroupNeedsNoMention(t *testing.T) {
	type line struct {
		crossed   bot.Crossed
		after     time.Duration
		by, quote string
		answered  bool
	}
	forEach(t, map[string]line{
		"with replace":            {bot.ReplaceCrossed, s, "ann", "", true},
		"with keep":               {bot.KeepCrossed, s, "ann", "", true},
		"too late":                {bot.ReplaceCrossed, 3 * s, "ann", "", false},
		"from somebody else":      {bot.ReplaceCrossed, s, "bob", "", false},
		"in reply to a neighbour": {bot.ReplaceCrossed, s, "ann", "bob's line", false},
	}, func(w *world, tc line) {
		w.options.Crossed, w.canRemove = tc.crossed, true
		w.start()
		first := w.sayInGroup("ann", "@a")
		wait(quiet + tc.after)
		m := w.message(tc.by, "and b")
		m.Chat, m.Quote = first.Chat, tc.quote
		w.push(m)
		wait(time.Minute)
		if tc.answered {
			w.expectShown("group", "re: ann: a", "re: ann: and b")
		} else {
			w.expectShown("group", "re: ann: a")
		}
	})
}

func TestEachAskerCrossesTheirOwnReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		w.sayInGroup("ann", "@a")
		wait(s)
		w.sayInGroup("bob", "@b")
		wait(2 * s)
		w.sayInGroup("ann", "and a2")
		wait(time.Minute)
		w.expectShown("group", "re: ann: a", "re: bob: b", "re: ann: and a2")
	})
}

func TestEachWaitingAskerIsToldOfTheDelayAtTheirMessage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(*call) reaction { return reaction{takes: time.Hour, silent: true} })
		w.start()
		told := map[string]int{}
		for _, person := range []string{"ann", "bob", "cy"} {
			told[w.sayInGroup(person, "@x").ID] = 0
			wait(2 * s)
		}
		wait(5 * time.Minute)
		for _, p := range w.postsIn("group") {
			told[p.ReplyTo]++
		}
		equal(t, "the notices by message", fmt.Sprint(told), "map[1:1 2:1 3:1]")
	})
}
