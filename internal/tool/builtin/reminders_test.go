package builtin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/store"
)

func TestAReminderIsConfirmedAsItWasStored(t *testing.T) {
	for _, c := range []struct{ arguments, due, repeats string }{
		{`{"text":" tea ","when":"20m"}`, "Monday 2027-01-04 21:20", ""},
		{`{"text":"tea","when":"2027-01-05T08:00"}`, "Tuesday 2027-01-05 08:00", ""},
		{`{"text":"tea","when":"2027-01-05T08:00","repeat":"daily"}`, "Tuesday 2027-01-05 08:00", "\nIt repeats every day."},
		{`{"text":"tea","when":"every Mon and Thu 07:00"}`, "Thursday 2027-01-07 07:00", "\nIt repeats every week on Monday, Thursday."},
	} {
		s := newScene(t)
		ann := s.scope("ann", "club")
		ann.ReplyTo = "m1"
		ann.Zone, _ = time.LoadLocation("Asia/Tokyo")
		outcome := s.call(ann, "set_reminder", c.arguments)
		equal(t, "result", outcome.Result, "Reminder 1 is set for "+c.due+" (Asia/Tokyo)."+c.repeats+"\n“tea”")
		equal(t, "told", outcome.Told.String(), outcome.Result)
		s.do(func(tx *store.Tx) {
			r := tx.Reminders.Of(ann.Account, "ann")[0]
			equal(t, "due", r.Due.In(ann.Zone).Format("Monday 2006-01-02 15:04"), c.due)
			equal(t, "stored", fmt.Sprint(r.Text, " ", r.ReplyTo), "tea m1")
		})
	}
}

func TestRemindersBelongToTheirPersonAndConversation(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "club")
	s.call(ann, "set_reminder", `{"text":"bed","when":"10h"}`)
	s.call(ann, "set_reminder", `{"text":"tea","when":"20m"}`)
	for _, other := range []Scope{s.scope("bob", "club"), s.scope("ann", "ann")} {
		s.succeeds(other, "list_reminders", `{}`, "There are none.")
		s.fails(other, "cancel_reminder", `{"id":1}`, "no reminder with that id")
	}
	s.succeeds(ann, "list_reminders", `{}`, "2: 2027-01-04 12:20 (UTC): tea\n1: 2027-01-04 22:00 (UTC): bed")
	equal(t, "told", s.call(ann, "cancel_reminder", `{"id":"2"}`).Told.String(), "Reminder 2 is cancelled.")
	s.succeeds(ann, "list_reminders", `{}`, "1: 2027-01-04 22:00 (UTC): bed")
}

func TestRing(t *testing.T) {
	const late = "\nThis comes late: it was due on 2027-01-04 13:00 (UTC)."
	for _, c := range []struct {
		repeat     string
		overdue    time.Duration
		adds, next string
	}{
		{"", Late, "", ""},
		{"", Late + time.Second, late, ""},
		{"daily", 0, "\nThe next one comes on 2027-01-05 13:00 (UTC).", "2027-01-05"},
		{"daily", 73 * time.Hour, late + "\nThe next one comes on 2027-01-08 13:00 (UTC).", "2027-01-08"},
	} {
		s := newScene(t)
		ann := s.scope("ann", "ann")
		s.call(ann, "set_reminder", `{"text":"tea","when":"2027-01-04T13:00","repeat":"`+c.repeat+`"}`)
		s.now = s.now.Add(time.Hour + c.overdue)
		s.do(func(tx *store.Tx) {
			text := Ring(tx.Reminders, tx.Reminders.Due(ann.Account, 1)[0], time.UTC)
			equal(t, "text", text.String(), "Reminder: tea"+c.adds)
			var next []string
			for _, r := range tx.Reminders.Of(ann.Account, "ann") {
				next = append(next, r.Due.UTC().Format(time.DateOnly))
			}
			equal(t, "next", strings.Join(next, " "), c.next)
		})
	}
}

func TestAReminderThatAPageMayHaveOrderedCannotPester(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	ann.TaskInterval = 15 * time.Minute
	times := arguments{Text: "stir", When: "every 1m"}
	for _, afterPage := range []bool{false, true} {
		ann.afterForeignText = afterPage
		s.do(func(tx *store.Tx) {
			equal(t, "its failing", ann.setReminder(tx.Reminders, tx.People, times).Failed, afterPage)
		})
	}
}
