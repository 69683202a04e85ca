package health

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/access"
	"lull/internal/outage"
	"lull/internal/testkit/deadletters"
	"lull/store"
)

// world is a database with one chat, a clock that the test moves, and the facts of a healthy process.
type world struct {
	*testing.T
	Facts
	db            *store.Store
	now           time.Time
	account, chat int64
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, now: time.Date(2026, 3, 9, 15, 20, 0, 0, time.UTC)}
	w.Platforms = []stats.Platform{{Platform: "telegram", State: stats.Listening}}
	w.Disk = Disk{Known: true, FreeMB: 1000}
	var err error
	w.db, err = store.Open(store.InMemory, store.Options{LeaseTTL: time.Hour, Zone: time.UTC, Now: func() time.Time { return w.now }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.db.Close() })
	w.do(func(tx *store.Tx) {
		w.account = tx.Accounts.Open("telegram", "1")
		w.chat = tx.Conversations.Open(w.account, contract.Chat{ID: "ann"})
	})
	return w
}

func (w *world) do(apply func(*store.Tx)) {
	w.Helper()
	if err := w.db.Update(apply); err != nil {
		w.Fatal(err)
	}
}

func (w *world) pass(d time.Duration) { w.now = w.now.Add(d) }

func (w *world) ask() (turn *store.Lease) {
	w.pass(time.Millisecond)
	w.do(func(tx *store.Tx) {
		tx.Messages.Arrive(w.chat, contract.Message{PlatformID: w.now.String(), Author: "ann", Content: contract.Content{Text: "hello"}, Sent: w.now})
		turn = tx.Leases.Claim(w.chat)
	})
	return turn
}

func (w *world) is(level Level, headline string, details ...string) {
	w.Helper()
	report := Check(w.db, w.Facts)
	if report.Level != level || report.Headline != headline {
		w.Fatalf("want %s %q, got %+v", level, headline, report.Problems)
	}
	for _, detail := range details {
		if !strings.Contains(report.Problems[0].Detail, detail) {
			w.Errorf("%q is missing from %q", detail, report.Problems[0].Detail)
		}
	}
}

func (w *world) isWell() { w.Helper(); w.is(Well, "All is well") }

func TestWhatOnlyTheProcessKnows(t *testing.T) {
	platform := func(state stats.State, behind int) func(*Facts) {
		return func(f *Facts) {
			f.Platforms = append(f.Platforms, stats.Platform{Platform: "discord", State: state, Error: "why", Behind: behind})
		}
	}
	failing := func(total bool) func(*Facts) {
		return func(f *Facts) {
			f.Outages = []outage.Outage{{Outage: store.Outage{Model: "main", Cause: "why"}, Total: total}}
		}
	}
	for _, c := range []struct {
		change           func(*Facts)
		area             Area
		level            Level
		headline, detail string
	}{
		{platform(stats.Connecting, 0), platforms, Warning, "Connecting to Discord", "Discord"},
		{platform(stats.Unreachable, 0), platforms, Failing, "Cut off from Discord", "why"},
		{platform(stats.Stopped, 0), platforms, Failing, "Cut off from Discord", "restarted"},
		{platform(NotRunning, 0), platforms, Failing, "Not running on Discord", "nobody there"},
		{platform(stats.Listening, 3), catchUp, Warning, "Catching up on Discord", "3 chats"},
		{func(f *Facts) { f.Platforms = nil }, platforms, Failing, "lull is not running", "nobody"},
		{func(f *Facts) { f.Outside = true }, platforms, Unknown, "Nothing is seen to be wrong", "admin server"},
		{failing(false), models, Warning, "A model is failing", "main"},
		{failing(true), models, Failing, "The model is failing", "main"},
		{func(f *Facts) { f.ToolServers = map[string]string{"home": "why"} }, toolServers, Warning, "A tool server is failing", "home"},
		{func(f *Facts) { f.Disk.FreeMB = 30 }, storage, Warning, "The disk is nearly full", "30 MB"},
		{func(f *Facts) { f.Disk.FreeMB = 0 }, storage, Failing, "The disk is full", "0 MB"},
		{func(f *Facts) { f.WriteError = "read-only" }, storage, Failing, "The database cannot be written", "read-only"},
	} {
		w := newWorld(t)
		w.isWell()
		c.change(&w.Facts)
		w.is(c.level, c.headline, c.detail)
		if got := Check(w.db, w.Facts).LevelOf(c.area); got != c.level {
			t.Errorf("%s: %s is %s", c.headline, c.area, got)
		}
	}
}

