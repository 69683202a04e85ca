package bot_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

var startCode = regexp.MustCompile(`/start \w{20,}`)

func TestPairingLetsOnePersonInOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = nil
		p := w.start()
		wait(s)
		code := startCode.FindString(w.logged("https://chat.example/")[0].message)
		p.stop()
		p = w.start() // the code outlives a restart
		w.talk("mallory", "/start wrong")
		w.talk("ann", strings.ToLower(code))
		w.talk("bob", code)
		w.talk("bob", "let me in")
		w.talk("ann", "a")
		w.expect("ann", "~owner", "re: a")
		w.expect("bob", "~wrong, used or expired", "~your ID: bob")
		w.expect("mallory", "~your ID")
		w.expectCalls(1)

		p.stop()
		time.Sleep(25 * time.Hour)
		w.start()
		w.talk("bob", "and today?")
		w.sayInGroup("carol", "@a stranger in a group")
		wait(time.Minute)
		w.expect("bob", "~expired", "~private", "~private")
		w.expect("group")
		equal(t, "times that a code was logged", len(w.logged("/start")), 2)
	})
}

func TestAllowList(t *testing.T) {
	for allow, want := range map[string]int{"ann": 1, "channel": 1, "role": 1, "everyone": 1, "somebody": 0} {
		inWorld(t, func(w *world) {
			w.attachment.Allow = []string{allow}
			w.start()
			m := w.message("ann", "a")
			m.Chat, m.Scopes, m.Addressed = bot.Chat{ID: "channel", Group: true}, []string{"server", "role"}, true
			w.push(m)
			wait(quiet + s)
			w.expectCalls(want)
		})
	}
}

func TestInviteAndRevoke(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment = bot.Attachment{Owners: []string{"ann"}}
		w.start()
		w.sayInGroup("ann", "/invite")
		wait(s)
		w.expect("group", "~in private")
		code := startCode.FindString(w.texts("ann")[0])
		w.talk("bob", code)
		w.talk("carol", code)
		w.talk("bob", "/invite")
		w.talk("bob", "a")
		w.talk("ann", "/revoke")
		w.expectLast("ann", "~bob: bob")
		w.talk("ann", "/revoke bob")
		w.talk("bob", "b")
		w.expect("bob", "~You're in", "~Only an owner", "re: a", "~private")
		w.expect("carol", "~used")

		w.talk("ann", "/invite")
		w.skew.Add(int64(8 * 24 * time.Hour))
		w.talk("dave", startCode.FindString(w.texts("ann")[3]))
		w.expect("dave", "~expired")
	})
}

func TestGroupBurst(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(2 * s)
		w.start()
		earlier := w.sayInGroup("ann", "earlier talk")
		wait(s)
		w.sayInGroup("ann", "@a")
		last := w.sayInGroup("ann", "b")
		w.push(earlier) // as a catch-up would repeat it
		wait(quiet + s)
		w.sayInGroup("bob", "other talk")
		wait(time.Minute)
		w.sayInGroup("ann", "thanks")
		wait(time.Minute)
		w.expect("group", "re: ann: a+ann: b")
		w.expectCalls(1)
		equal(t, "the answer's place", w.postsIn("group")[0].ReplyTo, last.ID)
	})
}

func TestGroupContextAndQuotes(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.GroupContext = 2
		w.start()
		for _, text := range []string{"first", "second", "third"} {
			w.sayInGroup("bob", text)
		}
		m := w.sayInGroup("ann", "why?")
		wait(time.Minute)
		w.expectCalls(0)
		m.Addressed, m.Edited, m.Quote = true, true, "because"
		w.push(m)
		wait(quiet + s)
		if got := withoutStamps(w.model.last().text()); strings.Contains(got, "second") || !strings.HasSuffix(got, "bob: third\n[End of that talk]\nann: [in reply to: because]\nwhy?") {
			t.Errorf("the model was told %q", got)
		}
	})
}

func TestMovedGroupKeepsItsHistoryWorkAndPermission(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"group"}
		w.start()
		first := w.sayInGroup("ann", "@a")
		wait(quiet + s)
		waiting := w.sayInGroup("ann", "@b")
		again := first // message IDs start afresh
		again.Chat.ID, again.Text = "super", "c"
		move := bot.Move{From: "group", To: "super"}
		w.push(move, again, move, waiting)
		wait(time.Minute)
		w.expect("group", "re: ann: a")
		w.expect("super", "re: ann: b+ann: c")
		equal(t, "turns in the prompt", len(w.model.last().Turns), 3)
	})
}

func TestCodeSentInAnAllowedGroupIsRedeemed(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment = bot.Attachment{Allow: []string{"group"}, Owners: []string{"ann"}}
		w.start()
		w.talk("ann", "/invite")
		w.sayInGroup("bob", startCode.FindString(w.texts("ann")[0]))
		w.talk("bob", "a")
		w.expect("bob", "re: a")
	})
}
