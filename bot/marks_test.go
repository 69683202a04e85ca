package bot_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/store"
)

// answersInTurn gives the model's calls these reactions, and later ones the default.
func (w *world) answersInTurn(reactions ...reaction) {
	w.model.on(func(c *call) reaction {
		if c.n > len(reactions) {
			return reaction{}
		}
		return reactions[c.n-1]
	})
}

func TestReplyStaysUnlessTheModelReplacesIt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.answersInTurn(reaction{}, reaction{keeps: true})
		p := w.start()
		w.talk("ann", "a")
		w.talk("ann", "no, the other one")
		equal(t, "the offer", w.model.last().offers(replaceMark), true)
		w.expectInPrompt("re: a", 1)
		w.expectShown("ann", "re: a", "re: no, the other one")
		equal(t, "replaced", p.bot.Stats().Replaced, 0)
		w.operate(func(tx *store.Tx) {
			equal(t, "replies", tx.Spending.Today(tx.Accounts.Open("chat", "1"), "ann").Replies, 2)
		})
		w.expectHistory("a", "re: a", "no, the other one", "re: no, the other one")
	})
}

func TestKeptRepliesUseUpNoReplacements(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.answersInTurn(reaction{}, reaction{keeps: true}, reaction{keeps: true})
		w.start()
		for _, text := range []string{"a", "and b", "and c", "and d"} {
			w.talk("ann", text)
		}
		w.expectShown("ann", "re: a", "re: and b", "re: and c+and d")
	})
}

func TestLinesThatAreNotOfferedTheMark(t *testing.T) {
	type line struct {
		reply, text string
		before      func(w *world, first bot.Message)
	}
	forEach(t, map[string]line{
		"a short answer to a question":      {reply: "Capital of Peru?", text: "it is Lima"},
		"a line that speaks of the mark":    {reply: "Hello.", text: "what does [Replace] mean"},
		"typing that began after the reply": {"Hello.", "tell me more", func(w *world, first bot.Message) { w.showTyping(first.Chat, "ann") }},
		"a reaction on the reply": {"Hello.", "tell me more", func(w *world, first bot.Message) {
			w.push(bot.Reaction{Chat: first.Chat, ID: w.lastPost("ann").id, Author: "ann"})
		}},
	}, func(w *world, tc line) {
		w.canRemove = true
		w.answersInTurn(reaction{text: tc.reply}, reaction{text: replaceMark + " More."})
		w.start()
		first := w.talk("ann", "quiz me")
		if tc.before != nil {
			tc.before(w, first)
		}
		w.talk("ann", tc.text)
		equal(t, "the offer", w.model.last().offers(replaceMark), false)
		w.expectShown("ann", tc.reply, replaceMark+" More.")
	})
}

func TestReactionCallsOffAReplacement(t *testing.T) {
	forEach(t, map[string]bool{"on the reply": true, "on another message": false}, func(w *world, onReply bool) {
		w.canRemove = true
		w.start()
		a, _ := w.beginReplacement()
		reaction, want := bot.Reaction{Chat: a.Chat, ID: a.ID, Author: "ann"}, []string{"re: a+and b"}
		if onReply {
			reaction.ID, want = w.lastPost("ann").id, []string{"re: a", "re: and b"}
		}
		w.push(reaction)
		wait(time.Minute)
		w.expectShown("ann", want...)
	})
}

func TestReplyThatNoLongerFitsThePromptIsNotReplaced(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.options.PromptTokens = 400
		w.answersInTurn(reaction{text: strings.Repeat("long ", 200)}, reaction{text: replaceMark + " Half."})
		w.start()
		w.talk("ann", "a")
		w.talk("ann", strings.Repeat("more ", 200))
		w.expectShown("ann", "~long long", replaceMark+" Half.")
	})
}

func TestMarkAloneIsAskedAgainWithoutTheOffer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.answersInTurn(reaction{}, reaction{text: replaceMark})
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.expectShown("ann", "re: a", "re: and b")
	})
}

