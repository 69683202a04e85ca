package outage_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/health"
	"lull/internal/outage"
	"lull/internal/testkit/deadletters"
	"lull/store"
)

const timeout = 5 * time.Minute

// server is a model that hangs until it is mended, or that fails as it is told.
type server struct {
	contract.Lister
	address string
	mended  atomic.Bool
	refusal atomic.Pointer[failure.Error]
	calls   atomic.Int64
}

func (*server) Name() string       { return "small" }
func (s *server) Identity() string { return "identity of " + s.address }
func (s *server) BaseURL() string  { return s.address }

func (s *server) ContextTokens(context.Context) int { return 0 }

func (s *server) Sibling(name string) contract.Model { return &server{address: s.address + "/" + name} }

func (s *server) Generate(ctx context.Context, prompt contract.Prompt) (contract.Answer, error) {
	s.calls.Add(1)
	if s.mended.Load() {
		return contract.Answer{Text: "answer", Tokens: 7}, nil
	}
	if refusal := s.refusal.Load(); refusal != nil {
		prompt.Progress("half an ans")
		return contract.Answer{}, refusal
	}
	select {
	case <-ctx.Done():
		return contract.Answer{}, ctx.Err()
	case <-time.After(timeout):
		return contract.Answer{}, &failure.Error{Class: failure.Retryable, Summary: "it timed out"}
	}
}

type platform struct{ answers atomic.Int64 }

func (*platform) Identity() bot.Identity         { return bot.Identity{Platform: "chat", Bot: "1"} }
func (*platform) Render(text string) []bot.Part  { return []bot.Part{{Text: text}} }
func (*platform) PrivateChat(user string) string { return user }

func (*platform) Listen(ctx context.Context, inbox bot.Inbox) error {
	inbox.Connected()
	<-ctx.Done()
	return ctx.Err()
}

func (p *platform) Send(_ context.Context, out bot.Outgoing) (string, error) {
	if out.Text == "answer" {
		p.answers.Add(1)
	}
	return out.Key, nil
}

// world is the real core and the real verdict, on a fake clock.
type world struct {
	*testing.T
	db       *store.Store
	platform platform
	servers  []*server // the default model's and its fallbacks', which all have one name
	record   *outage.Record
	bot      *bot.Bot
	stop     func()
	worst    int
}

func inWorld(t *testing.T, models int, play func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, stop: func() {}}
		for i := range models {
			w.servers = append(w.servers, &server{address: strings.Repeat("/", i)})
		}
		var err error
		w.db, err = store.Open(store.InMemory, store.Options{LeaseTTL: time.Hour, MaxRestarts: 2})
		w.must(err)
		defer func() { w.must(w.db.Close()) }()
		w.restart()
		defer func() { w.stop() }()
		play(w)
	})
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) options() bot.Options {
	options := bot.Options{
		Store: w.db, Log: slog.New(slog.DiscardHandler), RetrySchedule: []time.Duration{time.Minute},
		Attachments: []bot.Attachment{{Platform: &w.platform, Allow: []string{"everyone"}}},
		Heartbeat:   func() { w.bot.EachSilence(w.record.NoteSilence) },
	}
	var chain []contract.Model
	for _, s := range w.servers {
		chain = append(chain, s)
	}
	chain, _ = w.record.Watch(chain, nil)
	options.Model, options.Fallbacks = chain[0], chain[1:]
	return options
}

func (w *world) restart() {
	w.stop()
	var err error
	w.record, err = outage.Load(w.db)
	w.must(err)
	w.bot = bot.New(w.options())
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- w.bot.Run(ctx) }()
	w.stop = func() {
		cancel()
		w.must(<-done)
		w.record.Close()
	}
	synctest.Wait()
}

func (w *world) chat(tx *store.Tx) int64 {
	return tx.Conversations.Open(tx.Accounts.Open("chat", "1"), contract.Chat{ID: "ann"})
}

func (w *world) ask() {
	w.must(w.db.Update(func(tx *store.Tx) {
		tx.Messages.Arrive(w.chat(tx), contract.Message{PlatformID: rand.Text(), Author: "ann", Content: contract.Content{Text: "hello"}, Sent: tx.Now()})
	}))
}

func (w *world) tryNow() {
	bursts, _, err := w.bot.TryNow(w.record.Stalled)
	w.must(err)
	if bursts == 0 {
		w.record.Probe()
	}
}

func (w *world) after(d time.Duration) health.Report {
	time.Sleep(d)
	synctest.Wait()
	return health.Check(w.db, health.Facts{Snapshot: w.bot.Stats(), Outages: w.record.Outages()})
}

