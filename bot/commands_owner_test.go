package bot_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"lull/bot"
)

// sayInThread addresses lull in a thread of the group.
func (w *world) sayInThread(person, text string) {
	m := w.message(person, text)
	m.Chat, m.Parent, m.Title, m.Addressed = bot.Chat{ID: "thread", Group: true}, "group", "Holidays", true
	w.push(m)
	wait(quiet + s)
}

func TestOnlyAnOwnersPromptReplacesTheConfiguredOne(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners, w.options.SystemPrompt = []string{"ann"}, "House rules."
		w.start()
		for person, rules := range map[string]int{"ann": 0, "bob": 1} {
			w.talk(person, "/prompt Be a pirate.")
			w.talk(person, "hi")
			w.expectInPrompt("House rules.", rules)
			w.expectInPrompt("Be a pirate.", 1)
			w.talk(person, "/prompt")
			w.expectLast(person, "~This chat's instructions are:\nBe a pirate.")
			equal(t, "the rules' being shown", strings.Count(w.lastPost(person).Text, "House rules."), rules)
		}
		w.talk("bob", "/prompt "+strings.Repeat("я", 3000))
		w.expectLast("bob", "~about 2304 characters")
	})
}

func TestThreadTakesItsParentsPromptUnlessItHasItsOwn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners, w.options.SystemPrompt = []string{"ann"}, "House rules."
		w.start()
		w.talkInGroup("ann", "/prompt Be a pirate.")
		for _, step := range [][2]string{{"/prompt", "Be a pirate."}, {"/prompt Be a poet.", "Be a poet."}, {"/prompt default", "Be a pirate."}} {
			w.sayInThread("ann", step[0])
			w.sayInThread("bob", "hi")
			instructions, _, _ := strings.Cut(w.model.last().System, "\n")
			equal(t, "the instructions after "+step[0], instructions, step[1])
		}
	})
}

func TestOwnerSeesWhoKnockedAndLetsThemIn(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow, w.attachment.Owners = nil, []string{"ann"}
		w.start()
		knock := w.message("42", "hello")
		knock.AuthorName = "Grand\nma"
		w.push(knock)
		w.sayInThread("bob", "hello")
		w.talk("ann", "/status")
		w.expectLast("ann", "~The group Holidays, with the ID group\nGrand ma, with the ID 42")
		for _, notAnID := range []string{"@grandma1", "Grandma", "everyone", "42 43", "+4912345", "..."} {
			w.talk("ann", "/allow "+notAnID)
			w.expectLast("ann", "~That is no ID")
		}
		w.talk("ann", "/allow 42.")
		w.expectLast("ann", "Grand ma may now talk to me. /revoke 42 undoes that.")
		w.talk("ann", "/status")
		equal(t, "a guest's being listed as knocking", strings.Contains(w.lastPost("ann").Text, "Grand"), false)
		for _, text := range []string{"hello", "/allow 43", "/revoke 42", "/reload"} {
			w.talk("42", text)
		}
		w.talk("ann", "/revoke ann")
		w.expectLast("ann", "~can't be revoked")
		w.talk("ann", "/revoke 42")
		w.talk("42", "again")
		w.expect("42", "~private", "re: hello", "~Only an owner", "~Only an owner", "~Only an owner")
	})
}

func TestBareAllowAndRevokeAreForTheGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow, w.attachment.Owners = nil, []string{"ann"}
		w.start()
		w.talkInGroup("bob", "/allow")
		w.sayInThread("ann", "/allow")
		w.talkInGroup("bob", "@a")
		w.sayInThread("bob", "b")
		w.talk("bob", "c")
		w.talkInGroup("ann", "/revoke")
		w.talkInGroup("bob", "@d")
		w.expect("group", "re: bob: a", "Revoked.")
		w.expect("thread", "~may now talk", "re: bob: b")
		w.expect("bob", "~private")
	})
}

func TestBareRevokeWorksAfterTheGroupsIDHasChanged(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow, w.attachment.Owners = nil, []string{"ann"}
		w.start()
		w.talk("ann", "/allow -7")
		w.push(bot.Move{From: "-7", To: "group"})
		w.talkInGroup("bob", "@a")
		w.talkInGroup("ann", "/revoke")
		w.talkInGroup("bob", "@b")
		w.expect("group", "re: bob: a", "Revoked.")
	})
}

