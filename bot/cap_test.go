package bot_test

import (
	"testing"
	"time"

	"lull/bot"
)

func TestTypingHoldsTheCommit(t *testing.T) {
	const longCap = 30 * s
	type typing struct {
		at          []time.Duration // the turn runs from 1.5 s to 4.5 s
		by          string
		maxRestarts int
		want        time.Duration
	}
	forEach(t, map[string]typing{
		"until it lapses":        {[]time.Duration{4 * s}, "ann", 2, 14 * s},
		"while it is renewed":    {[]time.Duration{4 * s, 12 * s}, "ann", 2, 22 * s},
		"up to the cap":          {[]time.Duration{4 * s, 12 * s, 20 * s, 28 * s}, "ann", 2, longCap},
		"never for a final turn": {[]time.Duration{4 * s}, "ann", 0, 4500 * ms},
		"only the asker's":       {[]time.Duration{4 * s}, "bob", 2, 4500 * ms},
	}, func(w *world, tc typing) {
		w.rules.Window.MaxWait, w.rules.MaxRestarts = longCap, tc.maxRestarts
		w.model.takes(3 * s)
		w.start()
		first := w.sayInGroup("ann", "@a")
		for _, at := range tc.at {
			wait(time.Until(first.Sent.Add(at)))
			w.showTyping(first.Chat, tc.by)
		}
		wait(time.Minute)
		w.expect("group", "re: ann: a")
		w.expectCalls(1)
		equal(w.t, "the wait", w.lastPost("group").at.Sub(first.Sent), tc.want)
	})
}

func TestLineThatWasBeingTypedJoinsTheHeldAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.Window.MaxWait = 30 * s
		w.model.takes(2 * s)
		w.start()
		first := w.talk("ann", "a")
		w.showTyping(first.Chat, "ann")
		wait(8 * s)
		last := w.say("ann", "b")
		wait(time.Minute)
		w.expect("ann", "re: a+b")
		equal(t, "the wait", w.lastPost("ann").at.Sub(last.Sent), quiet+2*s)
	})
}

func TestHeldAnswerHoldsNoSlot(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.Window.MaxWait, w.options.Concurrency = 30*s, 1
		w.model.takes(2 * s)
		w.start()
		w.showTyping(w.talk("ann", "a").Chat, "ann")
		w.expectPrompt("bob", quiet+2*s)
		w.expect("ann")
	})
}

func TestNudgesPastTheCapThrowNoSlowAnswerAway(t *testing.T) {
	type nudges struct {
		at    []time.Duration
		first string
		after time.Duration
	}
	forEach(t, map[string]nudges{
		"all past the cap":     {[]time.Duration{45 * s, 50 * s, 55 * s}, "re: question", quiet + 60*s},
		"one before the cap":   {[]time.Duration{20 * s, 40 * s, 60 * s}, "re: question+hello?", 20*s + quiet + 60*s},
		"one just before that": {[]time.Duration{29 * s, 31 * s, 60 * s}, "re: question+hello?", 90 * s},
	}, func(w *world, tc nudges) {
		w.rules.Window.MaxWait, w.rules.MaxRestarts = 30*s, 10
		w.model.on(func(*call) reaction { return reaction{takes: 60 * s, grows: true} })
		w.start()
		question := w.say("ann", "question")
		for _, at := range tc.at {
			wait(time.Until(question.Sent.Add(at)))
			w.say("ann", "hello?")
		}
		wait(5 * time.Minute)
		w.expect("ann", tc.first, "~hello?+hello?")
		equal(w.t, "the wait", w.postsIn("ann")[0].at.Sub(question.Sent), tc.after)
	})
}

func TestCapOutlastsARestartOfTheProcess(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(10 * s)
		p := w.start()
		w.talk("ann", "a")
		p.kill()
		wait(maxWait)
		w.start()
		wait(2 * s)
		w.say("ann", "hello?")
		wait(time.Minute)
		w.expect("ann", "re: a", "re: hello?")
	})
}

func TestCapStartsAfreshWhenNoTurnIsRunning(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(20 * s)
		w.start()
		w.talk("bob", "takes the slot")
		w.say("ann", "a")
		wait(18500 * ms)
		for _, text := range []string{"b", "c", "d"} { // the slot is free from the second on
			w.say("ann", text)
			wait(s)
		}
		wait(time.Minute)
		w.expect("ann", "re: a+b+c+d")
		w.expectCalls(2)
	})
}

func TestEditThatAFinalTurnMissedIsANewMessage(t *testing.T) {
	type final struct {
		maxRestarts int
		editAfter   time.Duration
	}
	forEach(t, map[string]final{"out of restarts": {0, s}, "past the cap": {2, maxWait}}, func(w *world, tc final) {
		w.rules.MaxRestarts = tc.maxRestarts
		w.model.takes(10 * s)
		w.start()
		w.say("ann", "cook")
		fish := w.talk("ann", "trout")
		wait(tc.editAfter)
		w.edit(fish, "cod")
		w.edit(fish, "salmon")
		wait(time.Minute)
		w.edit(fish, "salmon") // delivered again
		w.push(fish)
		wait(time.Minute)
		w.expect("ann", "re: cook+trout", "re: salmon")
		w.expectHistory("cook\ntrout", "re: cook+trout", "salmon", "re: salmon")
	})
}

func TestMessageDeletedDuringAFinalTurnStaysOutOfTheHistory(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.MaxRestarts = 0
		w.model.on(func(*call) reaction { return reaction{takes: 3 * s, text: "fine"} })
		w.start()
		w.say("ann", "a")
		secret := w.talk("ann", "secret")
		w.push(bot.Deletion{Chat: secret.Chat, ID: secret.ID})
		w.expectHistory("a", "fine")
	})
}

func TestTypingHoldsTheWindowOpen(t *testing.T) {
	for _, headStart := range []bool{false, true} {
		inWorld(t, func(w *world) {
			w.rules.HeadStart = headStart
			w.start()
			typing := func(person string) { w.push(bot.Typing{Chat: bot.Chat{ID: "ann"}, Author: person, Lasts: 10 * s}) }
			w.say("ann", "a")
			typing("ann")
			wait(4 * s)
			last := w.say("ann", "b")
			typing("somebody else")
			wait(time.Minute)
			equal(t, "the wait after typing ended", w.postsIn("ann")[0].at.Sub(last.Sent), quiet)

			last = w.say("ann", "c")
			typing("ann")
			wait(time.Minute)
			equal(t, "the longest wait", w.postsIn("ann")[1].at.Sub(last.Sent), maxWait)
		})
	}
}

func TestNobodyCanStallAReply(t *testing.T) {
	for name, tc := range map[string]struct {
		gap       time.Duration
		headStart bool
		want      time.Duration
	}{
		"never pauses":                  {400 * ms, false, maxWait + 3*s},
		"never pauses, head start":      {400 * ms, true, maxWait + 3*s},
		"always interrupts":             {2300 * ms, false, maxWait + 3*s},
		"always interrupts, head start": {2300 * ms, true, maxWait + 3*s},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.rules.HeadStart = tc.headStart
				w.model.takes(3 * s)
				w.start()
				began := time.Now()
				for time.Since(began) < 12*s {
					w.say("ann", "x")
					wait(tc.gap)
				}
				equal(t, "the first wait", w.postsIn("ann")[0].at.Sub(began), tc.want)
			})
		})
	}
}
