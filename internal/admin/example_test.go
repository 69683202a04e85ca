package admin

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/health"
	"lull/store"
)

var screenshots = flag.String("screenshots", "", "a `folder` to save pictures of the page in")

func (b *browser) screenshot(name string) {
	if *screenshots != "" {
		b.eval("scrollTo(0, 0)")
		picture := b.call("Page.captureScreenshot", `{"captureBeyondViewport":true}`).Result.Data
		check(b.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
	}
}

func fitsEachScreen(_ *testing.T, b *browser, s *site) {
	b.openOnPhone(s)
	b.screenshot("empty")
	fillWithExample(s)
	for _, width := range []int{320, phoneWidth, 1000} {
		for scheme, background := range map[string]string{"light": "rgb(245, 245, 248)", "dark": "rgb(16, 17, 24)"} {
			b.open(s.URL, width, phoneHeight, scheme)
			b.screenshot(fmt.Sprintf("%s-%d", scheme, width))
			b.click(".letter summary")
			b.want(fmt.Sprintf("getComputedStyle(document.body).backgroundColor === %q", background))
			b.want(fitsWidth)
			b.screenshot(fmt.Sprintf("%s-%d-open", scheme, width))
		}
	}
}

func showsPeople(_ *testing.T, b *browser, s *site) {
	fillWithExample(s)
	b.openOnPhone(s)
	b.click(".letter summary")
	b.sees(".letter", "Ben in Allotment club", "Frost is likely on Thursday.", "should I cover the beans?", "weather__forecast", "Lows of -2 °C")
	b.sees("#pending", "Chitra", "1 failure")
	b.sees("#counts", "of 500,000")
	b.sees("#usage li", "Ann owner", "% of the budget")
	b.sees("#usage", "Ben", "of 50 today")
	b.sees("#reminders", "Chitra", "11 Mar 08:00 · daily", "Take the pills")
	b.sees("#tasks", "11 Mar 07:00", "Last run spoke", "18,420 tokens", "Watches https://example.org/lamp", "POST /tasks/5/run")
	b.sees("#calls", "weather__forecast", "done", "Ben in Allotment club")
}

// fillWithExample makes up a day in the life of a small bot.
func fillWithExample(s *site) {
	const ann, ben, chitra, overloaded = "1001", "1002", "1003", "HTTP 503: the model is overloaded"
	s.set(func(f *health.Facts) {
		f.Limits = contract.Limits{RepliesPerDay: 50, TokensPerMonth: 500_000}
		f.Access = map[string]store.Access{"telegram": {Allow: []string{"everyone"}, Owners: []string{ann}}}
	})
	s.update(func(tx *store.Tx) {
		for chat, name := range map[string]string{ann: "Ann", ben: "Ben", chitra: "Chitra"} {
			meet(tx, chat, name)
		}
	})
	for _, bursts := range []int{7, 9, 12, 15, 13, 10, 6, 3, 1, 0, 0, 0, 0, 1, 3, 7, 11, 9, 8, 12, 14, 10, 8, 5} {
		s.pass(time.Hour)
		s.update(func(tx *store.Tx) {
			for i := range bursts {
				asker := []string{ann, ben, ann, chitra, ann, ben}[i%6]
				tx.Leases.Commit(s.ask(tx, asker, slices.Repeat([]string{"hello"}, 1+i%3)...), "Hello.")
				tx.Spending.Charge(account(tx), asker, store.Usage{Replies: 1, Tokens: 1137})
			}
		})
	}
	s.update(func(tx *store.Tx) {
		turn := s.ask(tx, chitra, "remind me of my pills every morning")
		tx.Journal.SaveCall(turn, contract.Call{Tool: "set_reminder", Arguments: `{"text": "Take the pills", "when": "2026-03-11T08:00", "repeat": "daily"}`, State: contract.CallDone})
		tx.Reminders.Add(store.Reminder{
			Conversation: turn.Conversation, Person: chitra, Text: "Take the pills", Due: time.Date(2026, 3, 11, 8, 0, 0, 0, time.UTC), Repeat: "daily",
		})
		tx.Reminders.Add(store.Reminder{Conversation: conversation(tx, ann), Person: ann, Text: "Call the plumber", Due: tx.Now().Add(2 * time.Hour)})
		tx.Leases.Commit(turn, "Done.")
	})
	s.update(func(tx *store.Tx) {
		club := tx.Conversations.Visit(account(tx), contract.Chat{ID: "-5", Group: true}, store.Place{Title: "Allotment club", Person: ben})
		question := s.message(tx, ben, "should I cover the beans?")
		question.Quote = "Frost is likely on Thursday."
		tx.Messages.Arrive(club, question)
		turn := tx.Leases.Claim(club)
		tx.Journal.SaveCall(turn, contract.Call{Tool: "weather__forecast", Arguments: `{"day": "Thursday"}`, Result: "Lows of -2 °C", State: contract.CallDone})
		tx.Leases.MakeDeadLetter(turn, "HTTP 402: the account has no credit left")
	})
	s.update(func(tx *store.Tx) {
		morning := addTask(tx, ann, "Send me the weather and my calendar", "daily")
		tx.Reminders.Move(morning, time.Date(2026, 3, 11, 7, 0, 0, 0, time.UTC))
		tx.Tasks.Settle(morning, contract.RunSpoke)
		tx.Tasks.AddTokens(morning, 18420)
		lamp := tx.Reminders.Add(store.Reminder{
			Conversation: conversation(tx, ben), Person: ben, Text: "Tell me if the price falls", Due: tx.Now().Add(3 * time.Hour), Repeat: "6 hours",
			Task: store.Task{IsTask: true, Watch: "https://example.org/lamp"},
		})
		tx.Tasks.Settle(lamp, contract.RunUnchanged)
		tx.Tasks.SetPaused(addTask(tx, chitra, "Tell me which machine has finished", store.Hook), true)
	})
	s.pass(4 * time.Minute)
	s.retry(chitra, overloaded)
	s.pass(12 * time.Second)
	s.update(func(tx *store.Tx) { s.ask(tx, ann, "hello", "one more thing") })
}
