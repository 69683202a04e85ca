package store

import (
	"testing"
	"time"

	"lull/bot/contract"
)

func TestReportsGiveARunToItsCreator(t *testing.T) {
	for _, inGroup := range []bool{false, true} {
		f := newFixture(t)
		var chat, task int64
		f.do(func(tx *Tx) {
			chat = tx.Conversations.Open(f.account, contract.Chat{ID: "home", Group: inGroup})
			tx.People.Meet(f.account, Person{ID: "ann", Name: "Ann"})
			task = tx.Reminders.Add(Reminder{Conversation: chat, Person: "ann", Text: "the weather", Repeat: Hook, Task: Task{IsTask: true}})
			tx.Reminders.Add(Reminder{Conversation: chat, Person: "ann", Text: "one that has ended"})
			f.must(tx.Tasks.RunNow(task))
		})
		f.pass(time.Hour)
		f.do(func(tx *Tx) {
			equal(t, "the status", tx.Reports.Status(), Status{OpenRuns: 1})
			equal(t, "the delays", tx.Reports.Delays(time.Minute, ""), Delays{})
			_, reminders := tx.Reports.NextReminders(5)
			equal(t, "pending reminders", reminders, 0)

			tx.Messages.Arrive(chat, contract.Message{PlatformID: "1", Author: "ann", Content: contract.Content{Text: "hello"}, Sent: tx.Now()})
			pending := tx.Reports.Pending(5)
			equal(t, "the task of what is listed first", pending[0].Task, 0)
			equal(t, "the task of the run", pending[1].Task, task)
			equal(t, "the name of the run", pending[1].Name, "Ann")
			owed := tx.Reports.OwedAnswers()
			equal(t, "the run that is owed", owed[0], Owed{f.account, chat, "ann", true})
			equal(t, "the answer that is owed", owed[1], Owed{f.account, chat, "ann", false})

			tx.Bursts.Stop(chat, "")
		})
		f.do(func(tx *Tx) {
			f.must(tx.Tasks.RunNow(task))
			tx.Leases.MakeDeadLetter(tx.Leases.Claim(chat), "HTTP 400")
			letter := tx.Letters.Heads(chat)[0]
			equal(t, "whose the letter is", letter.Person, "ann")
			equal(t, "whether its replay stands alone", letter.Sealed, true)
			equal(t, "the task of the letter", letter.Task, task)
		})
	}
}
