package bot_test

import (
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

// Each case gives the first tries at sending "one" a verdict; "two" is the answer's second part.
func TestSendOutcomes(t *testing.T) {
	var (
		limited   = verdict{err: &failure.Error{Class: failure.NotYet, RetryAfter: 30 * s}}
		arrived   = verdict{err: errHangUp, posted: true}
		vanished  = verdict{err: errHangUp}
		malformed = verdict{err: &failure.Error{Class: failure.Adjust}}
	)
	for name, tc := range map[string]struct {
		verdict         verdict
		times           int
		canFind, resend bool
		want            []string
		letters         int
	}{
		"rate limits use no attempts": {verdict: limited, times: 9, want: []string{"one", "two"}},
		"an outage uses no attempts":  {verdict: verdict{err: errOffline}, times: 9, want: []string{"one", "two"}},
		"retryable":                   {verdict: verdict{err: errDown}, times: 3, want: []string{"one", "two"}},
		"retryable for too long":      {verdict: verdict{err: errDown}, times: 4, want: []string{"two", "~/resend"}, letters: 1},
		"refused":                     {verdict: verdict{err: errRefused}, times: 1, want: []string{"two", "~/resend"}, letters: 1},
		"formatting refused":          {verdict: malformed, times: 1, want: []string{"one", "two"}},
		"plain text refused too":      {verdict: malformed, times: 2, want: []string{"two", "~/resend"}, letters: 1},
		"unsure, ask":                 {verdict: arrived, times: 1, want: []string{"one", "two", "~/resend"}, letters: 1},
		"unsure, resend":              {verdict: arrived, times: 1, resend: true, want: []string{"one", "one", "two"}},
		"unsure, found":               {verdict: arrived, times: 1, canFind: true, want: []string{"one", "two"}},
		"unsure, absent":              {verdict: vanished, times: 3, canFind: true, want: []string{"one", "two"}},
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.canFind, w.attachment.ResendUnsure = tc.canFind, tc.resend
				w.model.on(func(*call) reaction { return reaction{text: "one\n\ntwo"} })
				w.onSend = func(try int, _ bot.Outgoing) verdict { return map[bool]verdict{true: tc.verdict}[try <= tc.times] }
				w.start()
				w.say("ann", "a")
				wait(7 * time.Minute)
				w.expect("ann", tc.want...)
				w.expectLetters(tc.letters)
				w.expectCalls(1)
				equal(t, "plain", w.postsIn("ann")[0].Plain, tc.verdict == malformed && tc.times == 1)
			})
		})
	}
}

func TestResendSendsTheDeadPartsInOrderOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(*call) reaction { return reaction{text: "one\n\ntwo"} })
		// The third try is the first notice, which is sent again.
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[bool]verdict{true: {err: errHangUp}}[try <= 3] }
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.talk("ann", "/resend")
		w.talk("ann", "/resend")
		w.expect("ann", "~/resend", "one", "two", "~nothing")
		w.expectLetters(0)
	})
}

func TestRefusedNoticeIsDropped(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{err: errRefused} }
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.expectLetters(1)
		w.locked(func() { equal(t, "tries", w.tries, 2) })
		equal(t, "log lines", len(w.logged("dropped")), 1)
	})
}

func TestAnEarlierIdenticalAnswerIsNotTakenForTheUnsureOne(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canFind = true
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: errHangUp}}[try] }
		w.start()
		w.talk("ann", "same")
		w.talk("ann", "same")
		wait(time.Minute)
		w.expect("ann", "re: same", "re: same")
	})
}

func TestLastAttemptIsLookedForBeforeItIsCalledDead(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canFind, w.options.RetrySchedule = true, nil
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{err: errHangUp, posted: true} }
		w.start()
		w.talk("ann", "a")
		w.expect("ann", "re: a")
		w.expectLetters(0)
	})
}

func TestSendCutOffByShutdownIsUnsure(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {takes: time.Hour}}[try] }
		p := w.start()
		w.talk("ann", "a")
		p.stop()
		w.start()
		wait(s)
		w.expect("ann", "re: a", "~/resend")
	})
}

func TestAnswerFollowsAChatThatMoved(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(_ int, out bot.Outgoing) verdict {
			return map[string]verdict{"group": {err: &bot.MovedError{To: "super"}}}[out.Chat.ID]
		}
		w.start()
		w.sayInGroup("ann", "@a")
		wait(quiet + s)
		w.expect("super", "re: ann: a")
		equal(t, "the stale reference", w.postsIn("super")[0].ReplyTo, "")
	})
}

func TestRetryLeavesAnUnsurePartAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {err: errHangUp, posted: true}}[try] }
		w.start()
		for _, text := range []string{"a", "b", "/retry"} {
			w.talk("ann", text)
		}
		w.expect("ann", "re: a", "~/resend", "re: b", "re: b")
	})
}
