package bot_test

import (
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
	"lull/store"
)

// In these tests, talk returns one second after the reply has appeared.

// forbidTwoAtOnce fails the test if a chat ever shows two posts that contain a text.
func (w *world) forbidTwoAtOnce(text string) {
	w.onChange = func(_ string, shown []post) {
		if strings.Count(strings.Join(textsOf(shown), "\n"), text) > 1 {
			w.t.Errorf("the chat shows %q", textsOf(shown))
		}
	}
}

func TestCrossedReplyIsReplacedInTheChatAndTheHistory(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.forbidTwoAtOnce("pasta")
		p := w.start()
		w.talk("ann", "pasta")
		w.model.takes(3 * s)
		last := w.say("ann", "without meat")
		wait(quiet + 3*s - ms)
		w.expectShown("ann", "re: pasta")
		_, note := w.model.last().burstAndNote()
		equal(t, "the new turn's prompt", w.model.last().talk(), "pasta\nre: pasta\nwithout meat\n[This "+note)
		wait(time.Minute)
		w.expectShown("ann", "re: pasta+without meat")
		equal(t, "the wait", w.lastPost("ann").at.Sub(last.Sent), quiet+3*s)
		equal(t, "replaced", p.bot.Stats().Replaced, 1)
		w.locked(func() { equal(t, "the number of drafts", len(w.drafts), 0) })
		w.expectHistory("pasta\nwithout meat", "re: pasta+without meat")
	})
}

func TestWhichLinesCross(t *testing.T) {
	const twelve = "twelve chars"
	long := strings.Repeat("x ", 250) + "x"
	type line struct {
		after   time.Duration
		text    string
		change  func(*bot.Message)
		crosses bool
	}
	forEach(t, map[string]line{
		"too soon to be a reaction":   {after: 3900 * ms, text: twelve, crosses: true},
		"late enough to be one":       {after: 4100 * ms, text: twelve},
		"characters count, not bytes": {after: 4100 * ms, text: "éééééé ééééé"},
		"long":                        {after: 14 * s, text: long, crosses: true},
		"long, but past 15 s":         {after: 16 * s, text: long},
		"one word":                    {after: s, text: "thanks"},
		"a pasted link":               {after: 4 * s, text: "see https://example.org/a/long/path/to/a/page"},
		"a forward":                   {after: 3 * s, text: twelve, change: func(m *bot.Message) { m.Untyped = 12 }},
		"a reply to the answer":       {after: s, text: twelve, change: func(m *bot.Message) { m.RepliesToBot = true }},
		"an edit of an unseen line":   {after: s, text: twelve, change: func(m *bot.Message) { m.Edited = true }},
		"no time from the platform":   {after: time.Minute, text: twelve, change: func(m *bot.Message) { m.Sent = time.Time{} }},
	}, func(w *world, tc line) {
		w.canRemove = true
		w.start()
		w.say("ann", "a")
		wait(quiet + tc.after)
		m := w.message("ann", tc.text)
		if tc.change != nil {
			tc.change(&m)
		}
		w.push(m)
		w.expectCrossed(tc.crosses, tc.text)
	})
}

// expectCrossed checks how a chat ends in which ann wrote "a", got her answer, and wrote a second line.
func (w *world) expectCrossed(crossed bool, second string) {
	w.t.Helper()
	wait(time.Minute)
	if crossed {
		w.expectShown("ann", "re: a+"+second)
	} else {
		w.expectShown("ann", "re: a", "re: "+second)
	}
}

func TestTypingShowsThatASlowLineCrossed(t *testing.T) {
	type typing struct {
		by      string
		at      []time.Duration // the reply appears at 6 s, and the line comes at 20 s
		crosses bool
	}
	forEach(t, map[string]typing{
		"without a break":       {"ann", []time.Duration{5 * s, 13 * s}, true},
		"with a break":          {"ann", []time.Duration{5 * s, 17 * s}, false},
		"given up long before":  {"ann", []time.Duration{5 * s}, false},
		"begun after the reply": {"ann", []time.Duration{7 * s, 13 * s}, false},
		"somebody else's":       {"bob", []time.Duration{5 * s, 13 * s}, false},
	}, func(w *world, tc typing) {
		w.canRemove = true
		w.model.takes(maxWait - quiet)
		w.start()
		first := w.say("ann", "a")
		for _, at := range tc.at {
			wait(time.Until(first.Sent.Add(at)))
			w.showTyping(first.Chat, tc.by)
		}
		wait(time.Until(first.Sent.Add(20 * s)))
		w.say("ann", "and b")
		w.expectCrossed(tc.crosses, "and b")
	})
}

