package bot_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"lull/bot"
)

// slowlyOnGo is onGo for a model that thinks for three seconds before each step.
func (w *world) slowlyOnGo(steps ...string) {
	react := stepsOnGo(steps...)
	w.model.on(func(c *call) reaction {
		r := react(c)
		r.takes = 3 * s
		return r
	})
}

func TestAnEffectGoesByTheRightsOfItsMoment(t *testing.T) {
	reload := func(change func(*world)) func(*world, *process) {
		return func(w *world, p *process) {
			change(w)
			p.applyOptions()
		}
	}
	type loss struct {
		step string
		lose func(*world, *process)
	}
	withoutAccess := reload(func(w *world) { w.attachment.Allow, w.attachment.Owners = nil, []string{"ann"} })
	forEach(t, map[string]loss{
		"access":             {"order", withoutAccess},
		"access, for a fact": {`remember {"fact":"x"}`, withoutAccess},
		"access, for a read": {"look", withoutAccess},
		"being an owner":     {"door", reload(func(w *world) { w.attachment.Owners = []string{"ann"} })},
		"a built-in tool": {`remember {"fact":"x"}`, reload(func(w *world) {
			kit := *w.options.Tools
			kit.Memory, w.options.Tools = false, &kit
		})},
	}, func(w *world, tc loss) {
		h, p := w.inFamily()
		reload(func(w *world) { w.attachment.Owners = []string{"ann", "bob"} })(w, p)
		w.slowlyOnGo(tc.step)
		w.talk("bob", "go")
		tc.lose(w, p)
		wait(10 * s)
		w.expectResults("~Not run: that tool is not available")
		h.expectRuns()
	})
}

func TestAResultLeavesTheTurnWithTheRightToIt(t *testing.T) {
	inWorld(t, func(w *world) {
		_, p := w.inFamily()
		w.slowlyOnGo("safe", "list_reminders")
		w.say("ann", "go")
		wait(quiet + 4*s)
		w.expectResults("receipt")
		w.attachment.Allow, w.attachment.Owners = []string{"ann"}, nil
		p.applyOptions()
		wait(10 * s)
		w.expectResults("~not shown", "There are none.")
	})
}

func TestARepeatedMessageBringsNoRoleBack(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily("door")
		old := w.addressInGroup("bob", "open up")
		old.Scopes = []string{"keyholders"}
		w.push(old)
		wait(time.Minute)
		w.talkInGroup("bob", "to the others")
		w.push(old)
		w.talkInGroup("ann", "@go")
		w.expectLast("group", doorQuestion)
	})
}

func TestALostRoleCountsFromTheNextLine(t *testing.T) {
	asKeyholder := func(w *world) {
		m := w.addressInGroup("bob", "go")
		m.Scopes = []string{"server", "keyholders"}
		w.push(m)
		wait(quiet + s)
	}
	withoutRole := func(w *world, text string) {
		m := w.addressInGroup("bob", text)
		m.Scopes = []string{"server"}
		w.push(m)
		wait(10 * s)
	}
	t.Run("a yes", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, _ := w.inFamily("page", "door")
			asKeyholder(w)
			w.expectLast("group", doorQuestion)
			withoutRole(w, "/yes")
			h.expectRuns("page")
		})
	})
	t.Run("/retry", func(t *testing.T) {
		inWorld(t, func(w *world) {
			h, _ := w.inFamily()
			asKeyholder(w)
			w.onGo("door")
			withoutRole(w, "/retry")
			equal(t, "the door's being offered", slices.Contains(w.model.last().offered(), "door"), false)
			h.expectRuns()
		})
	})
}

// scoper is a platform on which nobody has a role any more.
type scoper struct{ bot.Platform }

func (scoper) Scopes(context.Context, bot.Chat, string) ([]string, error) {
	return []string{"server"}, nil
}

func TestAnEffectAsksThePlatformForRoles(t *testing.T) {
	inWorld(t, func(w *world) {
		w.tellsRoles = true
		h, _ := w.inFamily("door")
		m := w.addressInGroup("bob", "go")
		m.Scopes = []string{"server", "keyholders"}
		w.push(m)
		wait(10 * s)
		w.expectResults("~Not run")
		h.expectRuns()
	})
}

func TestSomeoneWhoWasOnlyQuotedIsLookedUp(t *testing.T) {
	inWorld(t, func(w *world) {
		w.tellsRoles, w.attachment.Allow = true, []string{"server"}
		h := w.withHousehold()
		w.onGo("order")
		w.start()
		m := w.addressInGroup("ann", "go")
		m.Scopes, m.Quote, m.QuoteAuthor = []string{"server"}, "we need milk", "bob"
		w.push(m)
		wait(10 * s)
		h.expectRuns("order")
	})
}

func TestAnEditGetsNoAnswerForSomeoneWithoutAccess(t *testing.T) {
	inWorld(t, func(w *world) {
		_, p := w.inFamily()
		w.slowlyOnGo()
		m := w.talk("bob", "a")
		w.attachment.Allow = nil
		p.applyOptions()
		w.edit(m, "b")
		wait(10 * s)
		w.expectCalls(1)
		w.expect("bob")
	})
}

func TestNoEffectStartsWhileALaterMessageWaits(t *testing.T) {
	forEach(t, map[string]string{"a server's": "lamp", "lull's own": `set_reminder {"when":"1h","text":"tea"}`}, func(w *world, step string) {
		h, _ := w.inFamily()
		w.slowlyOnGo(`remember {"fact":"likes milk"}`, step)
		w.say("ann", "go")
		wait(quiet + 4*s)
		w.say("ann", "no, don't")
		wait(5 * s)
		w.expectInPrompt("Not run: the person has written again", 1)
		wait(10 * s)
		w.expect("ann", "done", "fine")
		h.expectRuns()
	})
}

func TestInAGroupOnlyAnOwnerHasAFactErased(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily(`remember {"fact":"likes tea"}`, `forget_fact {"id":1}`)
		w.talkInGroup("bob", "@go")
		w.expectResults("Kept as fact 1.", "~Not run")
		w.talk("bob", "go")
		w.talkInGroup("bob", "@/memory")
		w.expectLast("group", "~likes tea")
	})
}
