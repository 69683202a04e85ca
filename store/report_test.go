package store

import (
	"fmt"
	"testing"

	"lull/bot/contract"
)

// BenchmarkReports shows how long the status page holds the database after a long outage.
func BenchmarkReports(b *testing.B) {
	const waitingChats, letters, tasks = 10_000, 1000, 1000
	f := newFixture(b)
	for range letters {
		f.arrive("hello")
		f.pass(quiet)
		f.do(func(tx *Tx) { tx.Leases.MakeDeadLetter(tx.Leases.Claim(f.conversation), "HTTP 400") })
	}
	f.do(func(tx *Tx) {
		for i := range waitingChats {
			tx.Messages.Arrive(tx.Conversations.Open(f.account, contract.Chat{ID: fmt.Sprint(i)}), f.message("hello"))
		}
		for i := range tasks {
			_ = tx.Tasks.RunNow(tx.Reminders.Add(Reminder{Conversation: f.conversation, Person: fmt.Sprint(i), Repeat: Hook, Task: Task{IsTask: true}}))
		}
	})
	for name, read := range map[string]func(*Tx){
		"status":  func(tx *Tx) { tx.Reports.Status() },
		"delays":  func(tx *Tx) { tx.Reports.Delays(leaseTTL, "") },
		"pending": func(tx *Tx) { tx.Reports.Pending(10) },
		"tasks":   func(tx *Tx) { tx.Reports.Tasks(false, tasks-10, 10) },
		"heads":   func(tx *Tx) { tx.Letters.Heads(0) },
		"letters": func(tx *Tx) { tx.Letters.AsWritten() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.must(f.View(read))
			}
		})
	}
}
