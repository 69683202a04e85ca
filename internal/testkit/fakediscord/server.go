// Package fakediscord imitates Discord's REST API and gateway on loopback, for tests.
package fakediscord

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/crash"
)

// The bot, its one server, and one person.
const (
	Token   = "MTAw.fake.not-a-real-secret"
	BotID   = "100"
	BotRole = "101"
	Mention = "<@" + BotID + ">"
	Guild   = "200"
	Channel = "201"
	Thread  = "202" // in Channel
	Role    = "203" // every person has it at first
	Forum   = "204"
	User    = "300"
	DM      = dmPrefix + User // any user's DM channel is named this way

	dmPrefix = "9"
	heading  = "205" // of the channels
)

// The routes that tests ask about most. The others follow the same form.
const (
	SendRoute         = "POST /channels/{channel}/messages"
	HistoryRoute      = "GET /channels/{channel}/messages"
	MessageRoute      = "GET /channels/{channel}/messages/{id}"
	EditRoute         = "PATCH /channels/{channel}/messages/{id}"
	RemoveRoute       = "DELETE /channels/{channel}/messages/{id}"
	MemberRoute       = "GET /guilds/{guild}/members/{user}"
	GuildRoute        = "GET /guilds/{guild}"
	ThreadMemberRoute = "GET /channels/{channel}/thread-members/{user}"
	ChannelRoute      = "GET /channels/{channel}"
	OpenDMRoute       = "POST /users/@me/channels"
	CallbackRoute     = "POST /interactions/{id}/{token}/callback"
	Identify          = "identify" // gateway frames count as requests too
	Heartbeat         = "heartbeat"
	Resume            = "resume"
)

const patience = 30 * time.Second

// Object is a JSON object.
type Object = map[string]any

// Request is something that the bot sent.
type Request struct {
	Route string
	Path  string // with its query
	Body  string
}

// Fault answers a request in place of the server. It may call proceed to let the server act.
type Fault func(w http.ResponseWriter, proceed func(http.ResponseWriter))

// Server is the imitation. It is safe for concurrent use.
type Server struct {
	URL string // for discord.api_url

	t    testing.TB
	http *httptest.Server
	mux  *http.ServeMux

	mu        sync.Mutex
	changed   chan struct{}
	requests  []Request
	faults    map[string][]Fault
	revoked   bool
	lastID    int64
	history   map[string][]Object
	nonces    map[string]Object
	posts     []Post
	notified  map[string][]string
	uploads   map[string]contract.Upload
	cutUpload bool
	previews  int
	roles     []string
	departed  []string
	files     map[string]string
	gateway
}

// New starts a server that stops when the test ends.
func New(t testing.TB) *Server {
	s := &Server{
		t: t, mux: http.NewServeMux(), changed: make(chan struct{}), faults: map[string][]Fault{},
		history: map[string][]Object{}, nonces: map[string]Object{}, files: map[string]string{}, roles: []string{Role},
		notified: map[string][]string{}, uploads: map[string]contract.Upload{},
	}
	s.route()
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	t.Cleanup(s.Close)
	return s
}

// Twin serves the same imitation at another address, with TLS if asked.
func (s *Server) Twin(secure bool) *httptest.Server {
	twin := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	if secure {
		twin.StartTLS()
	} else {
		twin.Start()
	}
	s.t.Cleanup(twin.Close)
	return twin
}

// Close drops every connection and refuses new ones.
func (s *Server) Close() {
	s.Drop()
	s.http.Close()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	defer crash.Guard()
	switch {
	case r.URL.Path == "/socket/":
		s.connect(w, r)
		return
	case strings.HasPrefix(r.URL.Path, "/files/"):
		s.download(w, r)
		return
	case s.cuts(r):
		HangUp(w, nil)
		return
	}
	r.URL.Path = strings.TrimPrefix(r.URL.Path, "/api/v9")
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	_, route := s.mux.Handler(r)
	answer := Fault(func(w http.ResponseWriter, proceed func(http.ResponseWriter)) { proceed(w) })
	s.change(func() {
		s.requests = append(s.requests, Request{Route: route, Path: r.URL.RequestURI(), Body: string(body)})
		if s.revoked || r.Header.Get("Authorization") != "Bot "+Token {
			answer = Reply(http.StatusUnauthorized, `{"code":0}`)
		} else if queue := s.faults[route]; len(queue) > 0 {
			answer, s.faults[route] = queue[0], queue[1:]
		}
	})
	answer(w, func(w http.ResponseWriter) { s.mux.ServeHTTP(w, r) })
}

// RevokeToken refuses the token from now on.
func (s *Server) RevokeToken() { s.change(func() { s.revoked = true }) }

// Next has the coming requests on a route answered by the faults, one each.
func (s *Server) Next(route string, faults ...Fault) {
	s.change(func() { s.faults[route] = append(s.faults[route], faults...) })
}

// Reply is a fixed response. Headers are given as name, value, name, value.
func Reply(status int, body string, headers ...string) Fault {
	return func(w http.ResponseWriter, _ func(http.ResponseWriter)) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// HangUp closes the connection without acting on the request.
func HangUp(w http.ResponseWriter, _ func(http.ResponseWriter)) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.Close()
	}
}

// AcceptThenHangUp acts on the request but sends no response.
func AcceptThenHangUp(w http.ResponseWriter, proceed func(http.ResponseWriter)) {
	proceed(httptest.NewRecorder())
	HangUp(w, nil)
}

// Requests waits for at least n requests on a route, and returns them all.
func (s *Server) Requests(route string, n int) (found []Request) {
	s.t.Helper()
	s.await(route, func() bool {
		found = slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return r.Route != route })
		return len(found) >= n
	})
	return found
}

// change runs f under the lock and wakes whoever waits.
func (s *Server) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		finished, changed := done(), s.changed
		s.mu.Unlock()
		if finished {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatalf("the fake Discord gave up waiting for %s", what)
		}
	}
}

// handle serves a route under the lock. A status of zero means 200.
func (s *Server) handle(route string, answer func(*http.Request) (status int, body any)) {
	s.mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
		s.change(func() {
			status, body := answer(r)
			w.WriteHeader(cmp.Or(status, http.StatusOK))
			_ = json.NewEncoder(w).Encode(body)
		})
	})
}