// listingModel is a model whose server offers one more.
type listingModel struct {
	*model
	sibling *model
	takes   time.Duration
}

func (m listingModel) Sibling(string) bot.Model { return m.sibling }

func (m listingModel) Models(ctx context.Context) ([]string, error) {
	pause(ctx, m.takes)
	return []string{m.name, m.sibling.name}, ctx.Err()
}

func TestOwnerPicksAnyModelThatTheServerLists(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners = []string{"ann"}
		server := listingModel{model: w.model, sibling: &model{name: "large:latest"}}
		p := w.start()
		reload := func() {
			options := w.options
			options.Model = server
			p.bot.Reconfigure(options)
		}
		reload()
		for _, text := range []string{"/model", "/model lar", "/model Large", "a"} {
			w.talk("ann", text)
			w.talk("bob", text)
		}
		w.expect("ann", "~lists: small, large:latest", "~lists: large:latest", "The model is now large:latest.", "re: a")
		w.expect("bob", "The model is small.\nChoose with /model and one of: small", "~no such model", "~no such model", "re: a")

		server.takes = time.Hour
		reload()
		w.talk("ann", "/model huge")
		w.talk("ann", "b")
		w.expectLast("ann", "re: b")
		wait(time.Minute)
		w.expectLast("ann", "~couldn't get the server's list")
		equal(t, "calls of the chosen model", len(server.sibling.history()), 2)
	})
}

func TestReloadSaysWhatCameOfItAndEndsNoTurn(t *testing.T) {
	inWorld(t, func(w *world) {
		var p *process
		faults := make(chan error, 1)
		w.attachment.Owners = []string{"ann"}
		w.options.Reload = func() ([]string, error) {
			if err := <-faults; err != nil {
				return nil, err
			}
			p.applyOptions()
			return []string{"database"}, nil
		}
		w.model.takes(10 * s)
		p = w.start()
		w.talk("bob", "a")
		w.options.SystemPrompt = "New rules."
		faults <- errors.New("line 3 is wrong")
		w.talkInGroup("ann", "/reload")
		faults <- nil
		w.talk("ann", "/reload")
		wait(10 * s)
		w.talk("bob", "b")
		w.expect("group", "~in private")
		w.expect("ann", "~line 3 is wrong", "~after a restart: database")
		w.expect("bob", "re: a")
		equal(t, "the instructions", w.expectCalls(2)[1].instructions(), "New rules.")
	})
}

func TestOwnersRetryKeepsTheLetterOfSomeoneAtTheDailyLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners, w.options.Limits.RepliesPerDay = []string{"ann"}, 1
		w.model.failsFirst(1, errRefused)
		w.start()
		w.talkInGroup("bob", "@a")
		w.talkInGroup("bob", "@b")
		alert := w.lastPost("ann")
		w.press("ann", alert, "Retry")
		w.talkInGroup("ann", "/retry")
		w.expectLast("ann", "~1 person has reached the daily limit")
		w.expectLast("group", "~1 person has reached the daily limit")
		w.expectLetters(1)
		w.jumpTo("2000-01-03 00:00:00")
		w.press("ann", alert, "Retry")
		wait(s)
		w.expectLast("group", "re: bob: a")
	})
}

func TestOwnersRetrySparesAConfiguredOwnerTheDailyLimit(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Owners, w.options.Limits.RepliesPerDay = []string{"ann", "bob"}, 1
		w.model.failsFirst(1, errRefused)
		w.start()
		w.talkInGroup("bob", "@a")
		w.talkInGroup("bob", "@b")
		w.expectLetters(1)
		w.talkInGroup("ann", "/retry")
		w.expectLast("group", "re: bob: a")
		w.expectLetters(0)
	})
}

func TestLetterThatMustStayDoesNotBlockAnOwnersRetry(t *testing.T) {
	inWorld(t, func(w *world) {
		w.attachment.Allow, w.attachment.Owners = []string{"bob"}, []string{"ann"}
		w.model.failsFirst(1, errRefused)
		p := w.start()
		w.talkInGroup("bob", "@b")
		w.attachment.Allow = nil
		p.applyOptions()
		w.talkInGroup("ann", "@a")
		w.talkInGroup("ann", "@/retry")
		w.expect("group", "~/retry", "re: ann: a", "~no longer has access", "re: ann: a")
		w.expectLetters(1)
	})
}
