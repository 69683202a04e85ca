package bot_test

import (
	"testing"
	"time"

	"lull/bot"
)

// beginAside has ann get an answer in a group, and then cross it with a line to which the model reacts like this.
func (w *world) beginAside(judgement reaction) bot.Message {
	w.canRemove = true
	w.answersInTurn(reaction{}, judgement)
	w.start()
	w.talkInGroup("ann", "@a")
	return w.sayInGroup("ann", "bob, water the tulips")
}

func TestLineForSomeoneElseLeavesNoTrace(t *testing.T) {
	inWorld(t, func(w *world) {
		aside := w.beginAside(reaction{takes: time.Minute, text: silentMark, grows: true})
		typed := len(w.typingIn("group"))
		wait(2 * time.Minute)
		equal(t, "the typing shown", len(w.typingIn("group")), typed)
		w.locked(func() { equal(t, "the drafts shown", len(w.drafts), 0) })
		w.push(aside) // the platform repeats it
		w.talkInGroup("ann", "@b")
		w.expect("group", "re: ann: a", "re: ann: b")
		w.expectInPrompt("tulips", 0)
		w.expectCalls(3)
	})
}

func TestLineForSomeoneElseIsOtherTalkWhereThatIsKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.GroupContext = 5
		w.beginAside(reaction{text: silentMark})
		wait(time.Minute)
		w.talkInGroup("ann", "@b")
		w.expectInPrompt("for context only]\nann: bob, water the tulips", 1)
	})
}

func TestAsideThatWaitsOrIsRetriedShowsNothing(t *testing.T) {
	forEach(t, map[string]reaction{
		"behind another chat": {takes: time.Minute},
		"after failures":      {err: errDown},
	}, func(w *world, trouble reaction) {
		w.canRemove = true
		w.options.Concurrency, w.options.RetrySchedule = 1, []time.Duration{time.Minute}
		w.answersInTurn(reaction{}, trouble, reaction{text: silentMark})
		w.start()
		wait(time.Minute)
		w.talkInGroup("ann", "@a")
		typed := len(w.typingIn("group"))
		if trouble.err == nil {
			w.say("bob", "slow")
			wait(100 * ms)
		}
		w.sayInGroup("ann", "bob, water the tulips")
		wait(3 * time.Minute)
		w.expectCalls(3)
		w.expect("group", "re: ann: a")
		equal(t, "the typing shown", len(w.typingIn("group")), typed)
	})
}

func TestMentionIsAnsweredWhateverTheAsideBeforeIt(t *testing.T) {
	mention := func(w *world, aside bot.Message) {
		aside.Addressed = true
		w.edit(aside, aside.Text)
	}
	type event struct {
		after  time.Duration
		happen func(w *world, aside bot.Message)
		want   string
	}
	forEach(t, map[string]event{
		"in the same burst":        {quiet + s, func(w *world, _ bot.Message) { w.sayInGroup("ann", "@b") }, "re: ann: bob, water the tulips+ann: b"},
		"during a final turn":      {maxWait + s, func(w *world, _ bot.Message) { w.sayInGroup("ann", "@b") }, "re: ann: b"},
		"added by an edit":         {quiet + s, mention, "re: ann: bob, water the tulips"},
		"added in a final turn":    {maxWait + s, mention, "re: ann: bob, water the tulips"},
		"added once it was erased": {time.Minute, mention, "re: ann: bob, water the tulips"},
	}, func(w *world, tc event) {
		aside := w.beginAside(reaction{takes: 10 * s, text: silentMark})
		wait(tc.after)
		tc.happen(w, aside)
		wait(time.Minute)
		w.expect("group", "re: ann: a", tc.want)
		equal(t, "the offer", w.model.last().offers(silentMark), false)
	})
}

func TestUnreadableAsideGetsNoNotice(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		first := w.talkInGroup("ann", "@a")
		clip := w.message("ann", "")
		clip.Chat, clip.Files = first.Chat, []bot.File{{Kind: bot.Video, Ref: "clip"}}
		w.push(clip)
		wait(time.Minute)
		w.expect("group", "re: ann: a")
	})
}

func TestBlankAnswerToAnAsideIsSilence(t *testing.T) {
	inWorld(t, func(w *world) {
		w.beginAside(reaction{blank: true})
		wait(time.Hour)
		w.expect("group", "re: ann: a")
		w.expectCalls(2)
	})
}

func TestAsideThatIsRetriedTakesInNoLaterTalk(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.RetrySchedule = []time.Duration{time.Minute}
		w.beginAside(reaction{err: errDown})
		wait(30 * s)
		w.sayInGroup("ann", "bob, the door code is 4711")
		wait(time.Hour)
		w.expectCalls(3)
		w.expectInPrompt("4711", 0)
	})
}
