// Write makes lull.sqlite: a database of format 2, with a row in every state
// of every table, as a lull that was killed would leave it. It begins with
// format 1's file, so it holds both migrated rows and rows that are new.
//
// Only the release may write it. From the top of the repository:
//
//	git worktree add /tmp/lull-95929f9 95929f9
//	cp internal/promises/testdata/format2/write.go /tmp/lull-95929f9/write.go
//	cp internal/promises/testdata/format1/lull.sqlite /tmp/lull-95929f9/lull.sqlite
//	go -C /tmp/lull-95929f9 run write.go lull.sqlite
//	cp /tmp/lull-95929f9/lull.sqlite internal/promises/testdata/format2/
//
// Each word that starts with # marks one text, so that a test can follow it.
package main

import (
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"lull/debounce"
	"lull/store"
)

const (
	account  = 1
	quiet    = time.Second
	leaseTTL = 15 * time.Second
)

var (
	now    = time.Date(2026, 3, 10, 12, 0, 50, 0, time.UTC)
	lastID = 100
)

func main() {
	db, err := store.Open(os.Args[1], store.Options{
		Window: debounce.Rule{Quiet: quiet, MaxWait: 10 * time.Second}, MaxRestarts: 3, LeaseTTL: leaseTTL,
		Zone: time.UTC, Now: func() time.Time { return now },
	})
	if err != nil {
		log.Fatal(err)
	}
	w := writer{db}
	w.records()
	w.reminders()
	w.past()
	w.deadLetters()
	w.thread()
	w.notices()
	w.drafts()
	w.questions()
	w.effects()
	w.crossings()
	if err := db.Close(); err != nil {
		log.Fatal(err)
	}
}

type writer struct{ db *store.Store }

func (w writer) do(apply func(*store.Tx)) {
	if err := w.db.Update(apply); err != nil {
		log.Fatal(err)
	}
}

func message(author, text string) store.Message {
	lastID++
	return store.Message{PlatformID: "m" + strconv.Itoa(lastID), Author: author, AuthorName: "Name of " + author, Text: text, Sent: now}
}

func (w writer) private(person string) (conversation int64) {
	w.do(func(tx *store.Tx) {
		tx.Meet(account, store.Person{ID: person, Name: "Name of " + person, Hint: "en"})
		conversation = tx.Visit(account, store.Chat{ID: person}, store.Place{Title: "Name of " + person, Person: person})
	})
	return conversation
}

func (w writer) arrive(conversation int64, m store.Message) {
	w.do(func(tx *store.Tx) { tx.Arrive(conversation, m) })
}

// claim waits out the window first.
func (w writer) claim(conversation int64) (turn *store.Turn) {
	now = now.Add(quiet)
	w.do(func(tx *store.Tx) { turn = tx.Claim(conversation) })
	if turn == nil {
		log.Fatalf("conversation %d has no turn to claim", conversation)
	}
	return turn
}

// begin starts the turn of one message, in a private chat.
func (w writer) begin(person, text string) *store.Turn {
	conversation := w.private(person)
	w.arrive(conversation, message(person, text))
	return w.claim(conversation)
}

func part(turn *store.Turn, text string) store.Part {
	return store.Part{Text: text, Format: "html", Person: turn.Asker(), Follows: turn.Messages[len(turn.Messages)-1].PlatformID}
}

func notice(person, text string, role store.Role) store.Part {
	return store.Part{Text: text, Notice: true, Unrendered: true, Person: person, Role: role}
}

// commit ends a turn and queues its reply.
func (w writer) commit(turn *store.Turn, answer string, replaceable bool) {
	turn.Messages[0].Stamp = now.Format("[Monday 2006-01-02 15:04 UTC]")
	w.do(func(tx *store.Tx) {
		reply := part(turn, answer)
		reply.Target = tx.KeepDraft(turn)
		if tx.Commit(turn, answer) != store.Current {
			log.Fatalf("%s was not committed", answer)
		}
		tx.NoteReply(turn, tx.Queue(turn.Conversation, reply), quiet, replaceable)
	})
}

// deliver sends a conversation's first part, whose ID on the platform is then "id of" and the name.
func (w writer) deliver(conversation int64, name string) {
	w.do(func(tx *store.Tx) { tx.Sent(tx.ClaimSend(conversation), "id of "+name) })
}

func call(round int, tool, name string) store.Call {
	return store.Call{
		Round: round, Said: "#" + name + "-said", ModelID: "call-" + name, Tool: tool,
		Arguments: `{"text":"#` + name + `-argument"}`,
	}
}

func (w writer) read(turn *store.Turn, round int, name string, state store.CallState) {
	c := call(round, "look", name)
	c.State, c.Result, c.Untrusted, c.Echo = state, "#"+name+"-result", true, `{"signature":"`+name+`"}`
	w.do(func(tx *store.Tx) { tx.SaveCall(turn, c) })
}

