package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// answersAtLength makes the model answer "long N" in N parts, each of which names the asker.
func (w *world) answersAtLength() {
	w.model.on(func(c *call) reaction {
		var person string
		var parts int
		if _, err := fmt.Sscanf(c.burst(), "long %d %s", &parts, &person); err != nil {
			_, _ = fmt.Sscanf(c.burst(), "%s long %d", &person, &parts)
		}
		var texts []string
		for n := range parts {
			texts = append(texts, fmt.Sprint(strings.TrimSuffix(person, ":"), n+1))
		}
		return reaction{text: strings.Join(texts, "\n\n")}
	})
}

func TestNobodyInAGroupWaitsBehindAnothersSends(t *testing.T) {
	const pace, many = 3 * s, 15
	each := func(text string, in func(int) bot.Chat) func(*world) {
		return func(w *world) {
			for n := range many {
				w.sayIn(in(n), "ann", text)
			}
		}
	}
	oneTopic := func(int) bot.Chat { return groupTopic(0) }
	crowds := map[string]func(*world){
		"confirmations":           each("/remind 9h tea", oneTopic),
		"confirmations in topics": each("/remind 9h tea", groupTopic),
		"answers in topics":       each("long 3", groupTopic),
		"a long answer":           func(w *world) { w.sayIn(groupTopic(0), "ann", "long 10") },
		"reminders": func(w *world) {
			for n := range many {
				w.sayIn(groupTopic(0), "ann", fmt.Sprint("/remind 10m tea ", n))
			}
			wait(10 * time.Minute)
		},
		"refusals": func(w *world) {
			for n := range many {
				w.sayIn(groupTopic(0), personNumber(n), "hello")
			}
		},
	}
	type bystander struct {
		text, want string
		longest    time.Duration
	}
	for name, crowdIn := range crowds {
		t.Run(name, func(t *testing.T) {
			forEach(t, map[string]bystander{
				"an answer": {"long 1", "bob1", quiet + 2*pace},
				"a notice":  {"/usage", "Today", 4 * pace},
			}, func(w *world, bob bystander) {
				w.withHousehold()
				w.answersAtLength()
				w.attachment.Allow, w.chatPace = []string{"ann", "bob"}, pace
				w.start()
				crowdIn(w)
				wait(2 * s)
				w.sayIn(groupTopic(0), "bob", bob.text)
				wait(bob.longest)
				if w.count("group", bob.want) != 1 {
					w.t.Errorf("the group was sent %q, want %q among that", w.texts("group"), bob.want)
				}
			})
		})
	}
}

func TestAnswersInAGroupStayTogetherWhileThatIsCheap(t *testing.T) {
	type answers struct {
		pace time.Duration
		want string
	}
	forEach(t, map[string]answers{
		"at a quick pace": {s, "ann1 ann2 ann3 ann4 bob1 bob2 bob3 bob4"},
		"at a slow one":   {3 * s, "ann1 ann2 bob1 bob2 ann3 ann4 bob3 bob4"},
	}, func(w *world, tc answers) {
		w.answersAtLength()
		w.chatPace = tc.pace
		w.start()
		w.sayInGroup("ann", "@long 4")
		wait(100 * ms)
		w.sayInGroup("bob", "@long 4")
		wait(time.Minute)
		w.expect("group", strings.Fields(tc.want)...)
	})
}

func TestChatsTakeTurnsAtTheOverallPace(t *testing.T) {
	forEach(t, map[string]func(*world){
		"a private chat": func(w *world) { w.say("ann", "long 10 ann") },
		"a group of many people": func(w *world) {
			for n := range 200 {
				w.sayIn(groupTopic(n), personNumber(n), "long 1")
			}
		},
		"a channel's threads": func(w *world) {
			for n := range 200 {
				m := w.message("ann", "long 1")
				m.Chat, m.Parent, m.Addressed = bot.Chat{ID: fmt.Sprint("thread", n), Group: true}, "channel", true
				w.push(m)
			}
		},
	}, func(w *world, crowdIn func(*world)) {
		w.answersAtLength()
		w.overallPace = s
		w.start()
		crowdIn(w)
		wait(2 * s)
		w.say("bob", "long 1 bob")
		wait(quiet + 2*s)
		w.expect("bob", "bob1")
	})
}

func TestGroupWhoseSendsHangDoesNotTakeTheSenders(t *testing.T) {
	inWorld(t, func(w *world) {
		w.onSend = func(_ int, out bot.Outgoing) verdict {
			return map[bool]verdict{true: {takes: time.Minute}}[out.Chat.Group]
		}
		w.start()
		w.askInTopics(100)
		wait(3 * s)
		w.talk("bob", "/usage")
		w.expect("bob", "~Today")
	})
}

func TestUnsurePartIsSettledBeforeAnotherPersonsLeaves(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canFind = true
		w.model.on(func(*call) reaction { return reaction{text: "same"} })
		w.onSend = func(try int, _ bot.Outgoing) verdict {
			return map[int]verdict{1: {err: errHangUp}, 2: {err: errHangUp, posted: true}}[try]
		}
		w.start()
		first := w.sayInGroup("ann", "@a")
		wait(100 * ms)
		second := w.sayInGroup("bob", "@b")
		wait(time.Minute)
		var attached []string
		for _, p := range w.postsIn("group") {
			attached = append(attached, p.ReplyTo)
		}
		if !slices.Equal(attached, []string{first.ID, second.ID}) {
			t.Errorf("the answers are attached to %v, want one to each message", attached)
		}
	})
}

func TestBareYesDoesNotCountAfterAPartThatTheQuestionOvertook(t *testing.T) {
	inWorld(t, func(w *world) {
		h := w.withHousehold()
		w.chatPace = 3 * s
		w.onGo("wipe")
		w.start()
		for n := range 4 {
			w.sayInGroup("bob", fmt.Sprint("@/remind 9h tea ", n))
		}
		w.sayInGroup("ann", "@go")
		wait(15 * s)
		w.expect("group", "~tea 0", wipeQuestion, "~tea 1", "~tea 2", "~tea 3")
		w.talkInGroup("ann", "@yes")
		h.expectRuns()
	})
}
