package promises

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

var format2 = fixture{
	format: 2,
	totals: totals{waitingMessages: 26, retryingTurns: 2, unsentParts: 17, messages: 48, replies: 14, discarded: 1, failures: 13, unreadableEvents: 3},
	finds:  []func(*testing.T, *store.Tx){findChoices, findPlaces, findReminders, findJournal, findCalls, findLetterDetails},
	failed: []string{
		"send in withdrawn at 12:04:59 after 1: HTTP 500",
		"turn in late at 12:04:55 after 1: HTTP 503",
	},
	letters: []string{
		`6 turn in "dead-effect": [#dead-effect-question #buried-argument] after 1: HTTP 400`,
		`7 send in "refused": [#refused-part] after 1: HTTP 403`,
		`8 event in "refused": [#new-event] after 1: unreadable`,
	},
	soon: chats{
		"reminded":     {"#ringing", "#once"},
		"thread-group": {"#dan", "#eve"},
		"stranger":     {"#refusal"},
		"owner":        {"#alert /retry #1"},
		"late":         {"#late-notice"},

		"drafting":  {"#drafting-draft", "id of #drafting-draft is removed", "#drafting-question"},
		"progress":  {"id of progress is removed", "#progress-question"},
		"drafted":   {"id of drafted becomes #drafted-answer"},
		"withdrawn": {"#withdrawn-question"},

		"unasked":  {"#unasked-may-i /yes #6 /no #6"},
		"approved": {"#approved-said #approved-question #approved-argument"},
		"declined": {"#declined-said #declined-question"},
		"dropped":  {"#dropped-said #dropped-question #dropped-instead"},
		"started":  {"#started-said #started-question", "#started-later"},

		"replaced": {"id of replaced is removed", "#replacement"},
		"crossed":  {"id of crossed is removed", "#crossed-1 #crossed-2"},
	},
	afterWaits: chats{
		"late":      {"#late-note", "#late-question #late-reading #late-picture"},
		"withdrawn": {"id of withdrawn is removed"},
	},
	afterReplay: chats{"dead-effect": {"#buried-said #dead-effect-question #buried-result"}, "refused": {"#refused-part"}},
	goOn:        goOnWithTools,
}

func goOnWithTools(t *testing.T, w *world) {
	// The button of a question that the release asked still works.
	w.say(t, "asked", "press", "/yes #7")
	w.expectAfter(t, time.Minute, chats{"asked": {"#asked-said #asked-question #asked-argument"}})

	must(t, w.db.Update(func(tx *store.Tx) {
		tx.Conversations.SetModel(private(tx, "journal"), "second")
	}))
	w.say(t, "journal", "new", "#new")
	w.expectAfter(t, time.Minute, chats{"journal": {
		// What the model said before those calls never reached the chat, so the history leaves it out.
		"#acted-result #done-result #fact-1 #fact-2 #failed-result #journal-answer #journal-picture #journal-question #journal-reading #new",
	}})

	// The other question lapses, and the reminders come at their times.
	w.expectAfter(t, time.Hour, chats{"unasked": {"#unasked-said #unasked-question"}})
	w.expectAfter(t, time.Hour, chats{"reminded": {"#daily", "#weekdays", "#weekly", "#monthly", "#yearly"}})
	must(t, w.db.View(func(tx *store.Tx) {
		equal(t, "the next reminders", reminders(tx), "#daily 2026-03-11 14:00, #weekdays 2026-03-11 14:01, "+
			"#weekly 2026-03-17 14:02, #monthly 2026-04-10 14:03, #yearly 2027-03-10 14:04")
	}))
	equal(t, "the effects that ran", w.lamp.ran(), "#approved-argument #asked-argument")
}

func private(tx *store.Tx, person string) int64 {
	return tx.Conversations.Find(account, contract.Chat{ID: person})
}

func reminders(tx *store.Tx) string {
	var all []string
	for _, r := range tx.Reminders.Of(account, "reminded") {
		all = append(all, r.Text+r.Due.UTC().Format(" 2006-01-02 15:04"))
	}
	return strings.Join(all, ", ")
}

func findChoices(t *testing.T, tx *store.Tx) {
	equal(t, "person", tx.People.Get(account, "traveller"),
		store.Person{ID: "traveller", Name: "Name of traveller", Hint: "fr", Language: "de", Zone: "Asia/Tokyo"})
	admitted, _ := tx.Members.Get(account, "admitted-group")
	equal(t, "admitted group", admitted, store.Member{Person: "admitted-group", Name: "Name of admitted-group"})
	var knocks []string
	for _, k := range tx.Members.Knocks(account) {
		knocks = append(knocks, fmt.Sprint(k.ID, ", ", k.Name, ", ", k.Group))
	}
	equal(t, "knocks", strings.Join(knocks, "; "), "strange-group, Name of strange-group, true; stranger, Name of stranger, false")
}