// act starts an effect, and finishes it unless the state is CallStarted.
func (w writer) act(turn *store.Turn, round int, name string, state store.CallState) {
	w.do(func(tx *store.Tx) {
		id, _ := tx.StartEffect(turn, call(round, "lamp", name))
		if state != store.CallStarted {
			tx.FinishEffect(id, state, "#"+name+"-result")
		}
	})
}

func (w writer) ask(turn *store.Turn, name string) (id int64) {
	w.do(func(tx *store.Tx) {
		tx.Ask(turn, call(1, "lamp", name), func(call int64) store.Part {
			id = call
			question := notice(turn.Asker(), "#"+name+"-may-i", "")
			question.Buttons = fmt.Sprintf(`[{"Label":"Yes","Command":"/yes #%d"},{"Label":"No","Command":"/no #%[1]d"}]`, call)
			return question
		})
	})
	return id
}

// readPhoto begins a turn whose photo has been read, and is no longer to be had from the platform.
func (w writer) readPhoto(person string) *store.Turn {
	conversation := w.private(person)
	m := message(person, "#"+person+"-question")
	m.Files = `[{"kind":"photo","ref":"gone","name":"photo.jpg","size":10}]`
	w.arrive(conversation, m)
	turn := w.claim(conversation)
	turn.Messages[0].FileText = "#" + person + "-reading"
	w.do(func(tx *store.Tx) {
		tx.SaveReading(turn, store.Reading{
			Ref: "gone", Text: "#" + person + "-reading", Note: "#" + person + "-note",
			Pictures: []store.Picture{{MediaType: "image/jpeg", Data: []byte("\xff\xd8\x00#" + person + "-picture")}},
		})
	})
	return turn
}

func (w writer) records() {
	w.do(func(tx *store.Tx) {
		tx.NameAccount(account, "Lully")
		tx.Meet(account, store.Person{ID: "traveller", Name: "Name of traveller", Hint: "fr"})
		tx.SaveChoices(account, store.Person{ID: "traveller", Language: "de", Zone: "Asia/Tokyo"})
		tx.Admit(account, "admitted-group", "Name of admitted-group")
		tx.Knock(account, store.Knock{ID: "stranger", Name: "Name of stranger"})
		tx.Knock(account, store.Knock{ID: "strange-group", Name: "Name of strange-group", Group: true})
	})
}

// reminders leaves one that has come, one that is on its way, one that fell due in the downtime, and one of each repeat.
func (w writer) reminders() {
	c := w.private("reminded")
	ringing := func(text string) store.Part {
		return store.Part{Text: text, Unrendered: true, Person: "reminded", Role: store.Reminding}
	}
	w.do(func(tx *store.Tx) { tx.Queue(c, ringing("#rung")) })
	w.deliver(c, "rung")
	add := func(tx *store.Tx, text, repeat string, due time.Time) {
		tx.AddReminder(store.Reminder{
			Conversation: c, Person: "reminded", Scopes: "reminded", Text: text,
			Due: due, Wall: due.Add(9 * time.Hour).Format("2006-01-02T15:04:05"), Zone: "Asia/Tokyo", Repeat: repeat,
		})
	}
	w.do(func(tx *store.Tx) {
		tx.Queue(c, ringing("#ringing"))
		add(tx, "#once", "", now.Add(time.Minute))
		for i, repeat := range []string{"daily", "weekdays", "weekly", "monthly", "yearly"} {
			add(tx, "#"+repeat, repeat, time.Date(2026, 3, 10, 14, i, 0, 0, time.UTC))
		}
	})
}

// past leaves a history with a cut, a picture, finished calls and facts, and a reply that a command has made stand.
func (w writer) past() {
	turn := w.begin("journal", "#cut-question")
	c := turn.Conversation
	w.commit(turn, "#cut-answer", true)
	w.deliver(c, "cut")
	w.do(func(tx *store.Tx) { tx.Cut(c, tx.Recall(c, 1000).History[0].Turn) })

	turn = w.readPhoto("journal")
	w.read(turn, 1, "done", store.CallDone)
	w.read(turn, 2, "failed", store.CallFailed)
	w.act(turn, 3, "acted", store.CallDone)
	w.act(turn, 4, "unknown", store.CallUnknown)
	w.commit(turn, "#journal-answer", false)
	w.deliver(c, "journal")
	w.do(func(tx *store.Tx) {
		tx.AddFact(c, "#fact-1")
		tx.AddFact(c, "#fact-2")
		tx.EndCrossing(c)
	})
}

func (w writer) deadLetters() {
	// Its effect must not run again when it is replayed.
	turn := w.begin("dead-effect", "#dead-effect-question")
	w.act(turn, 1, "buried", store.CallDone)
	w.do(func(tx *store.Tx) { tx.Bury(turn, "HTTP 400") })

	turn = w.begin("refused", "#refused-question")
	w.commit(turn, "#refused-part", true)
	w.do(func(tx *store.Tx) {
		tx.BurySend(tx.ClaimSend(turn.Conversation), "HTTP 403", false)
		tx.BuryEvent(account, turn.Conversation, []byte("#new-event"), "unreadable")
	})
}