// staysOut lets time pass, and fails if the headline ever softens or stops naming the model.
func (w *world) staysOut(d time.Duration) {
	w.Helper()
	for passed, step := time.Duration(0), time.Duration(0); passed <= d; passed, step = passed+step, min(2*step+time.Second, 20*time.Second) {
		report := w.after(step)
		if report.Level.Severity() < w.worst || !strings.Contains(report.Headline, "model") {
			w.Fatalf("after %v: %+v", passed, report.Problems)
		}
		w.worst = report.Level.Severity()
	}
}

func (w *world) is(headline string, after time.Duration) {
	w.Helper()
	if report := w.after(after); report.Headline != headline {
		w.Fatalf("want %q, got %+v", headline, report.Problems)
	}
}

func TestTheHeadlineNeverSoftensDuringAnOutage(t *testing.T) {
	inWorld(t, 2, func(w *world) {
		w.ask()
		w.is("The model is not answering", 32*time.Second)
		w.staysOut(time.Minute)
		for _, step := range []func(){w.tryNow, w.ask, w.restart, func() { w.bot.Reconfigure(w.options()) }} {
			step()
			w.staysOut(time.Minute)
		}
		w.staysOut(50 * time.Minute) // it times out, backs off, is retried and becomes a dead letter
		for _, step := range []func(){
			w.restart, w.tryNow,
			func() {
				var replayed int
				w.must(w.db.Update(func(tx *store.Tx) { replayed = deadletters.ReplayAll(tx, store.KindTurn) }))
				if replayed != 1 {
					w.Fatalf("replayed %d letters", replayed)
				}
			},
		} {
			step()
			w.is("The model is failing", 0)
			w.staysOut(time.Minute)
		}

		w.servers[0].mended.Store(true)
		w.tryNow()
		w.is("All is well", 2*time.Second) // the fallback's failure is too old to stand alone
		if answers := w.platform.answers.Load(); answers != 1 {
			w.Errorf("%d answers", answers)
		}
	})
}

func TestASilenceStandsWhenNobodyWaitsAndATestCallEndsIt(t *testing.T) {
	inWorld(t, 1, func(w *world) {
		w.ask()
		w.is("The model is not answering", time.Minute)
		w.must(w.db.Update(func(tx *store.Tx) { tx.Bursts.Stop(w.chat(tx), "") }))
		w.restart()
		w.tryNow() // this one hangs
		w.staysOut(time.Minute)
		w.servers[0].mended.Store(true)
		w.tryNow()
		w.is("All is well", 0)
		w.restart()
		w.is("All is well", 0)
	})
}

func TestATestCallKeepsToARetryAfterAndNeedsAWholeAnswer(t *testing.T) {
	inWorld(t, 1, func(w *world) {
		model := w.servers[0]
		model.refusal.Store(&failure.Error{Class: failure.Retryable, RetryAfter: 10 * time.Minute, Summary: "HTTP 429"})
		w.ask()
		w.is("The model is failing", 2*time.Second)
		w.must(w.db.Update(func(tx *store.Tx) { tx.Bursts.Stop(w.chat(tx), "") }))
		w.restart()
		for _, want := range []int64{1, 2} {
			w.tryNow()
			w.staysOut(11 * time.Minute)
			if calls := model.calls.Load(); calls != want {
				w.Fatalf("%d calls, want %d", calls, want)
			}
		}
	})
}

func TestOnlyTheDefaultModelsFailureStandsForLong(t *testing.T) {
	inWorld(t, 1, func(w *world) {
		here, there := &server{address: "here"}, &server{address: "there"}
		here.refusal.Store(&failure.Error{Class: failure.Retryable, Summary: "HTTP 503"})
		there.refusal.Store(here.refusal.Load())
		chain, others := w.record.Watch([]contract.Model{here}, []contract.Model{there})
		for _, model := range []contract.Model{chain[0], others[0]} {
			_, _ = model.Generate(t.Context(), contract.Prompt{})
		}
		atOnce := len(w.record.Outages())
		time.Sleep(20 * time.Minute)
		if later := w.record.Outages(); atOnce != 2 || len(later) != 1 || !later[0].Total {
			t.Errorf("%d models were out at once, and later these: %+v", atOnce, later)
		}
	})
}

func TestAWatchedModelAndItsSiblingsKeepTheirIdentities(t *testing.T) {
	inWorld(t, 1, func(w *world) {
		chain, _ := w.record.Watch([]contract.Model{&server{address: "here"}}, nil)
		model := chain[0].(outage.Client)
		own, siblings := model.Identity(), model.Sibling("large").(outage.Client).Identity()
		if own != "identity of here" || siblings != "identity of here/large" {
			t.Errorf("got %q and %q", own, siblings)
		}
	})
}
