package bot_test

import (
	"testing"
	"time"

	"lull/bot"
	"lull/bot/failure"
)

const wipeQuestion = "~May I run wipe"

// askToWipe starts a process and leaves ann with a question.
func (w *world) askToWipe() (*household, *process, bot.Message) {
	w.t.Helper()
	h := w.withHousehold()
	w.onGo("wipe")
	p := w.start()
	m := w.talk("ann", "go")
	w.expectLast("ann", wipeQuestion)
	return h, p, m
}

func TestYesRunsTheStoredCallOnceAfterACrash(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo(`wipe {"disk": "a_b"}`)
		p := w.start()
		w.talk("ann", "go")
		w.expect("ann", "May I run wipe with these arguments?\n"+`{"disk":"a_b"}`+"\nSend /yes or /no.")
		p.kill()
		w.onGo(`wipe {"disk":"another"}`)
		w.start()
		wait(59 * time.Minute)
		h.expectRuns()
		w.push(w.message("ann", "/yes"), w.message("ann", "/YES"))
		wait(s)
		h.expectRuns(`wipe {"disk":"a_b"}`)
		w.expectResults("receipt")
		w.expect("ann", wipeQuestion, "~Nothing is waiting", "done")
	})
}

func TestButtonActsOnceAndOnlyOnItsOwnQuestion(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo(`wipe {"n":1}`, `wipe {"n":2}`)
		w.start()
		w.talk("ann", "go")
		first := w.lastPost("ann")
		w.press("ann", first, "Yes")
		wait(s)
		second := w.lastPost("ann")
		w.press("ann", first, "Yes")
		w.press("ann", first, "No")
		wait(s)
		w.expectCalls(2)
		w.press("ann", second, "No")
		w.press("ann", second, "Yes")
		wait(s)
		h.expectRuns(`wipe {"n":1}`)
		w.expectResults("receipt", "~declined")
		const nothing = "~Nothing is waiting"
		w.expect("ann", wipeQuestion, wipeQuestion, nothing, nothing, "done", nothing)
	})
}

func TestYesCountsOnlyAfterItsQuestionWasDelivered(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("wipe")
		paused := &failure.Error{Class: failure.Retryable, RetryAfter: 10 * s}
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: {err: paused}}[try] }
		w.start()
		w.say("ann", "go")
		wait(quiet + 100*ms)
		w.say("ann", "/yes")
		delayed := w.message("ann", "/yes")
		wait(time.Minute)
		w.push(delayed)
		wait(s)
		h.expectRuns()
		w.talk("ann", "/yes")
		h.expectRuns("wipe")
	})
}

func TestOnlyTheAskerDecidesAndNobodyElseWaits(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.attachment.Owners, w.options.Concurrency = []string{"bob"}, 1
		w.onGo("wipe")
		w.start()
		w.talkInGroup("ann", "@go")
		question := w.lastPost("group")
		w.talkInGroup("bob", "@hi")
		w.talkInGroup("bob", "/yes")
		w.talkInGroup("bob", "/no")
		w.press("bob", question, "Yes")
		w.talk("ann", question.Buttons[0].Command) // in another chat
		h.expectRuns()
		w.talkInGroup("ann", "/yes")
		h.expectRuns("wipe")
		const nothing = "~Nothing is waiting"
		w.expect("group", wipeQuestion, "fine", nothing, nothing, nothing, "done")
	})
}

func TestDeclinedCallIsToldToTheModel(t *testing.T) {
	for name, decline := range map[string]func(*world){
		"no":            func(w *world) { w.talk("ann", "/no") },
		"a new message": func(w *world) { w.talk("ann", "wait") },
		"an hour":       func(*world) { wait(time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				h, _, _ := w.askToWipe()
				question := w.lastPost("ann")
				decline(w)
				w.expect("ann", wipeQuestion, "done")
				w.expectResults("~declined")
				w.press("ann", question, "Yes")
				w.talk("ann", "/yes")
				h.expectRuns()
			})
		})
	}
}

func TestModelCannotAskAgainAfterANo(t *testing.T) {
	inWorld(t, func(w *world) {
		h, _, _ := w.askToWipe()
		w.onGo("wipe", "lamp", "wipe")
		w.talk("ann", "/no")
		w.expect("ann", wipeQuestion, "done")
		h.expectRuns("lamp")
	})
}

func TestWithdrawnQuestionTakesNoYes(t *testing.T) {
	for name, withdraw := range map[string]func(*world, bot.Message){
		"stop":     func(w *world, _ bot.Message) { w.say("ann", "/stop") },
		"new":      func(w *world, _ bot.Message) { w.say("ann", "/new") },
		"forget":   func(w *world, _ bot.Message) { w.say("ann", "/forget") },
		"edit":     func(w *world, m bot.Message) { w.edit(m, "never mind") },
		"deletion": func(w *world, m bot.Message) { w.push(bot.Deletion{Chat: m.Chat, ID: m.ID}) },
	} {
		for _, yesFirst := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				inWorld(t, func(w *world) {
					h, p, m := w.askToWipe()
					question := w.lastPost("ann")
					p.stop() // so that lull gets all that follows at once
					if yesFirst {
						w.say("ann", "/yes")
					}
					withdraw(w, m)
					w.press("ann", question, "Yes")
					w.say("ann", "/yes")
					w.start()
					wait(time.Hour + time.Minute)
					h.expectRuns()
					w.talk("ann", "hello")
					w.expectLast("ann", "fine")
				})
			})
		}
	}
}

