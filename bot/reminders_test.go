package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/internal/schedule"
)

// A world's clock starts on Saturday 2000-01-01 at 00:00 UTC.

func zoneNamed(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, known := schedule.Zone(name)
	if !known {
		t.Fatalf("there is no zone %s", name)
	}
	return zone
}

// jumpTo sets the wall clock, and lets lull look at it.
func (w *world) jumpTo(utc string) {
	w.t.Helper()
	at, err := time.Parse(time.DateTime, utc)
	if err != nil {
		w.t.Fatal(err)
	}
	w.skew.Store(int64(time.Until(at)))
	wait(3 * s)
}

func (w *world) annsRings() []string {
	return slices.DeleteFunc(w.texts("ann"), func(text string) bool { return !strings.HasPrefix(text, "Reminder: ") })
}

func TestRemindTakesTimesAsPeopleTypeThem(t *testing.T) {
	const usage = "~Give a time and a text"
	cases := [][2]string{
		{"20m tea", "01-01 00:20 (UTC): tea"},
		{"20m, 2 eggs", "01-01 00:20 (UTC): 2 eggs"},
		{"20m weekly report", "01-01 00:20 (UTC): weekly report"},
		{"1h 30m Tea", "01-01 01:30 (UTC): Tea"},
		{"me in 1 hour and 30 minutes to call Mum", "01-01 01:30 (UTC): call Mum"},
		{"in an hour tea", "01-01 01:00 (UTC): tea"},
		{"me to call Mum in 20 minutes", "01-01 00:20 (UTC): call Mum"},
		{"call Mum tomorrow at 6 pm", "01-02 18:00 (UTC): call Mum"},
		{"8:00 pills", "01-01 08:00 (UTC): pills"},
		{"at 8 pills", "01-01 08:00 (UTC): pills"},
		{"8:30 PM pills", "01-01 20:30 (UTC): pills"},
		{"tomorrow dentist", "01-02 09:00 (UTC): dentist"},
		{"tomorrow at 14 dentist", "01-02 14:00 (UTC): dentist"},
		{"at 8pm tomorrow dentist", "01-02 20:00 (UTC): dentist"},
		{"2000-01-05 08:00 dentist", "01-05 08:00 (UTC): dentist"},
		{"2000-01-05T08:00\ndentist", "01-05 08:00 (UTC): dentist"},
		{"on Monday at 7:15 bins", "01-03 07:15 (UTC): bins"},
		{"saturday 0:00 bins", "01-08 00:00 (UTC): bins"},
		{"daily 08:00 pills", "01-01 08:00 (UTC): pills\nIt repeats every day."},
		{"08:00 daily pills", "01-01 08:00 (UTC): pills\nIt repeats every day."},
		{"every weekday at 8am pills", "01-03 08:00 (UTC): pills\nIt repeats from Monday to Friday."},
		{"every Tuesday 19:00 bins", "01-04 19:00 (UTC): bins\nIt repeats every week."},
		{"in 3 days at 9 call the bank", "01-04 09:00 (UTC): call the bank"},
		{"every Monday and Thursday 7am gym", "01-03 07:00 (UTC): gym\nIt repeats every week on Monday, Thursday."},
		{"tomorrow at 5 dentist", "~“at 5” can mean 5:00am or 5:00pm"},
		{"every few weeks bins", "~I can't keep to “every few weeks”"},
		{"", usage},
		{"20m", usage},
		{"20 tea", usage},
		{"soon tea", usage},
		{"2000-01-05 08:00", usage},
		{"2000-01-05 25:00 dentist", "~I don't understand “25:00”"},
		{"2000-02-30 08:00 dentist", "~I don't understand “2000-02-30”"},
		{"1999-12-31 08:00 party", "That time is in the past."},
		{"2100-01-01 party", "That time is too far away."},
		{"20m " + strings.Repeat("é", 501), "A reminder can have 500 characters."},
		{"20m " + strings.Repeat("tea ", 1000), "A reminder can have 500 characters."},
	}
	inWorld(t, func(w *world) {
		w.start()
		for i, c := range cases {
			person := fmt.Sprint("person", i)
			w.say(person, "/remind "+c[0])
			w.say(person, "/reminders")
			wait(100 * ms)
			texts := w.texts(person)
			refused := matches(texts[0], c[1]) && matches(texts[1], "~no reminders")
			if !refused && !strings.HasSuffix(texts[1], ": 2000-"+c[1]) {
				t.Errorf("/remind %.40s gave %q, want %q", c[0], texts, c[1])
			}
		}
		w.expectCalls(0)
	})
}

