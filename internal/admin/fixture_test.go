package admin

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/health"
	"lull/internal/outage"
	"lull/store"
)

// site is the admin server on a real database, with a clock and facts that the test sets.
type site struct {
	*httptest.Server
	t       *testing.T
	db      *store.Store
	elapsed atomic.Int64
	facts   atomic.Pointer[health.Facts]
	routes  atomic.Pointer[http.Handler]
	path    string
	keys    int
}

func newSite(t *testing.T, token string) *site {
	t.Helper()
	s := &site{t: t, path: filepath.Join(t.TempDir(), "lull.db")}
	start := time.Date(2026, 3, 9, 15, 20, 0, 0, time.UTC)
	var err error
	s.db, err = store.Open(s.path, store.Options{
		LeaseTTL: time.Minute, Zone: time.UTC, Now: func() time.Time { return start.Add(time.Duration(s.elapsed.Load())) },
	})
	check(t, err)
	t.Cleanup(func() { _ = s.db.Close() }) // a test may have closed it
	s.facts.Store(&health.Facts{})
	s.setDiscord(stats.Listening, "")
	s.restart(token)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*s.routes.Load()).ServeHTTP(w, r) }))
	t.Cleanup(s.Close)
	return s
}

// restart leaves the site nothing but its database.
func (s *site) restart(token string) {
	admin := &server{Options: Options{
		Token: token, Version: "v1.0.0", Store: s.db, Log: slog.New(slog.DiscardHandler),
		Facts: func() health.Facts { return *s.facts.Load() },
		TryNow: func() (tried Tried, err error) {
			err = s.db.Update(func(tx *store.Tx) { tried.Work = tx.Bursts.EndBackoffs() })
			return tried, err
		},
	}}
	s.routes.Store(new(admin.routes()))
}

func (s *site) pass(d time.Duration) { s.elapsed.Add(int64(d)) }

func (s *site) set(change func(*health.Facts)) {
	facts := *s.facts.Load()
	change(&facts)
	s.facts.Store(&facts)
}

func (s *site) setDiscord(state stats.State, cause string) {
	s.set(func(f *health.Facts) {
		f.Platforms = []stats.Platform{{Platform: "telegram", State: stats.Listening}, {Platform: "discord", State: state, Error: cause}}
	})
}

func (s *site) failModel(cause string) {
	s.set(func(f *health.Facts) {
		f.Outages = []outage.Outage{{Outage: store.Outage{Model: "small", Cause: cause}, Total: true}}
	})
}

func (s *site) update(apply func(*store.Tx)) { check(s.t, s.db.Update(apply)) }

func (s *site) status() (status store.Status) {
	check(s.t, s.db.View(func(tx *store.Tx) { status = tx.Reports.Status() }))
	return status
}

func account(tx *store.Tx) int64 { return tx.Accounts.Open("telegram", "1") }

func conversation(tx *store.Tx, chat string) int64 {
	return tx.Conversations.Open(account(tx), contract.Chat{ID: chat})
}

// meet gives a private chat and its person, who has the chat's ID, a name.
func meet(tx *store.Tx, chat, name string) {
	tx.People.Meet(account(tx), store.Person{ID: chat, Name: name})
	tx.Conversations.Visit(account(tx), contract.Chat{ID: chat}, store.Place{Title: name, Person: chat})
}

func (s *site) message(tx *store.Tx, chat, text string) contract.Message {
	s.keys++
	return contract.Message{PlatformID: strconv.Itoa(s.keys), Author: chat, AuthorName: tx.People.Get(account(tx), chat).Name, Content: contract.Content{Text: text}, Sent: tx.Now()}
}

// ask stores a burst in a chat and claims its turn.
func (s *site) ask(tx *store.Tx, chat string, texts ...string) *store.Lease {
	for _, text := range texts {
		tx.Messages.Arrive(conversation(tx, chat), s.message(tx, chat, text))
	}
	return tx.Leases.Claim(conversation(tx, chat))
}

// answerNext answers what waits in a chat, and returns its texts.
func (s *site) answerNext(chat string) (texts []string) {
	s.update(func(tx *store.Tx) {
		turn := s.ask(tx, chat)
		for _, m := range turn.Messages {
			texts = append(texts, m.Text)
		}
		tx.Leases.Commit(turn, "answer")
		tx.Outbox.Queue(turn.Conversation, store.Part{Text: "answer", Follows: turn.Messages[len(turn.Messages)-1].PlatformID})
		tx.Sends.Sent(tx.Sends.Claim(turn.Conversation), "sent")
	})
	return texts
}

func (s *site) burySend(text, cause string, unsure bool) {
	s.update(func(tx *store.Tx) {
		tx.Outbox.Queue(conversation(tx, "100"), store.Part{Text: text})
		tx.Sends.MakeDeadLetter(tx.Sends.Claim(conversation(tx, "100")), cause, unsure)
	})
}

func (s *site) bury(text, cause string) {
	s.update(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(s.ask(tx, "100", text), cause) })
}

func (s *site) buryEvent(raw, cause string) {
	s.update(func(tx *store.Tx) { tx.Letters.AddEvent(account(tx), 0, []byte(raw), cause) })
}

func (s *site) retry(chat, cause string) {
	s.update(func(tx *store.Tx) {
		tx.Leases.Retry(s.ask(tx, chat, "hello"), store.FailedTry{Error: cause, Counts: true, Wait: time.Minute}, time.Hour)
	})
}

type reply struct {
	code   int
	header http.Header
	path   string // where the redirects ended
	body   string
}

// request takes "METHOD /path" and headers as "Name: value". It follows redirects.
func (s *site) request(line string, headers ...string) reply {
	s.t.Helper()
	return s.send(line, nil, headers...)
}

func (s *site) send(line string, content io.Reader, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, content)
	check(s.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := s.Client().Do(request)
	check(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	check(s.t, err)
	return reply{response.StatusCode, response.Header, response.Request.URL.RequestURI(), string(body)}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

func needTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skipf("%s is not on PATH", name)
	}
	check(t, err)
	return path
}
