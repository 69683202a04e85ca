package promises

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

var format1 = fixture{
	format: 1,
	totals: totals{waitingMessages: 14, retryingTurns: 1, unsentParts: 6, messages: 25, replies: 7, discarded: 1, failures: 8, unreadableEvents: 2},
	finds:  []func(*testing.T, *store.Tx){findAccounts, findPeople, findUsage, findHistory},
	failed: []string{
		"send in unsure at 12:05:20 after 1: HTTP 502",
		"turn in crashed at 12:00:24 after 1: the proc",
		"turn in retrying at 12:05:22 after 1: HTTP 429",
	},
	letters: []string{
		`1 turn in "dead-turn": [#dead-question] after 1: HTTP 400`,
		`2 send in "dead-send": [#dead-part] after 1: connection reset`,
		`3 event in "dead-send": [#event-in-a-chat] after 1: unreadable`,
		`4 event in "": [#event-from-nowhere] after 1: unreadable`,
		`5 turn in "dead-group": [#ann-4 #bob-3] after 1: HTTP 400`,
	},
	soon: chats{
		"waiting":       {"#waiting #spoken"},
		"typing":        {"#typing"},
		"final":         {"#final"},
		"restarted":     {"#restarted-1 #restarted-2"},
		"crashed":       {"#crashed"},
		"group":         {"#ann-1 #ann-2", "#bob-1"},
		"crashed-group": {"#ann-3", "#bob-2"},
		"moved-group":   {"#moved"},
		"sending":       {"#second-part", "#third-part"},
		"lost":          {"#lost-part"},
		"dead-send":     {"#apology"},
	},
	afterWaits:  chats{"retrying": {"#retrying"}, "unsure": {"#unsure-part"}},
	afterReplay: chats{"dead-turn": {"#dead-question"}, "dead-send": {"#dead-part"}, "dead-group": {"#ann-4", "#bob-3"}},
	goOn:        goOnWithThePast,
}

// goOnWithThePast shows that a chat keeps its own model, prompt and past, and that a repeated message is known.
func goOnWithThePast(t *testing.T, w *world) {
	w.say(t, "past", "m2", "#repeat")
	w.say(t, "past", "new", "#new")
	w.expectAfter(t, time.Minute, chats{"past": {"#new #own-prompt #past-answer #past-file #past-question #past-quote #summary"}})
}

func findAccounts(t *testing.T, tx *store.Tx) {
	var accounts []string
	for _, a := range tx.Accounts.List() {
		accounts = append(accounts, fmt.Sprint(a.ID, " ", a.Platform, " ", a.Bot, " ", a.Listening))
	}
	equal(t, "accounts", strings.Join(accounts, ", "), "1 test 1 true, 2 other 2 false")
	equal(t, "cursor", tx.Accounts.Cursors(account)["updates"], "42")
	equal(t, "something said a moment ago is said again", tx.Accounts.Once(account, "still holds", tx.Now()), false)
	equal(t, "something said long ago is said again", tx.Accounts.Once(account, "has lapsed", tx.Now()), true)
}

func findPeople(t *testing.T, tx *store.Tx) {
	owner, _ := tx.Members.Get(account, "owner")
	equal(t, "owner", owner, store.Member{Person: "owner", Name: "Name of owner", Owner: true})
	guest, _ := tx.Members.Get(account, "guest")
	equal(t, "guest", guest, store.Member{Person: "guest", Name: "Name of guest"})

	codes := tx.Accounts.Cursors(unusedAccount)
	equal(t, "owner's code", tx.Members.PairingCode(unusedAccount), codes["owner's code"])
	invited, valid := tx.Members.Redeem(unusedAccount, codes["guest's code"], "new", "New")
	equal(t, "the guest's code admits a guest", valid && !invited.Owner, true)
}

func findUsage(t *testing.T, tx *store.Tx) {
	equal(t, "usage", tx.Spending.Today(account, "past"), store.Usage{Replies: 2, Tokens: 200})
	equal(t, "everyone's tokens", tx.Spending.TokensThisMonth(), 707)
}

func findHistory(t *testing.T, tx *store.Tx) {
	const room = 10_000
	past := tx.Conversations.Find(account, contract.Chat{ID: "past"})
	equal(t, "settings", tx.Conversations.Place(past).Model+" "+tx.Conversations.Place(past).Prompt, "second #own-prompt")
	memory := tx.History.Recall(past, room)
	equal(t, "summary", memory.Summary, "#summary")
	equal(t, "history", marksOf(memory.History), "#past-question #past-quote #past-file #past-answer")
	equal(t, "summarised history", marksOf(tx.History.Oldest(past, 0, memory.SummaryThrough+1, room)), "#summarised-question #summarised-answer")
	equal(t, "sent parts", strings.Join(tx.Outbox.SentIDs(past), ", "), "reply to m2, reply to m1")
	for _, id := range []string{"m1", "command"} {
		equal(t, "a repeat of "+id+" is new", tx.Messages.KeepKey(past, contract.Message{PlatformID: id}), false)
	}

	group := tx.Conversations.Find(account, contract.Chat{ID: "group", Topic: "7", Group: true})
	equal(t, "a group's history", marksOf(tx.History.Recall(group, room).History), "#group-question #group-answer")
	equal(t, "overheard talk", marksOf(tx.Messages.Overheard(group)), "#overheard")
	equal(t, "former chat", tx.Conversations.FormerChat(account, "moved-group"), "former-group")
}
