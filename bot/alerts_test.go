package bot_test

import (
	"errors"
	"testing"
	"time"

	"lull/bot"
)

func TestAlertSaysWhoWasNotAnsweredAndWhy(t *testing.T) {
	type loss struct {
		happen        func(w *world)
		alert, button string
	}
	forEach(t, map[string]loss{
		"a private chat": {func(w *world) {
			m := w.message("17", "a")
			m.AuthorName = "Ann Lee"
			w.push(m)
		}, "Ann Lee got no answer. The cause was: HTTP 403", "Retry"},
		"a group": {func(w *world) {
			m := w.message("17", "a")
			m.AuthorName, m.Title, m.Chat, m.Addressed = "Ann Lee", "Chess club", bot.Chat{ID: "-5", Group: true}, true
			w.push(m)
		}, "Ann Lee got no answer in Chess club. The cause was: HTTP 403", "Retry"},
		"a send": {func(w *world) {
			w.model.takes(0)
			w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {err: errHangUp}}[try] }
			w.say("ann", "a")
		}, "An answer to ann may not have arrived. The cause was: connection reset", "Resend"},
		"an event": {func(w *world) {
			w.push(bot.Undecodable{Key: "1", Err: errors.New("bad JSON")})
		}, "Something that came from chat could not be read. The cause was: bad JSON", ""},
	}, func(w *world, tc loss) {
		w.attachment.Owners = []string{"owner", "second owner"}
		w.model.failsFirst(1, errRefused)
		tc.happen(w)
		w.start()
		w.start()
		wait(20 * s)
		for _, owner := range w.attachment.Owners {
			w.expect(owner, tc.alert)
			equal(w.t, "the button", w.lastPost(owner).firstButton().Label, tc.button)
		}
	})
}

// alertOfALostAnswer has the model fail for ann so many times, and returns the owner's alert.
func (w *world) alertOfALostAnswer(failures int) post {
	w.attachment.Owners = []string{"owner"}
	w.model.failsFirst(failures, errRefused)
	w.start()
	w.talk("ann", "a")
	wait(2 * s)
	return w.lastPost("owner")
}

func TestAlertsRetryButtonActsOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		alert := w.alertOfALostAnswer(1)
		apology := w.lastPost("ann")
		w.press("owner", alert, "Retry")
		w.press("owner", alert, "Retry")
		wait(time.Minute)
		w.press("ann", apology, "Retry")
		wait(time.Minute)
		w.expect("owner", "~ann got no answer", "I'm on it.", "~dealt with already")
		w.expect("ann", "~couldn't get an answer", "re: a", "~dealt with already")
		w.expectCalls(2)
	})
}

func TestOldRetryButtonLeavesALaterLetterAlone(t *testing.T) {
	inWorld(t, func(w *world) {
		alert := w.alertOfALostAnswer(2)
		for range 2 {
			w.press("owner", alert, "Retry")
			wait(time.Minute)
		}
		w.expectLast("owner", "~dealt with already")
		w.expectLetters(1)
		wait(15 * time.Minute)
		w.press("owner", w.lastPost("owner"), "Retry")
		wait(time.Minute)
		w.expectLast("ann", "re: a")
	})
}

func TestOnlyAnOwnerRetriesAnotherChatsLetter(t *testing.T) {
	inWorld(t, func(w *world) {
		alert := w.alertOfALostAnswer(1)
		w.talk("bob", alert.Buttons[0].Command)
		w.expect("bob", "~nothing of yours")
		w.expectLetters(1)
	})
}

func TestAlertsResendButtonActsOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {err: errRefused}}[try] }
		alert := w.alertOfALostAnswer(0)
		for range 2 {
			w.press("owner", alert, "Resend")
			wait(time.Minute)
		}
		w.expect("ann", "~couldn't deliver", "re: a")
	})
}

func TestEveryLetterIsAlertedOrCounted(t *testing.T) {
	type losses struct{ people, alerts []string }
	forEach(t, map[string]losses{
		"two of one person": {[]string{"bob", "bob"}, []string{"~ann", "~bob", "~bob"}},
		"five of as many":   {[]string{"b1", "b2", "b3", "b4", "b5"}, []string{"~ann", "~b3", "~b4", "~2 "}},
	}, func(w *world, tc losses) {
		w.alertOfALostAnswer(99)
		for _, person := range tc.people {
			w.talk(person, "a")
		}
		wait(16 * time.Minute)
		w.expect("owner", tc.alerts...)
	})
}
