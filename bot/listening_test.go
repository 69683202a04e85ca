package bot_test

import (
	"strings"
	"testing"
	"time"

	"lull/bot"
)

func TestListenSetsWhatIsKeptAndAnswered(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily(`search_history {"query":"raid"}`)
		w.talkInGroup("bob", "@/listen all")
		w.talkInGroup("bob", "@/listen")
		w.talkInGroup("bob", "a "+tulip)
		w.expect("group", "~owner", "~only what mentions me")
		w.expectOnDisk(tulip, false)

		w.talkInGroup("ann", "@/listen context")
		w.expectLast("group", "~I keep the latest talk")
		w.talkInGroup("bob", "the raid is at the "+tulip)
		w.expectCalls(0)
		w.talkInGroup("ann", "@go")
		w.expectResults("~bob: the raid is at the " + tulip)
		w.expectInPrompt(tulip, 2)

		w.talkInGroup("ann", "@/listen Mentions")
		w.expectOnDisk(tulip, false)

		w.talkInGroup("ann", "@/listen all")
		w.talkInGroup("bob", "hello")
		w.expectLast("group", "fine")
		posts := len(w.texts("group"))
		w.talkInGroup("eve", "a stranger's "+tulip)
		equal(t, "posts after a stranger's line", len(w.texts("group")), posts)
		w.expectOnDisk(tulip, false)
	})
}

func TestAFreshStartErasesOtherTalkFromSearchesToo(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily(`search_history {"query":"raid"}`)
		w.talkInGroup("ann", "@/listen context")
		w.talkInGroup("bob", "the raid is at the "+tulip)
		w.talkInGroup("ann", "@go")
		w.expectResults("~" + tulip)
		w.talkInGroup("ann", "@/new")
		w.expectOnDisk(tulip, false)
	})
}

func TestAThreadListensAsItsChannelUnlessToldOtherwise(t *testing.T) {
	inWorld(t, func(w *world) {
		w.inFamily()
		inThread := func(text string) {
			m := w.message("ann", text)
			m.Chat, m.Parent = bot.Chat{ID: "thread", Group: true}, "group"
			w.push(m)
			wait(time.Minute)
		}
		w.talkInGroup("ann", "@/listen context")
		inThread(tulip)
		w.expectOnDisk(tulip, true)
		w.talkInGroup("ann", "@/listen mentions")
		w.expectOnDisk(tulip, false)
		w.talkInGroup("ann", "@/listen all")
		inThread("hello")
		inThread("/listen mentions")
		inThread("hello")
		w.expect("thread", "fine", "~only what mentions me")
	})
}

func TestListenSaysWhereItCannotWork(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		w.talkInGroup("owner", "@/listen all")
		w.expect("group", "~every message", "~lull doctor")
		w.talk("owner", "/listen all")
		w.expect("owner", "~for groups")
	})
}

func TestAFileIsHeldForItsAuthorsMention(t *testing.T) {
	type scene struct {
		between func(w *world, file bot.Message)
		times   int
	}
	scenes := map[string]scene{
		"soon":           {func(*world, bot.Message) { wait(50 * s) }, 1},
		"after a minute": {func(*world, bot.Message) { wait(61 * s) }, 0},
		"repeated":       {func(w *world, file bot.Message) { w.push(file) }, 1},
		"deleted":        {func(w *world, file bot.Message) { w.push(bot.Deletion{Chat: file.Chat, ID: file.ID}) }, 0},
		"after /forget":  {func(w *world, _ bot.Message) { w.talkInGroup("ann", "@/forget") }, 0},
		"after /stop":    {func(w *world, _ bot.Message) { w.talkInGroup("ann", "@/stop") }, 0},
		"after another's /stop and mention": {func(w *world, _ bot.Message) {
			w.talkInGroup("bob", "@/stop")
			w.talkInGroup("bob", "@hello")
			w.expectInPrompt(tulip, 0)
		}, 1},
		"quoted": {func(w *world, file bot.Message) {
			reply := w.addressInGroup("ann", "this one")
			reply.QuoteID, reply.Files = file.ID, file.Files
			w.push(reply)
			wait(10 * s)
		}, 1},
	}
	for _, talkKept := range []int{0, 5} {
		forEach(t, scenes, func(w *world, c scene) {
			w.options.GroupContext = talkKept
			w.inFamily()
			file := w.message("ann", "")
			file.Chat, file.Files, w.files["a"] = bot.Chat{ID: "group", Group: true}, []bot.File{{Kind: bot.Document, Name: "a.txt", Ref: "a"}}, tulip
			w.push(file)
			w.expectOnDisk("a.txt", talkKept > 0)
			c.between(w, file)
			for _, text := range []string{"@what is that?", "@and now?"} {
				w.talkInGroup("ann", text)
				wait(2 * s)
				equal(w.t, "copies of the file", strings.Count(w.model.last().flat(), tulip), c.times)
			}
		})
	}
}