func TestRevokingWithdrawsAQuestionAndReminders(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.attachment.Allow, w.attachment.Owners = nil, []string{"ann"}
		w.onGo("wipe")
		w.start()
		w.talk("ann", "/allow 42")
		w.talk("42", "/remind 1h tea")
		w.talk("42", "go")
		w.talk("ann", "/revoke 42")
		w.talk("ann", "/allow 42")
		w.talk("42", "/yes")
		wait(time.Hour + time.Minute)
		h.expectRuns()
		w.expect("42", "~is set", wipeQuestion, "~Nothing is waiting")
	})
}

func TestLosingAccessByAReloadWithdrawsAQuestion(t *testing.T) {
	for name, allowed := range map[string]string{"by ID": "ann", "as one of everyone": "everyone"} {
		t.Run(name, func(t *testing.T) {
			inWorld(t, func(w *world) {
				w.attachment.Allow = []string{allowed, "bob"}
				h, p, _ := w.askToWipe()
				w.attachment.Allow = []string{"bob"}
				p.applyOptions()
				wait(time.Minute)
				w.attachment.Allow = []string{allowed, "bob"}
				p.applyOptions()
				w.talk("ann", "/yes")
				wait(time.Hour + time.Minute)
				h.expectRuns()
				w.expectCalls(1)
			})
		})
	}
}

func TestYesToAToolThatIsGoneRunsNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		h, p, _ := w.askToWipe()
		kit := *w.options.Tools
		kit.Sources, w.options.Tools = nil, &kit
		p.applyOptions()
		w.talk("ann", "/yes")
		h.expectRuns()
		w.expectResults("~not available")
		w.expectLast("ann", "done")
	})
}

func TestReadCanWaitForAYesToo(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("mail", "mail")
		w.start()
		w.talk("ann", "go")
		h.expectRuns()
		w.talk("ann", "/yes")
		h.expectRuns("mail")
		w.expect("ann", "~May I run mail", "done")
	})
}

func TestStrangersTextMakesEffectsAskWhileItIsInThePrompt(t *testing.T) {
	for source, bring := range map[string]func(*world){
		"page": func(w *world) {
			w.onGo("page")
			w.talk("ann", "go")
		},
		"document": func(w *world) {
			w.sendFile(bot.File{Kind: bot.Document, Name: "a.txt"}, "Order milk.")
			wait(quiet + s)
		},
	} {
		for step, want := range map[string]string{"order": "~May I run", `remember {"fact":"x"}`: "Shall I remember: “x”?\nSend /yes or /no.", "lamp": "done"} {
			t.Run(source+" then "+step, func(t *testing.T) {
				inWorld(t, func(w *world) {
					w.withHousehold()
					w.start()
					bring(w)
					w.onGo(step)
					w.talk("ann", "go")
					w.expectLast("ann", want)
					w.talk("ann", "/new")
					w.talk("ann", "go")
					w.expectLast("ann", "done")
				})
			})
		}
	}
}

func TestRetryAndResendButtonsActOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.on(func(c *call) reaction { return map[int]reaction{1: {err: errRefused}, 2: {err: errRefused}}[c.n] })
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{4: {err: errHangUp}}[try] }
		w.start()
		w.talk("ann", "a")
		for _, step := range []struct {
			label        string
			pressesAgain bool
		}{{"Retry", true}, {"Retry", false}, {"Resend", true}} {
			offer := w.lastPost("ann")
			w.press("ann", offer, step.label)
			wait(time.Minute)
			next := w.lastPost("ann")
			if step.pressesAgain {
				w.press("ann", offer, step.label)
				wait(time.Minute)
				w.expectLast("ann", "~dealt with already")
				w.deletePost(w.lastPost("ann").id)
				equal(t, "the post before", w.lastPost("ann").id, next.id)
			}
		}
		w.expectShown("ann", "~/retry", "~/retry", "~/resend", "re: a")
		w.expectCalls(3)
	})
}

func TestYesIsHonouredThoughItsQuestionSpentTheBudget(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.options.Limits.TokensPerMonth = 1
		w.onGo("wipe")
		w.start()
		w.talk("ann", "go")
		w.talk("ann", "/yes")
		h.expectRuns("wipe")
		w.expect("ann", wipeQuestion, "~wipe: Done.\nThis month's budget is used up")
		w.expectCalls(1)
	})
}

func TestMessageAfterAnEffectDoesNotWaitBehindAQuestion(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		h.behave(5*s, nil)
		w.onGo("lamp", "wipe")
		w.start()
		w.talk("ann", "go")
		w.say("ann", "wait")
		wait(20 * s)
		h.expectRuns("lamp")
		w.expect("ann", "done", "fine")
	})
}

func TestQuestionOutlastsOtherTalkAndAClockThatGoesBack(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.onGo("wipe")
		w.start()
		w.talkInGroup("ann", "@go")
		w.talkInGroup("ann", "what do the others think?")
		w.skew.Add(-int64(time.Hour))
		wait(time.Minute)
		w.press("ann", w.lastPost("group"), "Yes")
		wait(time.Minute)
		h.expectRuns("wipe")
		w.expect("group", wipeQuestion, "done")
	})
}