func TestALateAnswerWorsensAndRecovers(t *testing.T) {
	w := newWorld(t)
	turn := w.ask()
	w.pass(time.Minute)
	w.isWell() // the chat can watch it being written
	w.do(func(tx *store.Tx) { tx.Bursts.MarkLate(turn.Work) })
	w.is(Warning, "Replies are late", "2026-03-09 15:20 (UTC)")
	w.pass(tooLong)
	w.is(Failing, "Replies are late")
	w.do(func(tx *store.Tx) { tx.Leases.Commit(turn, "answer") })
	w.isWell()

	w.ask()
	w.pass(tooLong + time.Second)
	w.is(Failing, "Replies are late") // although nobody has been told
}

func TestTheCauseOfALateAnswerStaysTheHeadline(t *testing.T) {
	for cause, want := range map[stats.Cause]struct{ headline, detail string }{
		stats.SilentModel: {"The model is not answering", "The model it has not answered since 2026-03-09 15:20"},
		stats.SlowModel:   {"The model is slow", "The model it "},
		stats.SlowTool:    {"A tool is slow", "The tool it "},
		stats.SlowFiles:   {"Reading files is slow", "files"},
		stats.Busy:        {"lull is busy", "in line"},
	} {
		w := newWorld(t)
		turn := w.ask()
		w.Holdups = []stats.Holdup{{Cause: stats.Busy}, {Cause: cause, Name: "it", Since: w.now}}
		w.isWell() // the chat can watch it being written
		w.do(func(tx *store.Tx) { tx.Bursts.MarkLate(turn.Work) })
		w.is(Warning, want.headline, want.detail)
		w.pass(tooLong + time.Second)
		w.is(Failing, want.headline, want.detail)
	}
}

func TestABurstThatHasNotBegunIsInLine(t *testing.T) {
	w := newWorld(t)
	turn := w.ask()
	w.do(func(tx *store.Tx) {
		tx.Bursts.MarkLate(turn.Work)
		tx.Leases.HandBack(turn)
	})
	w.is(Warning, "lull is busy")
}

func TestAReplayIsNoImprovementUntilItsWorkIsDone(t *testing.T) {
	w := newWorld(t)
	turn := w.ask()
	w.do(func(tx *store.Tx) {
		tx.Leases.MakeDeadLetter(turn, "HTTP 400")
		deadletters.ReplayAll(tx, store.KindTurn)
	})
	w.is(Warning, "Dead letters are being replayed")
	w.do(func(tx *store.Tx) { tx.Leases.Commit(tx.Leases.Claim(w.chat), "answer") })
	w.isWell()

	w.do(func(tx *store.Tx) {
		tx.Outbox.Queue(w.chat, store.Part{Text: "answer"})
		tx.Sends.MakeDeadLetter(tx.Sends.Claim(w.chat), "HTTP 403", false)
		deadletters.ReplayAll(tx, store.KindSend)
	})
	w.is(Warning, "Dead letters are being replayed")
	w.do(func(tx *store.Tx) { tx.Sends.Sent(tx.Sends.Claim(w.chat), "1") })
	w.isWell()
}

func TestAWaitForAYesIsNotLate(t *testing.T) {
	w := newWorld(t)
	turn := w.ask()
	var call int64
	w.do(func(tx *store.Tx) {
		tx.Bursts.MarkLate(turn.Work)
		tx.Questions.Ask(turn, contract.Call{Tool: "delete"}, func(id int64) store.Part {
			call = id
			return store.Part{Text: "May I?", Role: store.Notice}
		})
		tx.Sends.Sent(tx.Sends.Claim(w.chat), "question")
	})
	w.pass(50 * time.Minute)
	w.isWell()
	w.do(func(tx *store.Tx) { tx.Questions.Decide(w.chat, contract.Message{Author: "ann"}, call, true) })
	w.pass(tooLong + time.Second)
	w.do(func(tx *store.Tx) { tx.Leases.Claim(w.chat) })
	w.is(Failing, "Replies are late", "16:10")
}

