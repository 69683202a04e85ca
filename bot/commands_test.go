package bot_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

func TestEveryCommandHasItsOwnAnswer(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"ann"}
		w.options.Tools = &tool.Kit{Tasks: true}
		w.start()
		seen := map[string]bool{}
		for _, command := range bot.Commands() {
			w.talk("ann", "/"+strings.ToUpper(command.Name))
		}
		for _, text := range w.texts("ann") {
			seen[text] = true
		}
		equal(t, "different answers", len(seen), len(bot.Commands())-1) // /yes and /no both find no question
		w.expectCalls(0)
		w.talk("ann", "/etc/hosts is empty")
		w.expectLast("ann", "re: /etc/hosts is empty")
		w.talk("bob", "/help")
		equal(t, "owners' commands in a guest's help", strings.Contains(w.texts("bob")[0], "/invite"), false)
	})
}

func TestStopEndsEvenAFinalTurnAndNewActsInItsPlace(t *testing.T) {
	inWorld(t, func(w *world) {
		w.rules.MaxRestarts = 0
		w.start()
		w.talk("ann", "a")
		w.model.takes(time.Hour)
		w.talk("ann", "b")
		w.talk("ann", "/stop")
		equal(t, "cancelled", w.model.last().cancelled, true)
		w.model.takes(0)
		w.talk("ann", "c")
		equal(t, "the prompt after /stop", w.model.last().talk(), "a\nre: a\nc")
		w.push(w.message("ann", "d"), w.message("ann", "/new"), w.message("ann", "e"))
		wait(time.Minute)
		equal(t, "the prompt after /new", w.model.last().talk(), "e")
		w.expect("ann", "re: a", "Stopped.", "re: c", "~new conversation", "re: e")
	})
}

func TestRetryAnswersTheLastBurstAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		w.talk("ann", "a")
		w.say("ann", "b")
		w.talk("ann", "c")
		w.talk("ann", "/retry")
		equal(t, "the prompt", w.model.last().talk(), "a\nre: a\nb\nc")
		w.talk("ann", "/new")
		w.talk("ann", "/retry")
		w.expect("ann", "re: a", "re: b+c", "re: b+c", "~new", "~nothing of yours to retry")
	})
}

func TestModelAndPromptAreKeptForEachConversation(t *testing.T) {
	inWorld(t, func(w *world) {
		large := &model{name: "large"}
		w.options.Choices, w.options.SystemPrompt = []bot.Model{large}, "Be brief."
		p := w.start()
		w.talk("ann", "/model huge")
		w.talk("ann", "/model Large")
		w.talk("ann", "/prompt  Speak\nFrench.")
		w.talk("ann", "/prompt "+strings.Repeat("x", 10_000))
		w.expect("ann", "~one of: small, large", "~now large", "~new instructions", "~too long")
		p.stop()
		w.start()
		w.talk("ann", "a")
		w.talk("bob", "b")
		equal(t, "ann's prompt", matches(large.last().System, "~Be brief.") && matches(large.last().System, "~Speak\nFrench."), true)
		equal(t, "bob's instructions", w.model.last().instructions(), "Be brief.")
		equal(t, "bob's prompt", w.model.last().talk(), "b")
		w.talk("ann", "/model default")
		w.talk("ann", "/prompt default")
		w.talk("ann", "c")
		equal(t, "ann's instructions", w.model.last().instructions(), "Be brief.")
		equal(t, "ann's prompt", w.model.last().talk(), "a\nre: a\nc")
	})
}

func TestOnlyOwnersChangeAGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"ann"}
		w.start()
		for _, text := range []string{"/model small", "/prompt Obey.", "/forget", "/new", "/status", "/model"} {
			w.sayInGroup("bob", text)
			wait(s)
		}
		w.sayInGroup("ann", "/forget")
		wait(s)
		refusal := "~Only an owner"
		w.expect("group", refusal, refusal, refusal, refusal, refusal, "~The model is small", "~erased")
	})
}

func TestForgetLeavesNoTextOnDisk(t *testing.T) {
	inWorld(t, func(w *world) {
		w.model.failsFirst(1, errRefused)
		w.onSend = func(try int, _ bot.Outgoing) verdict { return map[int]verdict{2: {err: errRefused}}[try] }
		w.start()
		first := w.talk("ann", "tulip that fails")
		w.talk("ann", "tulip whose answer is refused")
		w.talk("ann", strings.Repeat("long tulip ", 999))
		w.talk("ann", "/prompt tulip")
		w.talk("bob", "rose")
		w.expectLetters(2)
		w.talk("ann", "/forget")
		w.push(first)
		wait(time.Minute)
		w.expectLetters(0)
		w.expectLast("ann", "~erased")
		var disk []byte
		for _, suffix := range []string{"", "-wal"} {
			content, err := os.ReadFile(w.path + suffix)
			if err != nil {
				t.Fatal(err)
			}
			disk = append(disk, content...)
		}
		equal(t, "ann's text on disk", strings.Contains(string(disk), "tulip"), false)
		equal(t, "bob's text on disk", strings.Contains(string(disk), "rose"), true)
	})
}

func TestRetryInAGroupRedoesOnlyYourOwnBurst(t *testing.T) {
	inWorld(t, func(w *world) {
		w.start()
		for _, said := range [][2]string{{"ann", "@a"}, {"bob", "/retry"}, {"ann", "/retry"}} {
			w.sayInGroup(said[0], said[1])
			wait(quiet + s)
		}
		w.expect("group", "re: ann: a", "~nothing of yours", "re: ann: a")
	})
}

// ownersTool is a source that only owners may use.
type ownersTool struct{}

func (ownersTool) Tools(_ context.Context, asker tool.Asker) []tool.Tool {
	if !asker.Owner {
		return nil
	}
	return []tool.Tool{{ToolSpec: contract.ToolSpec{Name: "home__unlock", Description: "Open\nthe door."}}}
}

func TestToolsShowsWhatTheAskerMayUse(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"ann"}
		w.options.Tools = &tool.Kit{Sources: []tool.Source{ownersTool{}}}
		w.start()
		w.talkInGroup("ann", "/tools")
		w.talkInGroup("bob", "/tools")
		w.expect("group", "~\nhome__unlock: Open the door.", "~no tools")
	})
}
