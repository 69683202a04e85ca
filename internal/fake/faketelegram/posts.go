package faketelegram

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"lull/internal/markup"
)

// MaxLength is the most characters that a message may have.
const MaxLength = 4096

// Post is a message that the bot has sent.
type Post struct {
	ID, Chat, Topic, ReplyTo int64
	Text                     string
	Entities                 []markup.Entity
}

// Posts returns all that the bot has sent, oldest first.
func (s *Server) Posts() []Post { return s.AwaitPosts(0) }

// AwaitPosts is Posts, once there are at least n.
func (s *Server) AwaitPosts(n int) (posts []Post) {
	s.t.Helper()
	s.await("posts", func() bool { posts = slices.Clone(s.posts); return len(posts) >= n })
	return posts
}

// AwaitText waits for a post in a chat that contains text.
func (s *Server) AwaitText(chat int64, text string) (found Post) {
	s.t.Helper()
	s.await("a post with "+text, func() bool {
		i := slices.IndexFunc(s.posts, func(p Post) bool { return p.Chat == chat && strings.Contains(p.Text, text) })
		if i >= 0 {
			found = s.posts[i]
		}
		return i >= 0
	})
	return found
}

func (s *Server) sendMessage(params url.Values) Outcome {
	var reply struct {
		ID int64 `json:"message_id"`
	}
	_ = json.Unmarshal([]byte(params.Get("reply_parameters")), &reply)
	post := Post{Chat: number(params, "chat_id"), Topic: number(params, "message_thread_id"), ReplyTo: reply.ID, Text: params.Get("text")}
	_ = json.Unmarshal([]byte(params.Get("entities")), &post.Entities) // Telegram too ignores malformed ones
	if fault := post.fault(); fault != "" {
		return Refuse(http.StatusBadRequest, "Bad Request: "+fault)
	}
	s.lastMessage++
	post.ID = s.lastMessage
	s.posts = append(s.posts, post)
	return succeed(`{"message_id":%d,"chat":{"id":%d},"text":%s}`, post.ID, post.Chat, quote(post.Text))
}

func (p Post) fault() string {
	switch {
	case p.Chat == 0:
		return "chat not found"
	case !utf8.ValidString(p.Text):
		return "strings must be encoded in UTF-8"
	case strings.TrimSpace(p.Text) == "":
		return "message text is empty"
	case utf8.RuneCountInString(p.Text) > MaxLength:
		return "message is too long"
	}
	for _, e := range p.Entities {
		if e.Offset+e.Length > len(utf16.Encode([]rune(p.Text))) {
			return "entity ends after the end of the text"
		}
		if link, err := url.Parse(e.URL); e.Type == "text_link" && (err != nil || !strings.Contains(link.Host, ".")) {
			return "entity URL is invalid: Wrong HTTP URL"
		}
	}
	return ""
}