func TestModelsReminderIsConfirmedByLullAndSetOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.options.Zone = zoneNamed(t, "Asia/Kolkata")
		const step = `set_reminder {"text":"tea","when":"2000-01-01T05:40","repeat":null}`
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {calls: callsOf(step)}, 2: {takes: time.Hour}, 3: {calls: callsOf(step, "list_reminders")}, 4: {text: "done"}}[c.n]
		})
		p := w.start()
		w.talk("ann", "go")
		p.kill()
		w.start()
		w.start()
		wait(9 * time.Minute)
		w.expectResults("~is set", "~is set", "1: 2000-01-01 05:40 (Asia/Kolkata): tea")
		equal(t, "early rings", len(w.annsRings()), 0)
		wait(5 * time.Minute)
		w.expect("ann", "Reminder 1 is set for Saturday 2000-01-01 05:40 (Asia/Kolkata).\n“tea”", "done", "Reminder: tea")
		w.expectCalls(4)
	})
}

func TestReminderOnSeveralWeekdaysIsConfirmedAlikeAndComesOnEach(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo(`set_reminder {"text":"gym","when":"Mon and Thu at 7am","repeat":"weekly"}`)
		w.start()
		w.talk("ann", "/remind every Monday and Thursday 7am gym")
		w.talk("bob", "go")
		const confirmed = " is set for Monday 2000-01-03 07:00 (UTC).\nIt repeats every week on Monday, Thursday.\n“gym”"
		w.expect("ann", "Reminder 1"+confirmed)
		w.expect("bob", "Reminder 2"+confirmed, "done")
		for date := 2; date <= 9; date++ {
			w.jumpTo(fmt.Sprintf("2000-01-%02d 07:00:00", date))
		}
		w.expect("ann", "~is set",
			"Reminder: gym\nThe next one comes on 2000-01-06 07:00 (UTC).", "Reminder: gym\nThe next one comes on 2000-01-10 07:00 (UTC).")
	})
}

func TestDailyReminderKeepsItsTimeThroughDaylightSaving(t *testing.T) {
	// In 2000, Berlin skipped 02:30 on 26 March and had it twice on 29 October.
	for _, due := range [][]string{
		{"2000-03-25 01:30:00", "2000-03-26 01:30:00", "2000-03-27 00:30:00"},
		{"2000-10-28 00:30:00", "2000-10-29 00:30:00", "2000-10-30 01:30:00"},
	} {
		inWorld(t, func(w *world) {
			w.start()
			w.jumpTo(due[0][:11] + "00:00:00")
			w.talk("ann", "/timezone Europe/Berlin")
			w.talk("ann", "/remind daily 02:30 pills")
			for n, at := range due {
				w.jumpTo(strings.Replace(at, ":30:00", ":29:50", 1))
				equal(t, "rings before "+at, len(w.annsRings()), n)
				wait(10 * s)
				w.jumpTo(at[:11] + "02:00:00")
				equal(t, "rings after "+at, len(w.annsRings()), n+1)
			}
			equal(t, "a ring's being late", strings.Contains(fmt.Sprint(w.annsRings()), "late"), false)
		})
	}
}

func TestAfterDowntimeAReminderComesOnceAndSaysThatItIsLate(t *testing.T) {
	inWorld(t, func(w *world) {
		p := w.start()
		w.talk("ann", "/remind daily 08:00 pills")
		p.stop()
		w.jumpTo("2000-01-20 12:00:00")
		w.start()
		w.start()
		wait(time.Minute)
		w.expect("ann", "~is set",
			"Reminder: pills\nThis comes late: it was due on 2000-01-01 08:00 (UTC).\nThe next one comes on 2000-01-21 08:00 (UTC).")
	})
}

