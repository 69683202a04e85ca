package fakediscord

import (
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"lull/bot/contract"
)

const (
	maxContent    = 2000
	maxLayoutText = 4000
	maxNonce      = 25
	replyType     = 19

	suppressEmbeds = 1 << 2
	layout         = 1 << 15
	viewChannel    = "1024"
	invited        = "70643622185984" // the permissions that lull asks for

	unknownMember  = 10007
	unknownMessage = 10008
	invalidBody    = 50035
)

var botUser = Object{"id": BotID, "username": "lull", "bot": true}

// Post is a message that the bot has posted.
type Post struct{ ID, Channel, Text string }

func (s *Server) route() {
	for route, body := range map[string]Object{
		"GET /gateway/bot":                         {"session_start_limit": Object{"total": 1000, "remaining": 1000, "reset_after": 0}},
		"GET /applications/@me":                    {"id": BotID, "name": "lull", "flags": 1 << 19},
		"GET /users/@me":                           botUser,
		"PUT /applications/{application}/commands": {},
		"POST /channels/{channel}/typing":          {},
		GuildRoute:                                 {"roles": []Object{{"id": Guild, "permissions": viewChannel}}},
		ThreadMemberRoute:                          {},
		CallbackRoute:                              {},
	} {
		s.handle(route, func(*http.Request) (int, any) { return 0, body })
	}
	s.handle("GET /gateway", func(r *http.Request) (int, any) {
		if r.TLS != nil {
			return 0, Object{"url": "wss://" + r.Host + "/socket"}
		}
		return 0, Object{"url": "ws://" + r.Host + "/socket"}
	})
	s.handle("GET /users/@me/guilds", func(*http.Request) (int, any) {
		return 0, []Object{{"id": Guild, "permissions": invited}}
	})
	s.handle(MemberRoute, func(r *http.Request) (int, any) {
		if slices.Contains(s.departed, r.PathValue("user")) {
			return http.StatusNotFound, Object{"code": unknownMember}
		}
		return 0, Object{"roles": s.roles}
	})
	s.handle(ChannelRoute, func(r *http.Request) (int, any) {
		if r.PathValue("channel") == Thread {
			return 0, Object{"id": Thread, "guild_id": Guild, "type": threadType, "parent_id": Channel}
		}
		return 0, Object{"id": r.PathValue("channel"), "guild_id": Guild, "type": 0, "parent_id": heading}
	})
	s.handle(OpenDMRoute, func(r *http.Request) (int, any) {
		var body map[string]string
		_ = json.NewDecoder(r.Body).Decode(&body)
		return 0, Object{"id": dmPrefix + body["recipient_id"]}
	})
	s.handleMessage(MessageRoute, func(_ *http.Request, m Object) (int, any) { return 0, m })
	s.handleMessage(EditRoute, s.edit)
	s.handleMessage(RemoveRoute, s.remove)
	s.handle(HistoryRoute, s.readHistory)
	s.handle(SendRoute, s.post)
}

// handleMessage serves a route that names a message.
func (s *Server) handleMessage(route string, answer func(*http.Request, Object) (status int, body any)) {
	s.handle(route, func(r *http.Request) (int, any) {
		for _, m := range s.history[r.PathValue("channel")] {
			if m["id"] == r.PathValue("id") {
				return answer(r, m)
			}
		}
		return http.StatusNotFound, Object{"code": unknownMessage}
	})
}

// readHistory returns the messages next to "after" or "before", or else the latest, newest first.
func (s *Server) readHistory(r *http.Request) (int, any) {
	after, before := number(r.FormValue("after")), number(r.FormValue("before"))
	limit := int(number(r.FormValue("limit")))
	page := []Object{}
	for _, m := range s.history[r.PathValue("channel")] {
		id := number(m["id"].(string))
		if id > after && (before == 0 || id < before) {
			page = append(page, m)
		}
	}
	if after != 0 {
		page = page[:min(len(page), limit)]
	}
	slices.Reverse(page)
	return 0, page[:min(len(page), limit)]
}

func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// submission is the body of a send or an edit.
type submission struct {
	Content, Nonce string
	Flags          int
	Enforce        bool   `json:"enforce_nonce"`
	Reference      Object `json:"message_reference"`
	Components     []buttonRow
	Allowed        *struct{ Parse, Users []string } `json:"allowed_mentions"`
	Attachments    []struct {
		Filename string
		Seconds  float64 `json:"duration_secs"`
		Waveform []byte
	}

	file contract.Upload
}

// text is what the message says, which with a layout is in its first component.
func (body submission) text() string {
	if body.Flags&layout != 0 && len(body.Components) > 0 {
		return body.Components[0].Content
	}
	return body.Content
}

