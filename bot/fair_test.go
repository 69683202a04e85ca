package bot_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

// askInTopics has one group ask in many topics at once.
func (w *world) askInTopics(topics int) {
	var events []bot.Event
	for n := range topics {
		m := w.message(personNumber(n), "x")
		m.Chat, m.Addressed = bot.Chat{ID: "group", Topic: fmt.Sprint(n), Group: true}, true
		events = append(events, m)
	}
	w.push(events...)
}

func TestHungDownloadsKeepNoBystanderWaiting(t *testing.T) {
	for _, chats := range []int{8, 100} {
		inWorld(t, func(w *world) {
			w.rules.LeaseTTL, w.fetchTakes = 30*s, time.Hour
			w.start()
			for n := range chats {
				m := w.message(personNumber(n), "")
				m.Files = []bot.File{{Kind: bot.Photo, Ref: "photo"}}
				w.push(m)
			}
			wait(5 * s)
			w.expectPrompt("ann", quiet)
			wait(35 * s)
			for n := range chats {
				w.expect(personNumber(n), "~files are slow")
			}
			w.expectCalls(1)
		})
	}
}

func TestHungDownloadEndsAtItsBoundOrAtStop(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.LeaseTTL, w.fetchTakes = 30*s, time.Hour
		p := w.start()
		m := w.message("ann", "look")
		m.Files = []bot.File{{Kind: bot.Photo, Ref: "photo"}}
		w.push(m)
		wait(6 * time.Minute)
		w.expect("ann", "~files are slow", "~took too long", "~re: ")
		w.talk("ann", "/retry")
		w.talk("ann", "/stop")
		equal(t, "the shutdown", p.stop(), 0)
	})
}

func TestOnlyAModelCallHoldsASlot(t *testing.T) {
	slow := func(name string, effect bool, confirm tool.Confirm) tool.Tool {
		return tool.Tool{
			ToolSpec: contract.ToolSpec{Name: name, Parameters: "{}"}, Effect: effect, Confirm: confirm,
			Run: func(ctx context.Context, _ tool.Call) (tool.Result, error) {
				pause(ctx, time.Hour)
				return tool.Result{}, ctx.Err()
			},
		}
	}
	type use struct{ tool, told string }
	forEach(t, map[string]use{
		"a read":           {"read", "~tool read is still at work"},
		"an effect":        {"effect", "~tool effect is still at work"},
		"a wait for a yes": {"question", "~/yes"},
	}, func(w *world, tc use) {
		w.options.Concurrency = 1
		w.options.Tools = &tool.Kit{MaxSteps: 3, Timeout: time.Hour, Web: []tool.Tool{
			slow("read", false, tool.Never), slow("effect", true, tool.Never), slow("question", true, tool.Always),
		}}
		w.model.on(func(c *call) reaction {
			return map[int]reaction{1: {calls: []contract.ToolCall{{ID: "1", Name: tc.tool, Arguments: "{}"}}}}[c.n]
		})
		w.start()
		w.talk("bob", "a")
		w.expectPrompt("ann", quiet)
		wait(time.Minute)
		w.expect("bob", tc.told)
	})
}

func TestStrangersKeepNoAllowedChatWaiting(t *testing.T) {
	const strangers = 3000
	inWorld(t, func(w *world) {
		w.attachment.Allow = []string{"ann"}
		w.chatPace, w.overallPace = s, 200*ms
		w.start()
		var crowd []bot.Event
		for n := range strangers {
			crowd = append(crowd, w.message(personNumber(n), "hello"))
		}
		w.push(crowd...)
		w.expectPrompt("ann", quiet+w.overallPace)
		wait(time.Minute)
		w.expectCalls(1)
		w.locked(func() { equal(t, "posts, of which all but one are refusals", len(w.posts), 31) })

		last := personNumber(strangers - 1) // whose refusal was dropped
		w.talk(last, "hello again")
		w.expect(last, "~private")
	})
}