func TestClockThatGoesBackRingsNothingTwice(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "/remind daily 08:00 pills")
		w.talk("ann", "/remind 08:00 tea")
		for _, at := range []string{"1999-12-01 08:00:00", "2000-01-01 08:00:00", "2000-01-01 07:00:00", "2000-01-01 08:00:00"} {
			w.jumpTo(at)
		}
		equal(t, "rings", len(w.annsRings()), 2)
	})
}

func TestPendingRemindersWriteNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		p := w.start()
		w.talk("ann", "/remind daily 23:00 pills")
		wait(time.Minute)
		p.stop()
		commits := make(chan struct{}, 1<<16)
		w.crashes = func() bool { commits <- struct{}{}; return false }
		withReminder := func() int {
			p := w.start()
			wait(time.Minute)
			before := len(commits)
			wait(10 * time.Minute)
			defer p.stop()
			return len(commits) - before
		}
		idle := withReminder()
		p = w.start()
		w.talk("ann", "/reminders cancel 1")
		p.stop()
		equal(t, "commits with a reminder pending", idle, withReminder())
	})
}

func TestPersonHasAHundredRemindersInAllChats(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		for n := range 100 {
			w.say("ann", fmt.Sprint("/remind 10m pot ", n))
		}
		w.talkInGroup("ann", "/remind 10m tea")
		w.talkInGroup("bob", "/remind 1h tea")
		w.expect("group", "~already have 100 reminders", "~is set")
		w.talk("ann", "/reminders")
		w.expectLast("ann", "~pot 99")
		wait(11 * time.Minute)
		equal(t, "rings", len(w.annsRings()), 100)
	})
}

func TestRemindersAreSeenAndCancelledOnlyByTheirOwnerWhereTheyWereSet(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo("list_reminders", `cancel_reminder {"id":1}`, `cancel_reminder {"id":2}`)
		w.start()
		w.talk("ann", "/remind 5m secret")
		asked := w.talkInGroup("bob", "/remind 5m bins")
		w.talkInGroup("ann", "@go")
		w.expectResults("There are none.", "~no reminder with that id", "~no reminder with that id")
		w.talkInGroup("ann", "/reminders cancel 2")
		w.talk("ann", "/reminders page 1")
		w.talk("ann", "/reminders cancel 1")
		wait(6 * time.Minute)
		w.expect("ann", "~is set", "~secret", "Reminder 1 is cancelled.")
		w.expect("group", "~is set", "done", "~no reminder with that number", "Reminder: bins")
		equal(t, "what the reminder is attached to", w.lastPost("group").ReplyTo, asked.ID)
	})
}

func TestReminderOutlastsStopAndNewButNotForget(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		for _, text := range []string{"/remind 1m tea", "/remind 1m tea", "/remind 3m secret", "/stop", "/new"} {
			w.talk("ann", text)
		}
		wait(time.Minute)
		w.talk("ann", "/forget")
		wait(5 * time.Minute)
		equal(t, "rings", fmt.Sprint(w.annsRings()), "[Reminder: tea Reminder: tea]")
	})
}

func TestNoReminderRingsForSomeoneWhomAReloadShutOut(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"ann", "bob"}
		p := w.start()
		w.talk("ann", "/remind 1m tea")
		w.talk("bob", "/remind 1m tea")
		w.attachment.Allow = []string{"bob"}
		p.applyOptions()
		wait(2 * time.Minute)
		w.expect("ann", "~is set")
		w.expect("bob", "~is set", "Reminder: tea")
	})
}

func TestAGroupsReminderRingsForAsLongAsWhatLetItsAskerInIsAllowed(t *testing.T) {
	for stillAllowed, want := range map[string][]string{
		"role": {"~is set", "Reminder: tea"}, "channel": {"~is set", "Reminder: tea"}, "somebody": {"~is set"},
	} {
		inWorld(t, func(w *world) {
			w.attachment.Allow = []string{"role"}
			p := w.start()
			m := w.message("ann", "/remind 1m tea")
			m.Chat, m.Scopes = bot.Chat{ID: "channel", Group: true}, []string{"server", "role"}
			w.push(m)
			wait(quiet)
			w.attachment.Allow = []string{stillAllowed}
			p.applyOptions()
			wait(2 * time.Minute)
			w.expect("channel", want...)
		})
	}
}