func (body submission) notified() (people []string) {
	for _, rest := range strings.Split(body.text(), "<@")[1:] {
		id, _, _ := strings.Cut(rest, ">")
		if body.Allowed == nil || len(body.Allowed.Parse) > 0 || slices.Contains(body.Allowed.Users, id) {
			people = append(people, id)
		}
	}
	return people
}

// Notified returns the people whom a message of the bot's has pinged.
func (s *Server) Notified(id string) (people []string) {
	s.change(func() { people = s.notified[id] })
	return people
}

type buttonRow struct {
	Type    int      `json:"type"`
	Buttons []Button `json:"components"`
	Content string   `json:"content,omitempty"`
}

// Button is one under a message of the bot's.
type Button struct {
	Type     int    `json:"type"`
	Label    string `json:"label"`
	CustomID string `json:"custom_id"`
}

func readSubmission(r *http.Request) (body submission, valid bool) {
	if isUpload(r) {
		return readUpload(r)
	}
	err := json.NewDecoder(r.Body).Decode(&body)
	length, limit := utf8.RuneCountInString(body.text()), maxContent
	if body.Flags&layout != 0 && body.Content == "" {
		limit = maxLayoutText
	}
	return body, err == nil && length > 0 && length <= limit && len(body.Nonce) <= maxNonce
}

func (s *Server) post(r *http.Request) (int, any) {
	body, valid := readSubmission(r)
	if !valid {
		return http.StatusBadRequest, Object{"code": invalidBody}
	}
	if earlier := s.nonces[body.Nonce]; earlier != nil && body.Enforce && body.Nonce != "" {
		return 0, earlier
	}
	fields := Object{"author": botUser, "content": strings.TrimSpace(body.Content), "components": body.Components, "flags": body.Flags}
	if file := body.file; file.Data != nil {
		fields["attachments"] = []Object{{"filename": strings.ReplaceAll(file.Name, " ", "_"), "content_type": file.MediaType, "size": len(file.Data)}}
	}
	if body.Reference != nil {
		fields["type"] = replyType
		fields["message_reference"] = body.Reference
	}
	s.preview(body)
	channel := r.PathValue("channel")
	m := s.create(channel, fields)
	s.nonces[body.Nonce] = m
	s.posts = append(s.posts, Post{ID: m["id"].(string), Channel: channel, Text: body.text()})
	s.notified[m["id"].(string)] = body.notified()
	s.uploads[m["id"].(string)] = body.file
	return 0, m
}

func (s *Server) edit(r *http.Request, m Object) (int, any) {
	body, valid := readSubmission(r)
	if !valid {
		return http.StatusBadRequest, Object{"code": invalidBody}
	}
	s.preview(body)
	m["content"] = strings.TrimSpace(body.Content)
	if body.Components != nil {
		m["components"] = body.Components
	}
	for i, post := range s.posts {
		if post.ID == m["id"] {
			s.posts[i].Text = body.Content
		}
	}
	return 0, m
}

func (s *Server) preview(body submission) {
	if body.Flags&suppressEmbeds == 0 && strings.Contains(body.text(), "://") {
		s.previews++
	}
}

// Previews counts the sends and edits for which Discord would have fetched an address.
func (s *Server) Previews() (n int) {
	s.change(func() { n = s.previews })
	return n
}

func (s *Server) remove(r *http.Request, _ Object) (int, any) {
	s.erase(r.PathValue("channel"), r.PathValue("id"))
	return http.StatusNoContent, nil
}

// Buttons returns those under a message.
func (s *Server) Buttons(channel, id string) (buttons []Button) {
	s.change(func() {
		for _, m := range s.history[channel] {
			if rows, _ := m["components"].([]buttonRow); m["id"] == id && len(rows) > 0 {
				buttons = rows[0].Buttons
			}
		}
	})
	return buttons
}

// Delete has a person delete a message.
func (s *Server) Delete(channel, id string) { s.change(func() { s.erase(channel, id) }) }

func (s *Server) erase(channel, id string) {
	s.history[channel] = slices.DeleteFunc(s.history[channel], func(m Object) bool { return m["id"] == id })
	s.posts = slices.DeleteFunc(s.posts, func(post Post) bool { return post.ID == id })
	s.dispatch("MESSAGE_DELETE", s.inChannel(channel, Object{"id": id}))
}

// Posts waits until at least n messages of the bot's are showing, and returns them all.
func (s *Server) Posts(n int) (posts []Post) {
	s.t.Helper()
	s.await("posts", func() bool { posts = slices.Clone(s.posts); return len(posts) >= n })
	return posts
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.t.Error("the token was sent with a download")
	}
	s.change(func() { _, _ = io.WriteString(w, s.files[path.Base(r.URL.Path)]) })
}
