package bot_test

import (
	"strings"
	"testing"
	"time"

	"lull/bot"
)

const slowAnswer = "The answer comes slowly, a few letters in each second."

// editDrafts sets up a model whose answers take 20 s, so that a draft shows from 6 s after a message.
func (w *world) editDrafts() {
	w.canFind, w.canRemove, w.canEdit, w.attachment.EditDrafts = true, true, true, true
	w.rules.Window.MaxWait = time.Minute
	w.model.on(func(*call) reaction { return reaction{takes: 20 * s, text: slowAnswer, grows: true} })
	w.forbidTwoAtOnce("The ")
}

func TestDraftGrowsIntoTheReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.editDrafts()
		w.start()
		m := w.sayInGroup("ann", "@a")
		wait(time.Minute)
		w.expectShown("group", slowAnswer)
		w.expect("group", "~The ")
		draft := w.lastPost("group")
		equal(t, "its place", draft.ReplyTo, m.ID)
		within(t, "its wait", draft.at.Sub(m.Sent)-quiet, 4*s, 5*s)
		last := len(draft.edits) - 1
		equal(t, "the last edit", draft.edits[last].Sub(m.Sent), quiet+20*s)
		equal(t, "the edits before", last, 5)
		before := draft.at
		for _, at := range draft.edits[:last] {
			within(t, "the pause between edits", at.Sub(before), 3*s, 4*s)
			before = at
		}
	})
}

func TestWhenNoDraftIsPosted(t *testing.T) {
	forEach(t, map[string]func(*world){
		"by default":            func(w *world) { w.attachment.EditDrafts = false },
		"without editing":       func(w *world) { w.canEdit = false },
		"without a way to look": func(w *world) { w.canFind = false },
		"for a quick answer": func(w *world) {
			w.model.on(func(*call) reaction { return reaction{takes: 4 * s, text: slowAnswer, grows: true} })
		},
		"while the model reasons": func(w *world) {
			w.model.on(func(*call) reaction { return reaction{takes: 20 * s, text: slowAnswer, reasons: true} })
		},
	}, func(w *world, arrange func(*world)) {
		w.editDrafts()
		arrange(w)
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.expect("ann", slowAnswer)
	})
}

func TestDraftBecomesTheFirstOfSeveralParts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.editDrafts()
		w.model.on(func(*call) reaction { return reaction{takes: 20 * s, text: slowAnswer + "\n\nand more", grows: true} })
		w.start()
		w.say("ann", "a")
		wait(time.Minute)
		w.expect("ann", "~The ", "and more")
		w.expectShown("ann", slowAnswer, "and more")
	})
}

func TestDraftedReplyIsReplacedWithoutASecondDraft(t *testing.T) {
	inWorld(t, func(w *world) {
		w.editDrafts()
		w.canRemove = true
		w.model.on(func(c *call) reaction {
			return reaction{takes: 8 * s, text: map[int]string{2: replaceMark}[c.n] + slowAnswer, grows: true}
		})
		w.start()
		w.talk("ann", "a")
		wait(8 * s)
		w.say("ann", "and b")
		wait(time.Minute)
		w.expect("ann", "~The ", slowAnswer)
		w.expectShown("ann", slowAnswer)
	})
}

func TestDraftThatDoesNotBecomeTheReplyIsRemoved(t *testing.T) {
	type event struct {
		happen func(w *world, asked bot.Message)
		shown  []string
	}
	say := func(text string) func(*world, bot.Message) {
		return func(w *world, _ bot.Message) { w.say("ann", text) }
	}
	forEach(t, map[string]event{
		"a new message": {say("b"), []string{slowAnswer}},
		"/stop":         {say("/stop"), []string{"Stopped."}},
		"/new":          {say("/new"), []string{"~new conversation"}},
		"/forget":       {say("/forget"), []string{"~erased"}},
		"an edit":       {func(w *world, m bot.Message) { w.edit(m, "A") }, []string{slowAnswer}},
		"a deletion":    {func(w *world, m bot.Message) { w.push(bot.Deletion{Chat: m.Chat, ID: m.ID}) }, nil},
		"a dead letter": {func(w *world, _ bot.Message) {
			w.model.failsFirst(2, errRefused)
			w.say("ann", "b")
		}, []string{"~couldn't get an answer"}},
		"a crash": {func(w *world, _ bot.Message) {
			w.processes[0].kill()
			w.start()
		}, []string{slowAnswer}},
		"a stall past the lease": {func(w *world, _ bot.Message) {
			w.processes[0].stall(3 * leaseTTL)
			w.start()
		}, []string{slowAnswer}},
		"a crash that was its last attempt": {func(w *world, _ bot.Message) {
			w.processes[0].kill()
			w.options.RetrySchedule = nil
			w.start()
		}, []string{"~couldn't get an answer"}},
		"a shutdown": {func(w *world, _ bot.Message) {
			w.processes[0].stop()
			w.start()
		}, []string{slowAnswer}},
	}, func(w *world, tc event) {
		w.editDrafts()
		w.options.ShutdownTimeout = s
		w.start()
		asked := w.say("ann", "a")
		wait(10 * s)
		w.expectShown("ann", "~The ")
		tc.happen(w, asked)
		wait(time.Minute)
		w.expectShown("ann", tc.shown...)
		equal(w.t, "the first draft's showing", w.postsIn("ann")[0].shows(), false)
	})
}

