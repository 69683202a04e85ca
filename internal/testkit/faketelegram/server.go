// Package faketelegram imitates the Telegram Bot API on loopback, for tests.
package faketelegram

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"lull/internal/crash"
)

// The one bot that the server knows.
const (
	BotID    = 7000
	Token    = "7000:fake-secret-for-tests"
	Username = "lull_test_bot"
	Name     = "Lull"
)

// patience bounds each Await, so that a test fails instead of hanging.
const patience = 30 * time.Second

// Server is a Bot API server. The Await methods belong on the test's goroutine.
type Server struct {
	URL string

	t       testing.TB
	running *http.Server

	mu             sync.Mutex
	changed        chan struct{} // closed and replaced at each change
	calls          map[string][]url.Values
	scripts        map[string][]Outcome
	files          map[string][]byte
	statuses       map[int64]string
	posts          []Post
	postedAt       map[int64]time.Time
	removed        []Post
	previews       int
	queue          []update
	nextUpdate     int64
	lastMessage    int64
	lastPress      int64
	allowedUpdates []string // nil until a poll names some
	connections    int
	webhook        bool
	privacy        bool
	inlinePresses  bool
	cutUpload      bool
	revoked        bool
}

// New starts a server that stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{
		t:          t,
		changed:    make(chan struct{}),
		calls:      map[string][]url.Values{},
		scripts:    map[string][]Outcome{},
		files:      map[string][]byte{},
		statuses:   map[int64]string{},
		postedAt:   map[int64]time.Time{},
		nextUpdate: firstUpdateID,
	}
	s.listen("127.0.0.1:0")
	s.URL = "http://" + s.running.Addr
	t.Cleanup(s.Down)
	return s
}

// Down drops all connections and refuses new ones.
func (s *Server) Down() { _ = s.running.Close() }

// Up undoes Down.
func (s *Server) Up() { s.listen(s.running.Addr) }

func (s *Server) listen(address string) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		s.t.Fatal(err)
	}
	server := &http.Server{Addr: listener.Addr().String(), Handler: http.HandlerFunc(s.serve)}
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.change(func() { s.connections++ })
		}
	}
	// Close reaches the listener only once Serve has taken it over.
	serving := make(chan struct{})
	server.BaseContext = func(net.Listener) context.Context {
		close(serving)
		return context.Background()
	}
	go crash.Guarded(func() { _ = server.Serve(listener) })()
	<-serving
	s.running = server
}

// Revoke makes the server refuse Token.
func (s *Server) Revoke() { s.change(func() { s.revoked = true }) }

// SetWebhook makes polls fail until the bot deletes the webhook.
func (s *Server) SetWebhook() { s.change(func() { s.webhook = true }) }

// SetPrivacyMode makes getMe report privacy mode. No update is withheld.
func (s *Server) SetPrivacyMode() { s.change(func() { s.privacy = true }) }

// SetStatus replaces someone's status in every group, which is "member" at first.
func (s *Server) SetStatus(person int64, status string) {
	s.change(func() { s.statuses[person] = status })
}

// SetInlinePresses makes presses come without their message, as the callback_query_mode "inline" does.
func (s *Server) SetInlinePresses() { s.change(func() { s.inlinePresses = true }) }

// AddFile offers a file for download.
func (s *Server) AddFile(id string, content []byte) { s.change(func() { s.files[id] = content }) }

// Connections counts the connections accepted.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connections
}

// Calls returns the parameters of each call of a method so far.
func (s *Server) Calls(method string) []url.Values { return s.AwaitCalls(method, 0) }

// AwaitCalls is Calls, once at least n have arrived.
func (s *Server) AwaitCalls(method string, n int) (calls []url.Values) {
	s.t.Helper()
	s.await("calls of "+method, func() bool {
		calls = slices.Clone(s.calls[method])
		return len(calls) >= n
	})
	return calls
}

func (s *Server) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	close(s.changed)
	s.changed = make(chan struct{})
}

// watch calls done, with the lock held, after each change until it holds or ctx ends.
func (s *Server) watch(ctx context.Context, done func() bool) bool {
	for {
		s.mu.Lock()
		finished, changed := done(), s.changed
		s.mu.Unlock()
		if finished {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if !s.watch(ctx, done) {
		s.t.Fatalf("gave up waiting for %s; posted so far: %+v", what, s.Posts())
	}
}
