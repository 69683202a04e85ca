package bot_test

import (
	"fmt"
	"testing"
	"time"

	"lull/bot"
)

func personNumber(n int) string { return fmt.Sprint("person", n) }

func TestChatThatWaitsForASlotSeesTyping(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(20 * s)
		w.start()
		w.talk("bob", "takes the slot")
		m := w.say("ann", "a")
		wait(time.Minute)
		typing := w.typingIn("ann")
		within(t, "the wait for typing", typing[0].Sub(m.Sent), quiet, quiet+1200*ms)
		for i := 1; i < len(typing); i++ {
			within(t, "the pause between two signs", typing[i].Sub(typing[i-1]), 0, 5*s)
		}
		within(t, "the time from the last sign to the reply", w.lastPost("ann").at.Sub(typing[len(typing)-1]), 0, 5*s)
	})
}

func TestTypingShowsInTheChatsThatHaveWaitedLongest(t *testing.T) {
	const chats, shown = 100, 64
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(time.Hour)
		w.start()
		for n := range chats {
			w.say(personNumber(n), "x")
			wait(10 * ms)
		}
		wait(20 * s)
		for n := range chats { // the first has the slot
			equal(t, "typing for "+personNumber(n), len(w.typingIn(personNumber(n))) > 0, n <= shown)
		}
	})
}

func TestTypingNeverGoesAheadOfASend(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(time.Hour)
		w.onSend = func(int, bot.Outgoing) verdict { return verdict{takes: 10 * s} }
		w.start()
		w.talk("bob", "takes the slot")
		w.say("ann", "/help")
		w.say("ann", "a")
		wait(10*s - ms)
		equal(t, "signs of typing during the send", len(w.typingIn("ann")), 0)
		wait(3 * s)
		equal(t, "signs of typing after it", len(w.typingIn("ann")), 1)
	})
}

func TestEveryChatThatWaitsOnASilentModelIsToldOnce(t *testing.T) {
	for _, chats := range []int{20, 150} {
		inWorld(t, func(w *world) {
			w.model.on(func(*call) reaction { return reaction{takes: time.Hour, silent: true} })
			w.rules.LeaseTTL = 30 * s
			w.start()
			w.start()
			began := time.Now()
			for n := range chats {
				w.say(personNumber(n), "x")
			}
			wait(70 * s)
			for n := range chats {
				w.expect(personNumber(n), "~will be late")
				within(t, "the wait", w.lastPost(personNumber(n)).at.Sub(began)-quiet, 30*s, 34*s)
			}
		})
	}
}

func TestLateAnswerIsToldOnceWithItsTrueCause(t *testing.T) {
	type delay struct {
		arrange func(w *world, m *bot.Message)
		told    []string
	}
	model := func(r reaction) func(*world, *bot.Message) {
		return func(w *world, _ *bot.Message) { w.model.on(func(*call) reaction { return r }) }
	}
	withFile := func(w *world, m *bot.Message) {
		w.files["notes"], m.Files = "text", []bot.File{{Kind: bot.Document, Ref: "notes", Name: "notes.txt"}}
	}
	forEach(t, map[string]delay{
		"a silent model":                     {model(reaction{takes: time.Hour, silent: true}), []string{"~model isn't answering"}},
		"a failing model":                    {model(reaction{err: errDown}), []string{"~model isn't answering"}},
		"endless reasoning":                  {model(reaction{takes: time.Hour, reasons: true}), []string{"~still working"}},
		"a stream that stalls after a draft": {model(reaction{takes: time.Hour}), []string{"~late"}},
		"an answer that can be watched":      {model(reaction{takes: 100 * s, text: slowAnswer, grows: true}), nil},
		"one that cannot": {func(w *world, m *bot.Message) {
			w.bare = true
			model(reaction{takes: 100 * s, grows: true})(w, m)
		}, []string{"~still working"}},
		"a download that hangs": {func(w *world, m *bot.Message) {
			withFile(w, m)
			w.fetchTakes = time.Hour
		}, []string{"~files are slow"}},
		"a file's host that is out of reach": {func(w *world, m *bot.Message) {
			withFile(w, m)
			w.onFetch = func() error { return errOffline }
		}, []string{"~files are slow"}},
		"other people's turns": {func(w *world, m *bot.Message) {
			w.options.Concurrency = 1
			model(reaction{takes: 40 * s, reasons: true})(w, m)
			w.say("bob", "first")
		}, []string{"~busy with other"}},
	}, func(w *world, tc delay) {
		w.options.RetrySchedule = []time.Duration{2 * s, 10 * s, 2 * time.Minute}
		m := w.message("ann", "a")
		tc.arrange(w, &m)
		w.start()
		wait(100 * ms)
		w.push(m)
		wait(quiet + 32*s)
		w.expect("ann", tc.told...)
		wait(40 * s)
		w.expect("ann", tc.told...)
	})
}

func TestLateAnswerIsNotToldAgainAfterARestartOrANudge(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(*call) reaction { return reaction{takes: time.Hour, silent: true} })
		p := w.start()
		w.say("ann", "a")
		wait(40 * s)
		p.kill()
		w.start()
		wait(40 * s)
		w.say("ann", "hello?")
		wait(40 * s)
		w.expect("ann", "~will be late")
	})
}

func TestQuickAnswerAfterDowntimeIsNotCalledLate(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Concurrency = 1
		w.model.takes(2 * s)
		p := w.start()
		w.say("ann", "a")
		w.say("bob", "b")
		wait(s)
		p.kill()
		wait(time.Hour)
		w.start()
		wait(time.Minute)
		w.expect("ann", "re: a")
		w.expect("bob", "re: b")
	})
}