func TestAHeldSend(t *testing.T) {
	w := newWorld(t)
	setBack := func(s store.FailedTry) { w.do(func(tx *store.Tx) { tx.Sends.Retry(tx.Sends.Claim(w.chat), s) }) }
	var send *store.Send
	w.do(func(tx *store.Tx) {
		tx.Outbox.Queue(w.chat, store.Part{Text: "answer"})
		tx.Outbox.Queue(tx.Conversations.Open(w.account, contract.Chat{ID: "stranger"}), store.Part{Text: "no", Role: store.Refusal})
	})
	setBack(store.FailedTry{Wait: 3 * time.Second})
	w.pass(29 * time.Second)
	w.do(func(tx *store.Tx) { send = tx.Sends.Claim(w.chat) }) // its lease is no pause
	w.isWell()
	w.pass(time.Second)
	w.is(Warning, "Sending is held up", "1 chat")
	w.pass(tooLong)
	w.is(Failing, "Sending is held up")
	w.do(func(tx *store.Tx) { tx.Sends.Sent(send, "1") })
	w.isWell()

	w.do(func(tx *store.Tx) { tx.Outbox.Queue(w.chat, store.Part{Text: "answer"}) })
	setBack(store.FailedTry{Wait: 200 * time.Second})
	w.is(Warning, "Sending is held up", "pause ends on 2026-03-09 15:28")
}

func TestBudgetsFollowTheLimitsAndTheCalendar(t *testing.T) {
	w := newWorld(t)
	w.do(func(tx *store.Tx) {
		tx.Spending.Charge(w.account, "ann", store.Usage{Replies: 5, Tokens: 100})
		tx.Spending.Charge(tx.Accounts.Open(access.Console, "model"), "you", store.Usage{Replies: 5})
	})
	w.isWell()
	w.Limits.RepliesPerDay = 5
	w.is(Warning, "Someone has reached the daily limit", "1 person", "2026-03-10 00:00")
	w.Access = map[string]store.Access{"telegram": {Owners: []string{"ann"}}}
	w.isWell()
	w.Access = nil
	w.pass(9 * time.Hour)
	w.isWell()
	w.Limits.TokensPerMonth = 100
	w.is(Failing, "The budget for this month is spent", "2026-04-01 00:00")
	w.Limits.TokensPerMonth = 101
	w.isWell()
}

func TestThePresentComesBeforeDeadLettersAndNoChatIsQuoted(t *testing.T) {
	w := newWorld(t)
	turn := w.ask()
	w.do(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(turn, "private words") })
	turn = w.ask()
	w.do(func(tx *store.Tx) {
		tx.Leases.Retry(turn, store.FailedTry{Error: "private words", Counts: true}, time.Hour)
	})
	want := []string{
		"1 answer has failed, and lull is trying again.",
		"lull gave up on 1 piece of work, which you can replay or drop.",
		"lull is listening on Telegram.",
	}
	if got := Check(w.db, w.Facts).Lines("en"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWhatTheTerminalLeftWaitingIsNotLate(t *testing.T) {
	w := newWorld(t)
	w.do(func(tx *store.Tx) {
		w.chat = tx.Conversations.Open(tx.Accounts.Open(access.Console, "model"), contract.Chat{ID: "you"})
	})
	w.ask()
	w.pass(time.Hour)
	w.isWell()
}

func (w *world) addTask() (id int64) {
	w.do(func(tx *store.Tx) {
		id = tx.Reminders.Add(store.Reminder{Conversation: w.chat, Person: "ann", Text: "the weather", Due: w.now, Task: store.Task{IsTask: true}})
		tx.Tasks.Open(store.Reminder{ID: id, Conversation: w.chat, Person: "ann", Text: "the weather"}, w.now)
	})
	return id
}

func TestAPausedTaskIsAWarning(t *testing.T) {
	w := newWorld(t)
	first := w.addTask()
	w.do(func(tx *store.Tx) { tx.Tasks.SetPaused(first, true) })
	w.is(Warning, "A task is paused", "(number 1)", "resume or delete it")
	w.do(func(tx *store.Tx) { tx.Reminders.EndTask(first) })
	w.isWell()
	for range 7 {
		id := w.addTask()
		w.do(func(tx *store.Tx) { tx.Tasks.SetPaused(id, true) })
	}
	w.is(Warning, "Tasks are paused", "7 tasks", "(numbers 2, 3, 4, 5, 6, …)")
}

func TestNobodyWaitsForARun(t *testing.T) {
	w := newWorld(t)
	w.addTask()
	w.addTask()
	w.Holdups = []stats.Holdup{{Cause: stats.Busy}}
	w.pass(time.Hour)
	w.isWell()
	w.do(func(tx *store.Tx) {
		tx.Leases.Retry(tx.Leases.Claim(w.chat), store.FailedTry{Error: "HTTP 503", Counts: true}, store.Never)
	})
	w.is(Warning, "A task is failing", "1 run of a task")
	w.ask()
	w.pass(tooLong + time.Second)
	w.is(Failing, "lull is busy")
}
