package fakediscord

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

var botUser = Object{"id": BotID, "username": "lull", "bot": true}

// Post is a message that the bot has posted.
type Post struct{ ID, Channel, Text string }

func (s *Server) route() {
	for route, body := range map[string]Object{
		"GET /gateway/bot":                         {"session_start_limit": Object{"total": 1000, "remaining": 1000, "reset_after": 0}},
		"GET /applications/@me":                    {"id": BotID, "name": "lull", "flags": 1 << 19},
		"GET /users/@me":                           botUser,
		"GET /guilds/{guild}/members/{user}":       {"roles": []string{Role}},
		"PUT /applications/{application}/commands": {},
		"POST /channels/{channel}/typing":          {},
		"POST /interactions/{id}/{token}/callback": {},
	} {
		s.handle(route, func(*http.Request) (int, any) { return 0, body })
	}
	s.handle("GET /gateway", func(r *http.Request) (int, any) { return 0, Object{"url": "ws://" + r.Host + "/socket"} })
	s.handle("POST /users/@me/channels", func(r *http.Request) (int, any) {
		var body map[string]string
		_ = json.NewDecoder(r.Body).Decode(&body)
		return 0, Object{"id": dmPrefix + body["recipient_id"]}
	})
	s.handle("GET /channels/{channel}/messages/{id}", func(r *http.Request) (int, any) {
		for _, m := range s.history[r.PathValue("channel")] {
			if m["id"] == r.PathValue("id") {
				return 0, m
			}
		}
		return http.StatusNotFound, Object{"code": 10008}
	})
	s.handle(HistoryRoute, s.readHistory)
	s.handle(SendRoute, s.post)
}

func (s *Server) readHistory(r *http.Request) (int, any) {
	after, _ := strconv.ParseInt(r.FormValue("after"), 10, 64)
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	page := []Object{}
	for _, m := range s.history[r.PathValue("channel")] {
		if id, _ := strconv.ParseInt(m["id"].(string), 10, 64); id > after && (after == 0 || len(page) < limit) {
			page = append(page, m)
		}
	}
	slices.Reverse(page)
	return 0, page[:min(len(page), limit)]
}

func (s *Server) post(r *http.Request) (int, any) {
	var body struct {
		Content, Nonce string
		Enforce        bool `json:"enforce_nonce"`
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	if n := utf8.RuneCountInString(body.Content); err != nil || n == 0 || n > 2000 || len(body.Nonce) > 25 {
		return http.StatusBadRequest, Object{"code": 50035}
	}
	if !body.Enforce || body.Nonce == "" || s.nonces[body.Nonce] == nil {
		channel := r.PathValue("channel")
		m := s.create(channel, Object{"author": botUser, "content": strings.TrimSpace(body.Content)})
		s.nonces[body.Nonce] = m
		s.posts = append(s.posts, Post{ID: m["id"].(string), Channel: channel, Text: body.Content})
	}
	return 0, s.nonces[body.Nonce]
}

// Posts waits until the bot has posted at least n messages, and returns them all.
func (s *Server) Posts(n int) (posts []Post) {
	s.t.Helper()
	s.await("posts", func() bool { posts = slices.Clone(s.posts); return len(posts) >= n })
	return posts
}

// Say has User write in a channel, and returns the message's ID. Mention in the text mentions the bot.
func (s *Server) Say(channel, text string) string {
	fields := Object{"content": text}
	if strings.Contains(text, Mention) {
		fields["mentions"] = []Object{botUser}
	}
	return s.Write(channel, fields)
}

// Write is Say with any fields of a message, which replace the usual ones.
func (s *Server) Write(channel string, fields Object) (id string) {
	s.change(func() { id = s.create(channel, fields)["id"].(string) })
	return id
}

// IDAt returns the lowest ID of a given time.
func IDAt(t time.Time) string { return strconv.FormatInt(idAt(t), 10) }

func idAt(t time.Time) int64 {
	return t.Sub(time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC)).Milliseconds() << 22
}

func (s *Server) create(channel string, fields Object) Object {
	s.lastID = max(s.lastID+1, idAt(time.Now()))
	m := Object{
		"id": strconv.FormatInt(s.lastID, 10), "channel_id": channel, "type": 0, "content": "",
		"author": Object{"id": User, "username": "ada", "global_name": "Ada"},
	}
	maps.Copy(m, fields)
	s.history[channel] = append(s.history[channel], m)
	live := maps.Clone(m)
	if !strings.HasPrefix(channel, dmPrefix) {
		live["guild_id"], live["member"] = Guild, Object{"roles": []string{Role}}
	}
	s.dispatch("MESSAGE_CREATE", live)
	return m
}

// Attachment hosts a file and returns an entry for a message's "attachments".
func (s *Server) Attachment(name, contentType, content string) Object {
	s.change(func() { s.files[name] = content })
	return Object{"id": name, "filename": name, "content_type": contentType, "size": len(content), "url": s.URL + "/files/" + name}
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Error("the token was sent with a download")
	}
	s.change(func() { _, _ = io.WriteString(w, s.files[path.Base(r.URL.Path)]) })
}