func TestReplyIsNotReplacedByNothingButAnEffect(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.withHousehold()
		w.answersInTurn(reaction{}, saying(replaceMark, "lamp"), reaction{blank: true})
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and the lamp")
		w.expectShown("ann", "re: a", "Done.")
	})
}

func TestMarkBeforeACallCountsAndShowsNowhere(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.withHousehold()
		w.answersInTurn(reaction{}, reaction{text: replaceMark, calls: callsOf("look")}, reaction{text: "Both."})
		w.start()
		w.talk("ann", "a")
		w.talk("ann", "and b")
		w.expectShown("ann", "Both.")
		w.expectHistory("a\nand b", "", "Both.")
	})
}

// dress writes a mark as a model might, at either end of an answer.
func dress(random *rand.Rand, mark, answer string) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	name := strings.Trim(mark, "[]")
	mark = fmt.Sprintf(pick("[%s]", "[%s]", `\[%s\]`, "[ %s ]", "[**%s**]"), pick(name, strings.ToUpper(name), strings.ToUpper(name[:1])+name[1:]))
	for range random.IntN(3) {
		mark = fmt.Sprintf(pick("**%s**", "_%s_", "`%s`", "~~%s~~", "||%s||", "(%s)"), mark)
	}
	if random.IntN(2) == 0 {
		return fmt.Sprintf(pick("%s %s", "%s: %s", "\n%s\n%s", "## %s\n\n%s", "> %s\n\n%s", "```\n%s\n```\n%s"), mark, answer)
	}
	return fmt.Sprintf(pick("%s %s", "%s\n%s.", "%s\n\n- %s\n", "%s\n```text\n%s\n```"), answer, mark)
}

func TestNoOfferedMarkReachesAChat(t *testing.T) {
	const answer, rounds = "Pasta, and **no** meat.", 60
	inWorld(t, func(w *world) {
		w.editDrafts()
		w.canRemove = true
		random := rand.New(rand.NewPCG(1, 0))
		w.model.on(func(c *call) reaction {
			for _, mark := range []string{replaceMark, silentMark} {
				if c.offers(mark) {
					return reaction{takes: 6 * s, text: dress(random, mark, answer), grows: true}
				}
			}
			return reaction{text: "First."}
		})
		w.onChange = func(chat string, shown []post) {
			for _, text := range textsOf(shown) {
				if text != "First." && (text != answer || chat == "group") {
					t.Errorf("%s was shown %q", chat, text)
				}
			}
		}
		w.start()
		for round := 0; round < rounds; round += stride() {
			person := fmt.Sprint("person", round)
			w.say(person, "a")
			w.talkInGroup(person, "@a")
			w.say(person, "and b")
			w.sayInGroup(person, "and b")
			wait(20 * s)
			w.expectShown(person, answer)
			w.talk(person, "c")
			w.expectInPrompt("true "+answer+" []", 1)
			w.expectInPrompt("replace", 0)
		}
		w.expectLetters(0)
	})
}

func TestReactionThatNamesNoTopicStillKeepsItsReply(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		inTopic := func(text string) {
			m := w.message("ann", text)
			m.Chat.Topic = "7"
			w.push(m)
			wait(quiet + s)
		}
		inTopic("a")
		w.push(bot.Reaction{Chat: bot.Chat{ID: "ann"}, ID: w.lastPost("ann").id, Author: "ann"})
		inTopic("and b")
		w.expectShown("ann", "re: a", "re: and b")
	})
}

func TestMessageThatIsHeldUpDoesNotLengthenItsTyping(t *testing.T) {
	inWorld(t, func(w *world) {
		w.canRemove = true
		w.start()
		first := w.talk("ann", "a")
		wait(2 * s)
		w.showTyping(first.Chat, "ann")
		wait(s)
		held := w.message("ann", "tell me more about the second one")
		wait(8 * s)
		w.push(held)
		w.expectCrossed(false, held.Text)
	})
}