func TestDraftOnItsWayIsRemovedToo(t *testing.T) {
	type send struct {
		verdict       verdict
		command, told string
	}
	forEach(t, map[string]send{
		"slow, /stop":   {verdict{takes: 5 * s}, "/stop", "Stopped."},
		"slow, /forget": {verdict{takes: 5 * s}, "/forget", "~erased"},
		"unsure, /stop": {verdict{posted: true, err: errHangUp}, "/stop", "Stopped."},
	}, func(w *world, tc send) {
		w.editDrafts()
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: tc.verdict}[try] }
		w.start()
		w.say("ann", "a")
		wait(6 * s)
		w.expectShown("ann", "~The ")
		w.say("ann", tc.command)
		wait(time.Minute)
		w.expectShown("ann", tc.told)
	})
}

func TestTroubleWithADraftCostsNoReply(t *testing.T) {
	firstSend := func(v verdict) func(*world) {
		return func(w *world) {
			w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: v}[try] }
		}
	}
	everyEdit := func(v verdict) func(*world) {
		return func(w *world) { w.onEdit = func(int, bot.Outgoing) verdict { return v } }
	}
	forEach(t, map[string]func(*world){
		"it is refused":            firstSend(verdict{err: errRefused}),
		"it fails":                 firstSend(verdict{err: errDown}),
		"it is lost":               firstSend(verdict{err: errHangUp}),
		"its verdict is lost":      firstSend(verdict{posted: true, err: errHangUp}),
		"it outlasts the model":    firstSend(verdict{takes: 30 * s}),
		"edits are refused":        everyEdit(verdict{err: errRefused}),
		"edits fail":               everyEdit(verdict{err: errDown}),
		"edits' verdicts are lost": everyEdit(verdict{posted: true, err: errHangUp}),
		"ann deletes it":           func(w *world) { time.AfterFunc(10*s, func() { w.deletePost("p0") }) },
	}, func(w *world, arrange func(*world)) {
		w.editDrafts()
		arrange(w)
		w.start()
		w.say("ann", "a")
		wait(3 * time.Minute)
		w.expectShown("ann", slowAnswer)
		w.expectLetters(0)
	})
}

func TestKillAtAnyStepOfADraftLeavesOneReply(t *testing.T) {
	killAtEachStep(t, func(w *world, arm func()) {
		w.editDrafts()
		w.rules.LeaseTTL = 9 * s // fewer renewals, which are all alike
		w.model.on(func(*call) reaction { return reaction{takes: 8 * s, text: slowAnswer, grows: true} })
		w.start()
		w.say("ann", "a")
		wait(5 * s)
		arm()
		w.keepRunning(35 * s)
		shown := textsOf(w.shownIn("ann"))
		equal(w.t, "the chat", strings.Join(shown, "|"), slowAnswer)
	})
}

func TestDraftThatCannotBeRemovedDoesNotHoldTheReplyBack(t *testing.T) {
	forEach(t, map[string]error{"refused": errRefused, "failing": errDown}, func(w *world, err error) {
		w.editDrafts()
		w.onChange, w.onRemove = nil, func(int, string) verdict { return verdict{err: err} }
		w.start()
		w.say("ann", "a")
		wait(10 * s)
		// By the time of this answer, the tries at the removal are far apart.
		w.model.on(func(*call) reaction { return reaction{takes: 28 * s, text: slowAnswer, reasons: true} })
		w.say("ann", "b")
		wait(quiet + 28*s + 10*s)
		w.expectShown("ann", "~The ", slowAnswer)
	})
}
