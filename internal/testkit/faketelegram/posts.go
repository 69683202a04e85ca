package faketelegram

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/markup"
)

// MaxLength is the most characters that a message may have.
const MaxLength = 4096

const maxButtonData = 64 // bytes

// Post is a message that the bot has sent, as its last edit left it.
type Post struct {
	ID, Chat, Topic, ReplyTo int64
	Text                     string
	Entities                 []markup.Entity
	Buttons                  []Button
	File                     contract.Upload
	Notified                 []string // the people whom its entities mention
}

// Button is one of those under a post.
type Button struct {
	Label string `json:"text"`
	Data  string `json:"callback_data"`
}

// Posts returns the bot's messages that the chats show, oldest first.
func (s *Server) Posts() []Post { return s.AwaitPosts(0) }

// AwaitPosts is Posts, once there are at least n.
func (s *Server) AwaitPosts(n int) (posts []Post) {
	s.t.Helper()
	s.await("posts", func() bool {
		posts = slices.Clone(s.posts)
		return len(posts) >= n
	})
	return posts
}

// AwaitRemoved waits until the bot has removed at least n posts, and returns them all.
func (s *Server) AwaitRemoved(n int) (posts []Post) {
	s.t.Helper()
	s.await("removals", func() bool {
		posts = slices.Clone(s.removed)
		return len(posts) >= n
	})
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

// PostedAt returns when a post arrived.
func (s *Server) PostedAt(id int64) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.postedAt[id]
}

// DeleteByHand has a person delete a post. The bot is not told.
func (s *Server) DeleteByHand(id int64) {
	s.change(func() {
		s.posts = slices.DeleteFunc(s.posts, func(p Post) bool { return p.ID == id })
	})
}

func (s *Server) sendMessage(params url.Values) Outcome {
	post, fault := readPost(params)
	if fault != "" {
		return badRequest(fault)
	}
	s.preview(post, params)
	return s.publish(post)
}

func (s *Server) publish(post Post) Outcome {
	post.ID = s.newMessageID()
	s.posts = append(s.posts, post)
	s.postedAt[post.ID] = time.Now()
	return succeed("%s", post.json())
}

func (s *Server) editMessage(params url.Values) Outcome {
	edit, fault := readPost(params)
	if fault != "" {
		return badRequest(fault)
	}
	i := s.findPost(params)
	if i < 0 {
		return badRequest("message to edit not found")
	}
	post := &s.posts[i]
	if post.Text == edit.Text && slices.Equal(post.Entities, edit.Entities) && slices.Equal(post.Buttons, edit.Buttons) {
		return badRequest("message is not modified: specified new message content and reply markup are exactly the same")
	}
	s.preview(edit, params)
	post.Text, post.Entities, post.Buttons = edit.Text, edit.Entities, edit.Buttons
	return succeed("%s", post.json())
}

func (s *Server) preview(post Post, params url.Values) {
	var options struct {
		Disabled bool `json:"is_disabled"`
	}
	_ = decodeOptional(params, "link_preview_options", &options) // malformed ones disable nothing
	isLink := func(e markup.Entity) bool { return e.URL != "" }
	hasLink := strings.Contains(post.Text, "://") || slices.ContainsFunc(post.Entities, isLink)
	if hasLink && !options.Disabled {
		s.previews++
	}
}

// Previews counts the sends and edits for which Telegram would have fetched an address.
func (s *Server) Previews() (n int) {
	s.change(func() { n = s.previews })
	return n
}

func (s *Server) deleteMessage(params url.Values) Outcome {
	i := s.findPost(params)
	if i < 0 {
		return badRequest("message to delete not found")
	}
	s.removed = append(s.removed, s.posts[i])
	s.posts = slices.Delete(s.posts, i, i+1)
	return succeed("true")
}

// findPost returns the index of the post that a call names, or -1.
func (s *Server) findPost(params url.Values) int {
	chat, id := number(params, "chat_id"), number(params, "message_id")
	return slices.IndexFunc(s.posts, func(p Post) bool { return p.Chat == chat && p.ID == id })
}

// readPost also returns why Telegram would refuse the post, if it would.
func readPost(params url.Values) (post Post, fault string) {
	var reply struct {
		ID int64 `json:"message_id"`
	}
	var keyboard struct {
		Rows [][]Button `json:"inline_keyboard"`
	}
	if !decodeOptional(params, "reply_parameters", &reply) {
		return Post{}, "can't parse reply parameters JSON object"
	}
	if !decodeOptional(params, "reply_markup", &keyboard) {
		return Post{}, "can't parse reply keyboard markup JSON object"
	}
	post = Post{
		Chat:    number(params, "chat_id"),
		Topic:   number(params, "message_thread_id"),
		ReplyTo: reply.ID,
		Text:    params.Get("text"),
		Buttons: slices.Concat(keyboard.Rows...),
	}
	_ = decodeOptional(params, "entities", &post.Entities) // Telegram too ignores malformed ones
	var mentions []struct{ User *struct{ ID json.Number } }
	_ = decodeOptional(params, "entities", &mentions)
	for _, mention := range mentions {
		if mention.User != nil {
			post.Notified = append(post.Notified, mention.User.ID.String())
		}
	}
	return post, post.fault()
}

// decodeOptional reports false only for a parameter that is present and malformed.
func decodeOptional[Value any](params url.Values, key string, into *Value) bool {
	return !params.Has(key) || json.Unmarshal([]byte(params.Get(key)), into) == nil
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
	units := len(utf16.Encode([]rune(p.Text)))
	for _, e := range p.Entities {
		if e.Offset+e.Length > units {
			return "entity ends after the end of the text"
		}
		if e.Type == "text_link" && !hasDottedHost(e.URL) {
			return "entity URL is invalid: Wrong HTTP URL"
		}
	}
	for _, b := range p.Buttons {
		if b.Data == "" || len(b.Data) > maxButtonData {
			return "BUTTON_DATA_INVALID"
		}
	}
	return ""
}

func hasDottedHost(address string) bool {
	link, err := url.Parse(address)
	return err == nil && strings.Contains(link.Host, ".")
}

func (p Post) json() string {
	var topic string
	if p.Topic != 0 {
		topic = fmt.Sprintf(`,"message_thread_id":%d,"is_topic_message":true`, p.Topic)
	}
	const message = `{"message_id":%d,"date":%d,"chat":%s,"from":%s,"text":%s%s}`
	return fmt.Sprintf(message, p.ID, time.Now().Unix(), chatJSON(p.Chat), userJSON(BotID, true), quote(p.Text), topic)
}
