package bot_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"lull/bot"
)

// doorkeeper is a platform that knows who has left its groups, and keeps their other talk from the bot.
type doorkeeper struct {
	client
	gone *sync.Map // for each person, the error with which it answers, or nil
}

func (d doorkeeper) IsMember(_ context.Context, _ bot.Chat, person string) (bool, error) {
	answer, isGone := d.gone.Load(person)
	err, _ := answer.(error)
	return !isGone || err != nil, err
}

func (doorkeeper) HearsAll(context.Context, bot.Chat) bool { return false }

// withLists starts a bot with lists, on a doorkeeper.
func (w *world) withLists() (gone *sync.Map) {
	w.withHousehold()
	w.options.Tools.Lists, w.attachment.Owners = true, []string{"owner"}
	gone = &sync.Map{}
	w.startWith(func(p *process, o *bot.Options) { o.Attachments[0].Platform = doorkeeper{client{w.service, p}, gone} })
	return gone
}

// talkIn addresses lull in a group with the title Family.
func (w *world) talkIn(group, person, text string) {
	m := w.message(person, text)
	m.Chat, m.Title, m.Addressed = bot.Chat{ID: group, Group: true}, "Family", true
	w.push(m)
	wait(quiet + s)
}

const (
	addTulip   = `use_list {"name":"shopping","add":["` + tulip + `"]}`
	outOfReach = "~no one group of that title"
)

func TestAMemberReachesAGroupsListsAndFactsInPrivate(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		w.talkIn("group", "ann", "hello")
		w.onGo(addTulip)
		w.talkIn("group", "bob", "go")
		w.use(`use_list {"name":"Shopping list","chat":"family","add":"milk"}`, `remember {"fact":"a rose"}`)
		w.expectResults(`List "shopping" of chat "Family": ` + tulip + "; milk")
		w.expectLast("ann", "~Shall I remember: ") // bob's words may not write to ann's own facts
		w.talk("ann", "/no")
		w.talk("ann", "/lists")
		w.expectLast("ann", "~shopping (Family)")
		w.talk("ann", "/new")
		w.use(`remember {"fact":"the ` + tulip + ` is red","chat":"Family"}`)
		w.expectLast("ann", "~for everyone in “Family”")
		w.talk("ann", "/yes")
		w.talkIn("group", "bob", "hello")
		w.expectInPrompt("is red", 1)
		w.talkIn("group", "owner", "/forget")
		w.talk("ann", "/lists")
		w.expectLast("ann", "~no lists")
		w.expectOnDisk(tulip, false)
	})
}

func TestAGroupIsOutOfReachForAllOthers(t *testing.T) {
	type loss func(*world, *sync.Map)
	afterTalk := func(lose loss) loss {
		return func(w *world, gone *sync.Map) {
			w.talkIn("group", "ann", "hello")
			w.talk("ann", "/lists")
			w.expectLast("ann", "~"+tulip)
			lose(w, gone)
		}
	}
	forEach(t, map[string]loss{
		"never there":            func(*world, *sync.Map) {},
		"talked only to others":  func(w *world, _ *sync.Map) { w.talkInGroup("ann", "hello") },
		"has left":               afterTalk(func(_ *world, gone *sync.Map) { gone.Store("ann", nil) }),
		"the platform is silent": afterTalk(func(_ *world, gone *sync.Map) { gone.Store("ann", errDown) }),
	}, func(w *world, lose loss) {
		w.options.GroupContext, w.attachment.Allow = 5, []string{"ann", "group"}
		gone := w.withLists()
		w.onGo(addTulip)
		w.talkIn("group", "bob", "go")
		lose(w, gone)
		w.use(`use_list {}`, `use_list {"chat":"Family"}`, `use_list {"name":"shopping","chat":"Family","add":["x"]}`, `remember {"fact":"x","chat":"Family"}`)
		w.expectResults("There are no lists.", outOfReach, outOfReach, outOfReach)
		w.talk("ann", "/lists 1")
		w.expectLast("ann", "~not on a list here")
		w.talk("ann", "/lists")
		w.expectLast("ann", "~no lists")
	})
}