func TestReplyAppearsWhenItsLastTryLeaves(t *testing.T) {
	type tries struct {
		failed  verdict // the first
		crosses bool
	}
	forEach(t, map[string]tries{
		"after one that failed":         {verdict{takes: 5 * s, err: errDown}, true},
		"not when its verdict comes":    {verdict{takes: 5 * s}, false},
		"nor when it is found later on": {verdict{takes: 5 * s, posted: true, err: errHangUp}, false},
	}, func(w *world, tc tries) {
		w.canRemove = true
		w.canFind = true
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: tc.failed}[try] }
		w.start()
		w.talk("ann", "a")
		for unsent := true; unsent; wait(500 * ms) {
			w.operate(func(tx *store.Tx) {
				unsent = tx.Outbox.HasParts(tx.Conversations.Find(tx.Accounts.Open("chat", "1"), contract.Chat{ID: "ann"}))
			})
		}
		w.say("ann", "and b")
		w.expectCrossed(tc.crosses, "and b")
	})
}

func TestRepliesThatAreKept(t *testing.T) {
	slowSend := func(v verdict) func(*world) {
		return func(w *world) {
			w.canFind = true
			w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{1: v}[try] }
		}
	}
	forEach(t, map[string]func(*world){
		"by choice":                        func(w *world) { w.options.Crossed = bot.KeepCrossed },
		"where nothing can be removed":     func(w *world) { w.canRemove = false },
		"with no restarts allowed":         func(w *world) { w.rules.MaxRestarts = 0 },
		"while its send has no verdict":    slowSend(verdict{takes: 2 * s}),
		"while its send is unsure":         slowSend(verdict{posted: true, err: errHangUp}),
		"while it waits for a further try": slowSend(verdict{err: errDown}),
	}, func(w *world, arrange func(*world)) {
		w.canRemove = true
		arrange(w)
		p := w.start()
		w.talk("ann", "a")
		w.say("ann", "and b")
		w.expectCrossed(false, "and b")
		equal(t, "replaced", p.bot.Stats().Replaced, 0)
		w.expectHistory("a", "re: a", "and b", "re: and b")
	})
}

func TestCostlyRepliesAreKept(t *testing.T) {
	type reply struct {
		first reaction
		want  []string
	}
	remember := []contract.ToolCall{{ID: "1", Name: "remember", Arguments: `{"fact":"no meat"}`}}
	search := []contract.ToolCall{{ID: "1", Name: "search_history", Arguments: `{"query":"meat"}`}}
	forEach(t, map[string]reply{
		"several parts":         {reaction{text: "one\n\ntwo"}, []string{"one", "two", "re: and b"}},
		"over 10 s":             {reaction{takes: 10*s + ms}, []string{"re: a", "re: and b"}},
		"an effect":             {reaction{calls: remember}, []string{"re: a", "re: and b"}},
		"but not 10 s":          {reaction{takes: 10 * s}, []string{"re: a+and b"}},
		"nor a tool that reads": {reaction{calls: search}, []string{"re: a+and b"}},
	}, func(w *world, tc reply) {
		w.canRemove = true
		w.options.Tools = &tool.Kit{Memory: true, MaxSteps: 3, Timeout: time.Minute}
		w.model.on(func(c *call) reaction { return map[int]reaction{1: tc.first}[c.n] })
		w.start()
		w.talk("ann", "a")
		wait(tc.first.takes)
		w.say("ann", "and b")
		wait(time.Minute)
		w.expectShown("ann", tc.want...)
	})
}

func TestAnyCommandEndsCrossing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		w.talk("ann", "a")
		w.say("ann", "/usage")
		w.say("ann", "and b")
		wait(time.Minute)
		w.expectShown("ann", "re: a", "~Today", "re: and b")
	})
}

func TestLongLineAfterAReactionTakesNothingBack(t *testing.T) {
	long := strings.Repeat("x ", 100)
	forEach(t, map[string]error{"answered": nil, "dead": errRefused}, func(w *world, err error) {
		w.canRemove = true
		w.model.on(func(c *call) reaction { return map[int]reaction{2: {err: err, text: "one\n\ntwo"}}[c.n] })
		w.start()
		w.talk("ann", "a")
		wait(3 * s)
		w.talk("ann", "no")
		w.talk("ann", long)
		equal(t, "the first reply's showing", w.postsIn("ann")[0].shows(), true)
	})
}