func TestGroupWithManyTopicsDoesNotTakeTheSenders(t *testing.T) {
	for _, topics := range []int{100, 1000} {
		inWorld(t, func(w *world) {
			w.chatPace, w.overallPace = 3*s, 33*ms
			w.start()
			w.askInTopics(topics)
			wait(3 * s)
			w.expectPrompt("ann", quiet+100*ms)
			w.say("bob", "/usage")
			wait(100 * ms)
			w.expect("bob", "~Today")
			equal(t, "the group's posts so far", len(w.postsIn("group")), 2)
		})
	}
}

func TestSummaryGivesWayOnAServerWithOneSlot(t *testing.T) {
	for concurrency, longest := range map[int]time.Duration{1: quiet, 8: quiet + 1500*ms} {
		for _, person := range []string{"ann", "bob"} {
			inWorld(t, func(w *world) {
				w.options.Concurrency, w.options.PromptTokens = concurrency, 500
				w.model.slot = make(chan struct{}, 1)
				w.model.on(func(c *call) reaction {
					return map[bool]reaction{true: {takes: time.Minute, text: "the notes"}, false: {text: "fine"}}[isSummary(c)]
				})
				w.start()
				for w.talk("ann", "x"); !isSummary(w.model.last()); {
					w.talk("ann", strings.Repeat("x", 300))
				}
				before := len(w.texts(person))
				w.say(person, "a follow-up")
				wait(longest)
				equal(t, "new answers", len(w.texts(person))-before, 1)

				wait(3 * time.Minute)
				w.talk("ann", "and now?")
				equal(t, "the summary's being made later", strings.Contains(w.model.last().text(), "the notes"), true)
			})
		}
	}
}

func TestGroupWithManyTopicsDoesNotTakeTheModel(t *testing.T) {
	const takes = 5 * s
	type crowd struct {
		topics, concurrency int
		longest             time.Duration
	}
	forEach(t, map[string]crowd{
		"100 topics":            {100, 8, quiet + takes + 250*ms},
		"1000 topics":           {1000, 8, quiet + takes + 250*ms},
		"100 topics, one slot":  {100, 1, quiet + 2*takes},
		"1000 topics, one slot": {1000, 1, quiet + 2*takes},
	}, func(w *world, tc crowd) {
		w.options.Concurrency = tc.concurrency
		w.model.takes(takes)
		w.start()
		w.askInTopics(tc.topics)
		wait(2 * s)
		w.expectPrompt("ann", tc.longest)

		m := w.message("bob", "quick")
		m.Chat, m.Addressed = bot.Chat{ID: "small group", Group: true}, true
		w.push(m)
		wait(tc.longest)
		w.expect("small group", "re: bob: quick")
	})
}

func TestEveryTopicIsAnsweredAtTheGroupsPace(t *testing.T) {
	const topics = 40
	inWorld(t, func(w *world) {
		w.options.Concurrency, w.chatPace = 1, 3*s
		w.model.on(func(*call) reaction { return reaction{takes: 2 * s, text: "fine"} })
		w.start()
		w.askInTopics(topics)
		wait(5 * time.Minute)
		answered := map[string]time.Time{}
		for _, p := range w.postsIn("group") {
			if p.Text == "fine" {
				answered[p.Chat.Topic] = p.at
			}
		}
		equal(t, "topics that were answered", len(answered), topics)
		// Answers are ready faster than they may leave, so a notice could only delay them.
		equal(t, "posts", len(w.postsIn("group")), topics)
	})
}

func TestPersonInManyGroupsDoesNotTakeTheModel(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.takes(10 * s)
		w.start()
		for n := range 24 {
			m := w.message("bob", "hi")
			m.Chat, m.Addressed = bot.Chat{ID: fmt.Sprint("group", n), Group: true}, true
			w.push(m)
		}
		wait(quiet + s)
		w.expectPrompt("ann", quiet+11*s)
	})
}