// thread leaves two askers with a timer each, one of whom a role has let in.
func (w writer) thread() {
	var c int64
	w.do(func(tx *store.Tx) {
		parent := tx.Visit(account, store.Chat{ID: "parent-group", Group: true}, store.Place{Title: "Parent"})
		tx.SaveSettings(parent, store.Settings{Prompt: "#parent-prompt"})
		c = tx.Visit(account, store.Chat{ID: "thread-group", Group: true},
			store.Place{Title: "Thread", Opening: "#opening", Parent: "parent-group", Person: "dan"})
	})
	byRole := message("eve", "#eve")
	byRole.Scopes = "parent-group role"
	w.arrive(c, byRole)
	w.arrive(c, message("dan", "#dan"))
}

func (w writer) notices() {
	owner := w.private("owner")
	w.do(func(tx *store.Tx) {
		stranger := tx.OpenConversation(account, store.Chat{ID: "stranger"})
		tx.Queue(stranger, notice("stranger", "#refusal", store.Refusal))
		alert := notice("owner", "#alert", store.Alert)
		alert.Follows, alert.Buttons = "1", `[{"Label":"Try again","Command":"/retry #1"}]`
		tx.Queue(owner, alert)
	})

	// Its photo has been read, and the model has failed.
	turn := w.readPhoto("late")
	w.do(func(tx *store.Tx) {
		tx.Retry(turn, store.Setback{Error: "HTTP 503", Counts: true, Wait: 4 * time.Minute}, 30*time.Second)
		tx.Queue(turn.Conversation, notice("late", "#late-notice", store.Late))
	})
}

func (w writer) showDraft(person string) *store.Turn {
	turn := w.begin(person, "#"+person+"-question")
	w.do(func(tx *store.Tx) { tx.ShowDraft(turn, part(turn, "#"+person+"-draft")) })
	return turn
}

func (w writer) drafts() {
	// The draft was being sent.
	turn := w.showDraft("drafting")
	w.do(func(tx *store.Tx) { tx.ClaimSend(turn.Conversation) })

	// An edit of the draft waits.
	turn = w.showDraft("progress")
	w.deliver(turn.Conversation, "progress")
	w.do(func(tx *store.Tx) { tx.ShowDraft(turn, part(turn, "#progress-more")) })

	// The reply has yet to be edited into the draft.
	turn = w.showDraft("drafted")
	w.deliver(turn.Conversation, "drafted")
	w.commit(turn, "#drafted-answer", true)

	// The draft's removal has failed once, and lets later parts pass.
	turn = w.showDraft("withdrawn")
	w.deliver(turn.Conversation, "withdrawn")
	w.do(func(tx *store.Tx) {
		tx.HandBack(turn)
		removal := tx.ClaimSend(turn.Conversation)
		tx.RetrySend(removal, store.Setback{Error: "HTTP 500", Counts: true, Wait: 4 * time.Minute})
		tx.SendLast(removal)
	})
}

func (w writer) questions() {
	w.ask(w.begin("unasked", "#unasked-question"), "unasked") // its question has not left

	for _, person := range []string{"asked", "approved", "declined", "dropped"} {
		turn := w.begin(person, "#"+person+"-question")
		id := w.ask(turn, person)
		w.deliver(turn.Conversation, person)
		switch person {
		case "approved", "declined":
			w.do(func(tx *store.Tx) { tx.Decide(turn.Conversation, message(person, ""), id, person == "approved") })
		case "dropped":
			w.arrive(turn.Conversation, message(person, "#dropped-instead"))
		}
	}
}

// effects leaves one that has started and has no result, with a later burst behind it.
func (w writer) effects() {
	turn := w.begin("started", "#started-question")
	w.act(turn, 1, "started", store.CallStarted)
	w.arrive(turn.Conversation, message("started", "#started-later"))
}

// cross answers a person, whose next line was typed before the reply appeared.
func (w writer) cross(person string) (conversation int64) {
	turn := w.begin(person, "#"+person+"-1")
	w.commit(turn, "#"+person+"-reply", true)
	w.deliver(turn.Conversation, person)
	line := message(person, "and also this, #"+person+"-2")
	w.do(func(tx *store.Tx) {
		reply, found := tx.LastReply(turn.Conversation, line)
		if !found || !reply.Replaceable {
			log.Fatalf("%s has no reply to cross", person)
		}
		tx.ArriveCrossing(turn.Conversation, line, reply)
	})
	return turn.Conversation
}

func (w writer) crossings() {
	// The first reply's removal and the second reply both wait.
	w.commit(w.claim(w.cross("replaced")), "#replacement", true)

	w.cross("crossed")
}