func TestOnlyTheAskersOwnWishCarriesWordsIntoAGroup(t *testing.T) {
	const addSecret, asks = `use_list {"name":"shopping","chat":"Family","add":["secret"]}`, "~Shall I add this to the list “shopping (Family)”: secret?"
	type scene struct {
		steps []string
		want  string
	}
	forEach(t, map[string]scene{
		"at once":                        {[]string{addSecret}, "done"},
		"after a page":                   {[]string{"page", addSecret}, asks},
		"after another's item":           {[]string{`use_list {}`, addSecret}, asks},
		"a removal after another's item": {[]string{`use_list {}`, `use_list {"name":"shopping","chat":"Family","remove":["` + tulip + `"]}`}, "done"},
		"a removal from a private list":  {[]string{`use_list {}`, `use_list {"name":"mine","remove":["x"]}`}, "~Shall I take this off"},
	}, func(w *world, c scene) {
		w.withLists()
		w.talkIn("group", "ann", "hello")
		w.onGo(addTulip)
		w.talkIn("group", "bob", "go")
		w.use(c.steps...)
		w.expectLast("ann", c.want)
	})
}

func TestAChangeInPrivateDoesNotSplitAGroupsList(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		w.onGo(addTulip)
		w.talkIn("group", "ann", "go")
		w.use(`use_list {"name":"shopping","add":["eggs"]}`, `use_list {"name":"shopping","remove":["`+tulip+`"]}`, `use_list {"name":"gifts","add":["a hat"]}`)
		w.expectResults(`~again with chat "Family"`, `~again with chat "Family"`, `List "gifts": a hat`)
	})
}

func TestLeavingBeforeTheYesKeepsAFactOutOfTheGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		gone := w.withLists()
		w.talkIn("group", "ann", "hello")
		w.use(`remember {"fact":"x","chat":"Family"}`)
		gone.Store("ann", nil)
		w.talk("ann", "/yes")
		w.expectResults(outOfReach)
	})
}

func TestGroupsOfOneTitleAreToldApartAndDoNotReachEachOther(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		w.onGo(addTulip)
		w.talkIn("old", "ann", "go")
		w.onGo(`use_list {}`, `use_list {"chat":"Family #1"}`)
		w.talkIn("new", "ann", "go")
		w.expectResults("There are no lists.", outOfReach)
		w.use(`use_list {"name":"shopping","chat":"Family","add":["milk"]}`, `use_list {"name":"shopping","chat":"Family #1","add":["milk"]}`)
		w.expectResults("~if several have it", "~"+tulip+"; milk")
	})
}

func TestUndoTakesOffWhatItsOwnerAddedAtOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		w.onGo(addTulip, `use_list {"name":"shopping","add":["milk","eggs","`+tulip+`"]}`)
		w.talkIn("group", "ann", "go")
		told := w.postsIn("group")[1]
		equal(t, "the notice", told.Text, "I added this to the list “shopping”: milk, eggs")
		w.press("bob", told, "Undo")
		w.expectLast("group", "~not yours")
		w.press("ann", told, "Undo")
		w.expectLast("group", "~off the list")
		w.talkIn("group", "bob", "/lists")
		w.expectLast("group", "shopping\n1: "+tulip)
		w.talkIn("group", "bob", "/lists remove 1")
		w.talkIn("group", "bob", "/lists")
		w.expectLast("group", "~no lists")
	})
}

func TestRemovalAsksOnlyAfterForeignText(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		const removal = `use_list {"name":"shopping","remove":["ham"]}`
		w.use(`use_list {"name":"shopping","add":["shampoo","smoked ham"]}`, removal)
		w.expectResults("~smoked ham", `List "shopping": shampoo`)
		w.use("page", `use_list {"name":"shopping","add":["ham"]}`)
		w.expectLast("ann", "done")
		w.talk("ann", "/new")
		w.use(`use_list {}`, removal) // the item came after a page, and is foreign itself
		w.expectLast("ann", "~Shall I take this off the list “shopping”: ham?")
		w.talk("ann", "/yes")
		w.expectResults("~ham", `List "shopping": shampoo`)
	})
}

func TestAFullListTakesNoMore(t *testing.T) {
	inWorld(t, func(w *world) {
		w.withLists()
		var items []string
		for n := range 500 {
			items = append(items, fmt.Sprintf(`"item%d"`, n))
		}
		w.use(`use_list {"name":"a","add":[` + strings.Join(items, ",") + `]}`)
		w.talk("ann", "/new")
		w.use(`use_list {"name":"a","add":["x"],"remove":["none"]}`, `use_list {"name":"a","add":["x"],"remove":["item7"]}`)
		w.expectResults("~can hold 500", "~item499; x")
		equal(t, "the result's being short", len(w.lastReplyCall().results()[1].Result) <= 1500, true)
	})
}
