// Package fakemodel is a scriptable OpenAI-compatible server for tests.
package fakemodel

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Server records requests and answers them from a script. The zero value is an
// http.Handler that lists the model "fake", answers a chat with "echo: " and
// its last message, and hears a recording's bytes as its text.
type Server struct {
	URL string // the base URL, with /v1; set by Start

	mu        sync.Mutex
	models    []string
	shutdowns map[string]string
	routes    map[string]string
	script    []Reply
	respond   func(Call) Reply
	calls     []Call
	changed   chan struct{} // closed when calls changes
}

// Start serves on a loopback port until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections() // ends held calls
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// SetModels sets what /v1/models lists.
func (s *Server) SetModels(names ...string) {
	s.update(func() { s.models = append([]string{}, names...) })
}

// SetShutdown makes /v1/models announce a model's end, as a date such as 2027-01-14.
func (s *Server) SetShutdown(name, date string) {
	s.update(func() {
		if s.shutdowns == nil {
			s.shutdowns = map[string]string{}
		}
		s.shutdowns[name] = date
	})
}

// Serve answers every request for a path with this JSON, as a server's own routes do.
func (s *Server) Serve(path, body string) {
	s.update(func() {
		if s.routes == nil {
			s.routes = map[string]string{}
		}
		s.routes[path] = body
	})
}

// Script queues replies for the next calls, one each.
func (s *Server) Script(replies ...Reply) {
	s.update(func() { s.script = append(s.script, replies...) })
}

// Respond sets what answers a call when nothing is queued.
func (s *Server) Respond(f func(Call) Reply) { s.update(func() { s.respond = f }) }

// Calls returns the chat and transcription requests so far.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Await blocks until call n, counted from 0, has arrived.
func (s *Server) Await(n int) Call {
	for {
		s.mu.Lock()
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		calls, changed := s.calls, s.changed
		s.mu.Unlock()
		if n < len(calls) {
			return calls[n]
		}
		<-changed
	}
}

func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	body, isFixed := s.routes[r.URL.Path]
	s.mu.Unlock()
	if isFixed {
		_, _ = io.WriteString(w, body)
		return
	}
	var read func(*http.Request) (Call, error)
	switch r.Method + " " + r.URL.Path {
	case "GET /v1/models":
		s.list(w)
		return
	case "POST /v1/chat/completions":
		read = readChat
	case "POST /v1/responses":
		read = readResponses
	case "POST /v1/audio/transcriptions":
		read = readRecording
	default:
		http.NotFound(w, r)
		return
	}
	call, err := read(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, _ = io.Copy(io.Discard, r.Body) // net/http watches for a hang-up only after the body
	call.Header, call.end = r.Header, &ending{done: make(chan struct{})}
	defer close(call.end.done)
	call.end.cancelled = !s.record(call).write(w, r, call)
}

// record notes a call and picks its reply.
func (s *Server) record(call Call) (reply Reply) {
	var respond func(Call) Reply
	s.update(func() {
		s.calls = append(s.calls, call)
		if len(s.script) == 0 {
			respond = s.respond
			return
		}
		reply, s.script = s.script[0], s.script[1:]
	})
	if respond != nil {
		return respond(call)
	}
	return reply
}

func (s *Server) list(w http.ResponseWriter) {
	s.mu.Lock()
	names, shutdowns := s.models, maps.Clone(s.shutdowns)
	s.mu.Unlock()
	if names == nil {
		names = []string{"fake"}
	}
	type listing struct {
		ID       string `json:"id"`
		Shutdown string `json:"shutdown_date,omitzero"`
	}
	var data []listing
	for _, name := range names {
		data = append(data, listing{name, shutdowns[name]})
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string][]listing{"data": data})
}
