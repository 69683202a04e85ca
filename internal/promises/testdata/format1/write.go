// Write makes lull.sqlite: a database of format 1, with a row in every state
// of every table, as a lull that was killed would leave it.
//
// Only the release may write it. From the top of the repository:
//
//	git worktree add /tmp/lull-7d07e19 7d07e19
//	cp internal/promises/testdata/format1/write.go /tmp/lull-7d07e19/write.go
//	go -C /tmp/lull-7d07e19 run write.go "$PWD/internal/promises/testdata/format1/lull.sqlite"
//
// The file must not exist yet. Each word that starts with # marks one text, so that a test can follow it.
package main

import (
	"log"
	"os"
	"strconv"
	"time"

	"lull/debounce"
	"lull/store"
)

const (
	quiet    = 2 * time.Second
	maxWait  = 10 * time.Second
	leaseTTL = 15 * time.Second
)

var (
	now     = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	account int64
	lastID  int
)

func main() {
	db, err := store.Open(os.Args[1], store.Options{
		Window: debounce.Rule{Quiet: quiet, MaxWait: maxWait}, MaxRestarts: 3, LeaseTTL: leaseTTL,
		Now: func() time.Time { return now },
	})
	if err != nil {
		log.Fatal(err)
	}
	w := writer{db}
	w.records()
	w.past()
	w.deadLetters()
	w.groups()
	w.parts()
	w.bursts()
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

func pass(d time.Duration) { now = now.Add(d) }

func message(author, text string) store.Message {
	lastID++
	return store.Message{PlatformID: "m" + strconv.Itoa(lastID), Author: author, AuthorName: "Name of " + author, Text: text, Sent: now}
}

func (w writer) open(chat store.Chat) (conversation int64) {
	w.do(func(tx *store.Tx) { conversation = tx.OpenConversation(account, chat) })
	return conversation
}

func (w writer) private(person string) int64 { return w.open(store.Chat{ID: person}) }

func (w writer) arrive(conversation int64, m store.Message) {
	w.do(func(tx *store.Tx) { tx.Arrive(conversation, m) })
}

// claim waits out the window first.
func (w writer) claim(conversation int64) (turn *store.Turn) {
	pass(quiet)
	w.do(func(tx *store.Tx) { turn = tx.Claim(conversation) })
	if turn == nil {
		log.Fatalf("conversation %d has no turn to claim", conversation)
	}
	return turn
}

// answer commits a turn, and claims the first part of its reply.
func (w writer) answer(conversation int64, m store.Message, parts ...string) (send *store.Send) {
	w.arrive(conversation, m)
	turn := w.claim(conversation)
	turn.Messages[0].FileText = m.FileText
	w.do(func(tx *store.Tx) {
		tx.Commit(turn, parts[0])
		tx.Charge(account, m.Author, store.Usage{Replies: 1, Tokens: 100})
		for _, text := range parts {
			tx.Enqueue(conversation, store.Part{Text: text, Format: "html", ReplyTo: m.PlatformID, Follows: m.PlatformID})
		}
		send = tx.ClaimSend(conversation)
	})
	return send
}

func (w writer) exchange(conversation int64, m store.Message, answer string) {
	send := w.answer(conversation, m, answer)
	w.do(func(tx *store.Tx) { tx.Sent(send, "reply to "+m.PlatformID) })
}

func (w writer) records() {
	w.do(func(tx *store.Tx) {
		account = tx.OpenAccount("test", "1")
		tx.SetListening(account, true)
		tx.SaveCursor(account, "updates", "42")
		tx.Redeem(account, tx.PairingCode(account), "owner", "Name of owner")
		tx.Redeem(account, tx.Invite(account), "guest", "Name of guest")
		tx.Once(account, "still holds", now.Add(24*time.Hour))
		tx.Once(account, "has lapsed", now.Add(time.Second))
		tx.Charge(account, "", store.Usage{Tokens: 7})

		// Codes are random, so cursors tell a test what they are.
		unused := tx.OpenAccount("other", "2")
		tx.SaveCursor(unused, "owner's code", tx.PairingCode(unused))
		tx.SaveCursor(unused, "guest's code", tx.Invite(unused))
	})
}

// past leaves history, a summary, settings, sent parts and settled messages.
func (w writer) past() {
	c := w.private("past")
	w.exchange(c, message("past", "#summarised-question"), "#summarised-answer")
	w.do(func(tx *store.Tx) { tx.SaveSummary(c, 0, tx.Recall(c, 1000).History[0].Turn, "#summary") })
	withFile := message("past", "#past-question")
	withFile.Quote, withFile.FileText = "#past-quote", "#past-file"
	withFile.Files = `[{"kind":"document","ref":"old","name":"notes.txt","size":10}]`
	w.exchange(c, withFile, "#past-answer")
	w.do(func(tx *store.Tx) {
		tx.SaveSettings(c, store.Settings{Model: "second", Prompt: "#own-prompt"})
		tx.Remember(c, store.Message{PlatformID: "command", Sent: now})
	})
}

func (w writer) deadLetters() {
	c := w.private("dead-turn")
	w.arrive(c, message("dead-turn", "#dead-question"))
	turn := w.claim(c)
	w.do(func(tx *store.Tx) {
		tx.Bury(turn, "HTTP 400")
		tx.MarkAlerted(account)
	})

	c = w.private("dead-send")
	send := w.answer(c, message("dead-send", "#answered-question"), "#dead-part")
	w.do(func(tx *store.Tx) {
		tx.BurySend(send, "connection reset", true)
		tx.Enqueue(c, store.Part{Text: "#apology", Notice: true, Apology: true})
		tx.BuryEvent(account, c, []byte("#event-in-a-chat"), "unreadable")
		tx.BuryEvent(account, 0, []byte("#event-from-nowhere"), "unreadable")
	})
}

func (w writer) groups() {
	// Two people wait, in a topic with a history and overheard talk.
	c := w.open(store.Chat{ID: "group", Topic: "7", Group: true})
	w.exchange(c, message("ann", "#group-question"), "#group-answer")
	w.do(func(tx *store.Tx) { tx.Overhear(c, message("cat", "#overheard"), 10) })
	w.arrive(c, message("ann", "#ann-1"))
	w.arrive(c, message("bob", "#bob-1"))
	w.arrive(c, message("ann", "#ann-2"))

	// Two people's turn was running.
	c = w.open(store.Chat{ID: "crashed-group", Group: true})
	w.arrive(c, message("ann", "#ann-3"))
	w.arrive(c, message("bob", "#bob-2"))
	w.claim(c)

	// Two people's messages are one dead letter.
	c = w.open(store.Chat{ID: "dead-group", Group: true})
	w.arrive(c, message("ann", "#ann-4"))
	w.arrive(c, message("bob", "#bob-3"))
	turn := w.claim(c)
	w.do(func(tx *store.Tx) { tx.Bury(turn, "HTTP 400") })

	// A move leaves a waiting message without the platform's ID.
	c = w.open(store.Chat{ID: "former-group", Group: true})
	w.arrive(c, message("ann", "#moved"))
	w.do(func(tx *store.Tx) { tx.Move(account, "former-group", "moved-group") })
}

func (w writer) parts() {
	// Each was being sent, and only the platform knows whether it arrived.
	w.answer(w.private("sending"), message("sending", "#long-question"), "#arrived-part", "#second-part", "#third-part")
	w.answer(w.private("lost"), message("lost", "#short-question"), "#lost-part")

	send := w.answer(w.private("unsure"), message("unsure", "#unsure-question"), "#unsure-part")
	w.do(func(tx *store.Tx) {
		tx.RetrySend(send, store.Setback{Error: "HTTP 502", Counts: true, Wait: 5 * time.Minute, Unsure: true})
	})
}

func (w writer) bursts() {
	c := w.private("retrying")
	w.arrive(c, message("retrying", "#retrying"))
	turn := w.claim(c)
	w.do(func(tx *store.Tx) {
		tx.Retry(turn, store.Setback{Error: "HTTP 429", Counts: true, Wait: 5 * time.Minute, Floor: 4 * time.Minute}, 30*time.Second)
	})

	// The lease of a turn that had already been taken over once.
	c = w.private("crashed")
	w.arrive(c, message("crashed", "#crashed"))
	w.claim(c)
	pass(leaseTTL)
	w.claim(c)

	c = w.private("restarted")
	w.arrive(c, message("restarted", "#restarted-1"))
	turn = w.claim(c)
	w.arrive(c, message("restarted", "#restarted-2"))
	w.do(func(tx *store.Tx) { tx.Discard(turn) })

	// A timer whose only message was deleted.
	c = w.private("deleted")
	deleted := message("deleted", "#deleted")
	w.arrive(c, deleted)
	w.do(func(tx *store.Tx) { tx.Delete(c, deleted.PlatformID) })

	// Typing holds one window open, and another until its turn is final.
	for _, typist := range []struct {
		name  string
		lasts time.Duration
	}{{"typing", maxWait / 2}, {"final", 2 * maxWait}} {
		c = w.private(typist.name)
		w.arrive(c, message(typist.name, "#"+typist.name))
		w.do(func(tx *store.Tx) { tx.Hold(c, typist.name, typist.lasts) })
	}

	c = w.private("waiting")
	voice := message("waiting", "")
	voice.Files = `[{"kind":"voice","ref":"#spoken","name":"voice.ogg","size":7}]`
	w.arrive(c, message("waiting", "#waiting"))
	w.arrive(c, voice)
}
