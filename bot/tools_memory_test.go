package bot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

func TestFactIsKeptOnceAndOnlyForItsChat(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		const step = `remember {"fact":"is allergic\nto tulips"}`
		w.onGo(step)
		w.start()
		w.talk("ann", "go")
		w.talk("ann", "/retry")
		w.talk("ann", "go")
		w.expectResults("That is fact 1 already.")
		w.talk("ann", "/new")
		w.talk("ann", "hello")
		w.expectInPrompt("1: is allergic to tulips", 1)

		w.onGo(`forget_fact {"id":"1"}`)
		w.talk("bob", "go")
		w.expectInPrompt("tulips", 0)
		w.talk("bob", "/memory forget 1")
		w.expect("bob", "done", "~no fact with that number")
		w.talk("ann", "/memory")
		w.expectLast("ann", "~\n1: is allergic to tulips")
		w.talk("ann", "/forget")
		w.talk("ann", "/memory")
		w.expectLast("ann", "~no facts")
	})
}

func TestMemoryErasesOnlyWhenAskedTo(t *testing.T) {
	for argument, want := range map[string]string{
		"forget 1": "Fact 1 is erased.", "1": "Fact 1 is erased.", "Delete #1": "Fact 1 is erased.",
		"my son is 1": "~1: likes tea", "list": "~1: likes tea", "forget": "~1: likes tea",
	} {
		inWorld(t, func(w *world) {
			w.withHousehold()
			w.onGo(`remember {"fact":"likes tea"}`)
			w.start()
			w.talk("ann", "go")
			w.talk("ann", "/memory "+argument)
			w.expectLast("ann", want)
		})
	}
}

func TestChatKeepsFiftyFacts(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.start()
		for n := range 51 {
			w.onGo(fmt.Sprintf(`remember {"fact":"the pot numbered %d holds a red tulip"}`, n))
			w.talk("ann", "go")
			w.talk("ann", "/new")
		}
		w.expectResults("~limit of 50 facts")
		w.onGo(`forget_fact {"id":7}`, `remember {"fact":"likes tea"}`)
		w.talk("ann", "go")
		w.expectResults("Erased.", "Kept as fact 51.")
		w.expectInPrompt("red tulip", 50)
	})
}

func (w *world) searchHistory(query string) string {
	w.onGo(fmt.Sprintf(`search_history {"query":%q}`, query))
	w.talk("ann", "go")
	replies := slices.DeleteFunc(w.model.history(), isSummary)
	return replies[len(replies)-1].results()[0].Result
}

func TestSearchStaysInItsChatAndFindsOnlyWhatIsKept(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.options.Transcriber, w.options.Zone = transcriber{}, time.FixedZone("east", 3600)
		w.onGo()
		w.start()
		w.talk("ann", "The Boiler code is 1234")
		w.talk("bob", "my boiler is red")
		w.talkInGroup("ann", "@our boiler is blue")
		deleted := w.talk("ann", "the boiler is ugly")
		w.push(bot.Deletion{Chat: deleted.Chat, ID: deleted.ID})
		w.sendFile(bot.File{Kind: bot.Document, Name: "a.txt"}, "boiler orders")
		w.sendFile(bot.File{Kind: bot.Voice}, "the boiler hums")
		wait(quiet + s)
		w.talk("ann", "/new")
		equal(t, "the hits", w.searchHistory(`"boiler"?`),
			strings.ReplaceAll("@ann: The Boiler code is 1234\n@You: fine\n@You: fine\n@ann: [voice note] the boiler hums\n@You: fine", "@", "[2000-01-01 01:00] "))
		equal(t, "the hits for a pattern", w.searchHistory("b%r"), "No message has those words.")
		w.talk("ann", "/forget")
		equal(t, "the hits after /forget", w.searchHistory("boiler"), "No message has those words.")
	})
}

func TestSearchPutsTheTellingWordsFirstInALongHistory(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withHousehold()
		w.onGo()
		w.start()
		w.talk("ann", strings.Repeat("Ⱥ", 600)+" wifi password: tulip")
		for range 5 {
			for range 50 {
				w.say("ann", "what is the time?")
			}
			wait(quiet + s)
		}
		hits := strings.Split(w.searchHistory("what is the wifi password"), "\n")
		if !strings.Contains(hits[0], "password: tulip") || len(hits) > 20 {
			t.Errorf("the hits are %q", hits)
		}
	})
}
