package bot_test

import (
	"testing"
	"time"

	"lull/bot"
)

func TestReminderThatIsSnoozedComesOnceMoreUnlessItIsDone(t *testing.T) {
	forEach(t, map[string]bool{"snoozed": false, "done": true}, func(w *world, done bool) {
		w.start()
		w.say("ann", "/remind 5s tea")
		w.say("ann", "/remind 1h tea")
		wait(7 * s)
		ring := w.lastPost("ann")
		w.press("ann", ring, "Snooze")
		wait(s)
		w.press("ann", ring, "Snooze")
		wait(s)
		w.expectLast("ann", "I will remind you again on 2000-01-01 00:10 (UTC).")
		rings := 2
		if done {
			w.press("ann", ring, "Done")
			rings = 1
		}
		w.jumpTo("2000-01-01 00:11:00")
		equal(w.t, "rings after the snooze", len(w.annsRings()), rings)
		w.jumpTo("2000-01-01 01:00:00")
		equal(w.t, "rings after the other reminder", len(w.annsRings()), rings+1)
	})
}

func TestReminderWithAnEndStopsThere(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "/remind every 8h for 2 days pills")
		for n := range 9 {
			w.jumpTo(time.Date(2000, 1, 1, 8*(n+1), 0, 0, 0, time.UTC).Format(time.DateTime))
		}
		equal(t, "rings", len(w.annsRings()), 6)
		w.expectLast("ann", "Reminder: pills")
		w.talk("ann", "/reminders")
		w.expectLast("ann", "~no reminders")
	})
}

func TestReminderForSomeoneElseNotifiesThemAndIsTheirsToSnooze(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo(`set_reminder {"text":"bins","when":"20s","for":"zoe"}`, `set_reminder {"text":"bins","when":"20s","for":"@Bob"}`)
		w.start()
		w.talkInGroup("bob", "@hello")
		w.talkInGroup("cat", "@hello")
		w.talkInGroup("ann", "@go")
		w.expectResults("~ann, bob, cat", "~The reminder is for bob.")
		equal(t, "whom an answer notifies", w.lastPost("group").Ping, "")
		w.talkInGroup("bob", "/reminders")
		w.expectLast("group", "~bins")
		wait(20 * s)
		ring := w.lastPost("group")
		equal(t, "whom the reminder notifies", ring.Ping+" "+ring.PingName, "bob bob")
		for person, want := range map[string]string{"cat": "~no reminder", "bob": "~again"} {
			w.press(person, ring, "Snooze")
			wait(s)
			w.expectLast("group", want)
		}
		w.jumpTo("2000-01-01 00:11:00")
		equal(t, "whom it notifies again", w.lastPost("group").Ping, "bob")
	})
}

func TestRemindersOfOneTurnAreConfirmedInOneMessage(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo(`set_reminder {"text":"tea","when":"20s"}`, `set_reminder {"text":"cake","when":"20s"}`)
		w.start()
		w.talk("ann", "go")
		w.expect("ann", "~“tea”", "~“cake”", "done") // this service splits every message at its blank lines
		pieces := w.postsIn("ann")
		equal(t, "the second piece's key", pieces[1].Key, pieces[0].Key+"1")
		w.press("ann", pieces[1], "Undo 1")
		wait(30 * s)
		w.expect("ann", "~“tea”", "~“cake”", "done", "Reminder 1 is cancelled.", "Reminder: cake")
	})
}

func TestReminderThatIsCancelledTakesItsSnoozeAlong(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "/remind daily 08:00 pills")
		w.jumpTo("2000-01-01 08:00:00")
		w.press("ann", w.lastPost("ann"), "Snooze")
		wait(s)
		w.talk("ann", "/reminders cancel 1")
		w.jumpTo("2000-01-01 08:20:00")
		equal(t, "rings", len(w.annsRings()), 1)
	})
}

func TestReminderThatItsChatRefusesIsTriedOnceAnHour(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "/remind every 10s stir")
		w.locked(func() { w.onSend = func(int, bot.Outgoing) verdict { return verdict{err: errRefused} } })
		wait(2 * time.Minute)
		w.expectLetters(3)
		w.locked(func() { w.onSend = func(int, bot.Outgoing) verdict { return verdict{} } })
		w.jumpTo("2000-01-01 01:01:00")
		wait(30 * s)
		equal(t, "its ringing again", len(w.annsRings()) >= 3, true)
	})
}
