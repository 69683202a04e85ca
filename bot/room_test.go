package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// sayIn addresses lull in a chat.
func (w *world) sayIn(chat bot.Chat, person, text string) bot.Message {
	m := w.message(person, text)
	m.Chat, m.Addressed = chat, true
	w.push(m)
	return m
}

func groupTopic(n int) bot.Chat { return bot.Chat{ID: "group", Topic: fmt.Sprint(n), Group: true} }

// count is how many of a chat's posts hold a text.
func (w *world) count(chat, containing string) (n int) {
	for _, text := range w.texts(chat) {
		if strings.Contains(text, containing) {
			n++
		}
	}
	return n
}

func TestEachAskerInAGroupHasTheirOwnRoom(t *testing.T) {
	inWorld(t, func(w *world) {
		w.options.Limits.WaitingChars = 10
		w.start()
		var firstLost []string
		for _, person := range []string{"ann", "bob"} {
			w.sayInGroup(person, "@1234567890")
			firstLost = append(firstLost, w.sayInGroup(person, "@lost").ID)
			w.sayInGroup(person, "@lost too")
			wait(10 * ms)
		}
		w.sayInGroup("cat", "@hello")
		wait(time.Minute)
		w.expect("group", "~Too much is waiting", "~Too much is waiting", "re: ann: 1234567890", "re: bob: 1234567890", "re: cat: hello")
		for i, id := range firstLost {
			equal(t, "the message that a notice is attached to", w.postsIn("group")[i].ReplyTo, id)
		}
	})
}

func TestFurtherTopicsBringNoFurtherRoom(t *testing.T) {
	forEach(t, map[string]func(n int) bot.Chat{
		"a group's topics":        groupTopic,
		"threads, or many groups": func(n int) bot.Chat { return bot.Chat{ID: fmt.Sprint("thread", n), Group: true} },
		"a private chat's topics": func(n int) bot.Chat { return bot.Chat{ID: "ann", Topic: fmt.Sprint(n)} },
	}, func(w *world, chat func(int) bot.Chat) {
		w.options.Limits.WaitingChars = 10
		w.start()
		first := w.sayIn(chat(0), "ann", "12345")
		for n := range 4 {
			w.sayIn(chat(n+1), "ann", "12345")
		}
		w.edit(first, "123456")
		wait(time.Minute)
		equal(w.t, "the edit's being taken", strings.Contains(w.expectCalls(2)[0].talk()+w.model.last().talk(), "123456"), false)
		for n := 2; n <= 4; n++ {
			told := 0
			for _, p := range w.postsIn(chat(n).ID) {
				if p.Chat == chat(n) && matches(p.Text, "~Too much is waiting") {
					told++
				}
			}
			equal(w.t, fmt.Sprint("notices in topic ", n), told, 1)
		}
	})
}
