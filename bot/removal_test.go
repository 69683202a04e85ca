package bot_test

import (
	"testing"
	"time"

	"lull/bot/failure"
)

func TestRemovalOutcomes(t *testing.T) {
	const always = 1000
	type outcome struct {
		verdict   verdict
		times     int
		bothStay  bool
		low, high time.Duration // how much the new reply is delayed
	}
	pauseOf := func(d time.Duration) verdict {
		return verdict{err: &failure.Error{Class: failure.NotYet, RetryAfter: d}}
	}
	forEach(t, map[string]outcome{
		"slow":                    {verdict{takes: 3 * s}, 1, false, 3 * s, 3 * s},
		"refused":                 {verdict{err: errRefused}, always, true, 0, 0},
		"failing briefly":         {verdict{err: errDown}, 3, false, s, 10 * s},
		"failing for 10 s":        {verdict{err: errDown}, always, true, 10 * s, 11 * s},
		"failing slowly":          {verdict{takes: 9 * s, err: errDown}, always, true, 9 * s, 11 * s},
		"hanging":                 {verdict{takes: time.Hour, err: errHangUp}, always, true, 10 * s, 11 * s},
		"lost on the way":         {verdict{err: errHangUp}, 1, false, 0, 3 * s},
		"done, its verdict lost":  {verdict{posted: true, err: errHangUp}, 1, false, 0, 3 * s},
		"asked to pause":          {pauseOf(4 * s), 1, false, 4 * s, 5 * s},
		"asked to pause for long": {pauseOf(time.Minute), 1, true, 0, 11 * s},
		"without a connection":    {verdict{err: errOffline}, 5, false, 10 * s, 2 * time.Minute},
	}, func(w *world, tc outcome) {
		w.canRemove = true
		w.onRemove = func(try int, _ string) verdict { return map[bool]verdict{true: tc.verdict}[try <= tc.times] }
		if !tc.bothStay {
			w.forbidTwoAtOnce("re: a")
		}
		w.start()
		w.talk("ann", "a")
		b := w.say("ann", "and b")
		wait(3 * time.Minute)
		if tc.bothStay {
			w.expectShown("ann", "re: a", "re: a+and b")
		} else {
			w.expectShown("ann", "re: a+and b")
		}
		within(w.t, "the delay", w.lastPost("ann").at.Sub(b.Sent)-quiet, tc.low, tc.high)
		w.expectLetters(0)
	})
}

func TestRemovalIsPacedLikeASend(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.chatPace = 5 * s
		w.start()
		w.talk("ann", "a")
		w.say("ann", "and b")
		wait(time.Minute)
		posts := w.postsIn("ann")
		equal(t, "the wait for the removal", posts[0].removed.Sub(posts[0].at), w.chatPace)
		equal(t, "the wait for the new reply", posts[1].at.Sub(posts[0].removed), w.chatPace)
	})
}

func TestStopAndForgetDropTheNewReplyButNotTheRemoval(t *testing.T) {
	for command, told := range map[string]string{"/stop": "Stopped.", "/forget": "~erased"} {
		inWorld(t, func(w *world) {
			w.canRemove = true
			w.chatPace = 10 * s
			w.start()
			w.talk("ann", "a")
			w.talk("ann", "and b")
			w.say("ann", command)
			wait(time.Minute)
			w.expectShown("ann", told)
		})
	}
}

func TestKillAtAnyStepOfAReplacementLeavesOneReply(t *testing.T) {
	killAtEachStep(t, func(w *world, arm func()) {
		w.canRemove = true
		w.canFind = true
		w.forbidTwoAtOnce("re: a")
		w.start()
		w.talk("ann", "a")
		arm()
		w.say("ann", "without meat")
		w.keepRunning(20 * s)
		w.expectShown("ann", "re: a+without meat")
	})
}