func findPlaces(t *testing.T, tx *store.Tx) {
	thread := contract.Chat{ID: "thread-group", Group: true}
	conversation := tx.Conversations.Find(account, thread)
	equal(t, "place", tx.Conversations.Place(conversation), store.Place{
		Title: "Thread", Opening: "#opening", Parent: "parent-group", Person: "dan", Chat: thread, BotName: "Lully", Prompt: "#parent-prompt",
	})
	scopes := map[string]string{}
	for turn := tx.Leases.Claim(conversation); turn != nil; turn = tx.Leases.Claim(conversation) {
		scopes[turn.Asker()] = strings.Join(tx.People.Scopes(turn.Conversation, turn.Asker()), " ")
		tx.Leases.Abandon(turn)
	}
	equal(t, "each asker's scopes", fmt.Sprint(scopes), "map[dan: eve:parent-group role]")
}

func findReminders(t *testing.T, tx *store.Tx) {
	equal(t, "reminders", reminders(tx), "#once 2026-03-10 12:01, #daily 2026-03-10 14:00, #weekdays 2026-03-10 14:01, "+
		"#weekly 2026-03-10 14:02, #monthly 2026-03-10 14:03, #yearly 2026-03-10 14:04")
	daily := tx.Reminders.Of(account, "reminded")[1]
	equal(t, "a schedule", strings.Join(append([]string{daily.Wall, daily.Zone}, tx.People.Scopes(daily.Conversation, daily.Person)...), " "), "2026-03-10T23:00:00 Asia/Tokyo reminded")
	equal(t, "a reminder that has come", strings.Join(tx.Outbox.SentIDs(daily.Conversation), ", "), "id of rung")
}

func findJournal(t *testing.T, tx *store.Tx) {
	const room = 10_000
	journal := private(tx, "journal")
	memory := tx.History.Recall(journal, room)
	equal(t, "history", marksOf(memory.History), "#journal-question #journal-reading #journal-answer")
	equal(t, "history before the cut", marksOf(tx.History.Oldest(journal, 0, memory.History[0].Exchange, room)), "#cut-question #cut-answer")
	equal(t, "stamp", memory.History[0].Stamp, "[Tuesday 2026-03-10 12:00 UTC]")

	var found []string
	for _, fact := range memory.Facts {
		found = append(found, fact.Text)
	}
	for _, reading := range memory.Readings {
		picture, _ := tx.Journal.Picture(reading.Pictures[0].ID)
		found = append(found, reading.Text, reading.Note, picture.MediaType, string(picture.Data))
	}
	equal(t, "facts and readings", strings.Join(found, " "), "#fact-1 #fact-2 #journal-reading #journal-note image/jpeg \xff\xd8\x00#journal-picture")

	var calls []string
	for _, c := range memory.Calls {
		calls = append(calls, fmt.Sprintf("%d %s %s %s %s effect=%t untrusted=%t", c.Round, c.ModelID, c.Said, c.Result, c.Echo, c.Effect, c.Origin.IsForeign()))
	}
	equal(t, "calls of the history", strings.Join(calls, "\n"), `1 call-done #done-said #done-result {"signature":"done"} effect=false untrusted=true
2 call-failed #failed-said #failed-result {"signature":"failed"} effect=false untrusted=true
3 call-acted #acted-said #acted-result  effect=true untrusted=false
4 call-unknown #unknown-said #unknown-result  effect=true untrusted=false`)
}

func findCalls(t *testing.T, tx *store.Tx) {
	var calls []string
	for _, c := range tx.Reports.RecentCalls(100) {
		calls = append(calls, fmt.Sprint(c.Tool, " ", marks(c.Text), " ", c.State))
	}
	equal(t, "calls", strings.Join(calls, "\n"), `lamp [#started-argument] started
lamp [#dropped-argument] dropped
lamp [#declined-argument] declined
lamp [#approved-argument] approved
lamp [#asked-argument] asked
lamp [#unasked-argument] asked
lamp [#buried-argument] done
lamp [#unknown-argument] unknown
lamp [#acted-argument] done
look [#failed-argument] failed
look [#done-argument] done`)
}

func findLetterDetails(t *testing.T, tx *store.Tx) {
	unsure, _ := tx.Letters.Get(2)
	refused, _ := tx.Letters.Get(7)
	equal(t, "which sends may have arrived", [...]bool{unsure.Unsure, refused.Unsure}, [...]bool{true, false})
	equal(t, "whose letter it is", refused.Person+", "+refused.Name, "refused, Name of refused")
}
