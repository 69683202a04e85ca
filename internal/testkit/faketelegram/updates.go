package faketelegram

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	firstUpdateID  = 1000
	maxBatch       = 100
	maxOffsetAhead = 10 // Telegram ignores an offset that is further past the end of the queue
)

type update struct {
	id   int64
	json string
}

// Message is something said to the bot.
type Message struct {
	ID      int64  // 0 for a new one; an earlier ID repeats or edits that message
	Chat    int64  // negative for a group
	From    int64  // 0 for the person of a private chat
	Name    string // the author's first name, if not one made from their ID
	Text    string
	Mention bool   // start with the bot's name
	Bot     bool   // the author is a bot
	Edit    bool   // deliver it as an edit
	Extra   string // more JSON members, without the braces
}

// Say has a person write in their private chat, and returns the message's ID.
func (s *Server) Say(person int64, text string) int64 {
	return s.Deliver(Message{Chat: person, Text: text})
}

// Deliver queues a message and returns its ID.
func (s *Server) Deliver(m Message) int64 {
	if m.ID == 0 {
		s.change(func() { m.ID = s.newMessageID() })
	}
	kind := "message"
	if m.Edit {
		kind = "edited_message"
	}
	s.Push(kind, m.json())
	return m.ID
}

func (s *Server) newMessageID() int64 {
	s.lastMessage++
	return s.lastMessage
}

func (m Message) json() string {
	members := []string{
		fmt.Sprintf(`"message_id":%d,"date":%d`, m.ID, time.Now().Unix()),
		`"chat":` + chatJSON(m.Chat),
		`"from":` + namedUserJSON(cmp.Or(m.From, m.Chat), m.Bot, m.Name),
	}
	const openingEntity = `"entities":[{"type":%q,"offset":0,"length":%d}]`
	text := m.Text
	if m.Mention {
		text = "@" + Username + " " + text
		members = append(members, fmt.Sprintf(openingEntity, "mention", len("@"+Username)))
	} else if strings.HasPrefix(text, "/") {
		command := strings.Fields(text)[0]
		members = append(members, fmt.Sprintf(openingEntity, "bot_command", len(command)))
	}
	if text != "" {
		members = append(members, fmt.Sprintf(`"text":%s`, quote(text)))
	}
	if m.Extra != "" {
		members = append(members, m.Extra)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func chatJSON(id int64) string {
	kind := "private"
	if id < 0 {
		kind = "supergroup"
	}
	return fmt.Sprintf(`{"id":%d,"type":%q}`, id, kind)
}

func userJSON(id int64, isBot bool) string { return namedUserJSON(id, isBot, "") }

func namedUserJSON(id int64, isBot bool, name string) string {
	name = cmp.Or(name, fmt.Sprint("Person", id))
	return fmt.Sprintf(`{"id":%d,"is_bot":%t,"first_name":%s}`, id, isBot, quote(name))
}

// Press has a person press the button with this label under a post.
func (s *Server) Press(person int64, post Post, label string) {
	s.t.Helper()
	i := slices.IndexFunc(post.Buttons, func(b Button) bool { return b.Label == label })
	if i < 0 {
		s.t.Fatalf("there is no button %q under %+v", label, post)
	}
	var id int64
	source := `"message":` + post.json()
	s.change(func() {
		s.lastPress++
		id = s.lastPress
		if s.inlinePresses {
			source = `"inline_message_id":"opaque"`
		}
	})
	const press = `{"id":"%d","from":%s,%s,"data":%s}`
	s.Push("callback_query", fmt.Sprintf(press, id, userJSON(person, false), source, quote(post.Buttons[i].Data)))
}

// React has a person change their emoji on a message of their private chat. An empty one is none.
func (s *Server) React(person, message int64, before, after string) {
	const change = `{"chat":%s,"message_id":%d,"user":%s,"date":%d,"old_reaction":%s,"new_reaction":%s}`
	s.Push("message_reaction", fmt.Sprintf(change,
		chatJSON(person), message, userJSON(person, false), time.Now().Unix(), reactionsJSON(before), reactionsJSON(after)))
}

func reactionsJSON(emoji string) string {
	if emoji == "" {
		return "[]"
	}
	return fmt.Sprintf(`[{"type":"emoji","emoji":%s}]`, quote(emoji))
}

// Push queues an update of any kind, with its content as JSON. Like Telegram,
// it drops a kind that the bot's last poll did not ask for.
func (s *Server) Push(kind, content string) {
	s.change(func() {
		if s.allowedUpdates != nil && !slices.Contains(s.allowedUpdates, kind) {
			return
		}
		encoded := fmt.Sprintf(`{"update_id":%d,%q:%s}`, s.nextUpdate, kind, content)
		s.queue = append(s.queue, update{id: s.nextUpdate, json: encoded})
		s.nextUpdate++
	})
}

// RestartUpdateIDs sets the ID of the next update, as Telegram may after a quiet week.
func (s *Server) RestartUpdateIDs(next int64) { s.change(func() { s.nextUpdate = next }) }

// Unconfirmed counts the updates that no poll has confirmed.
func (s *Server) Unconfirmed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.queue)
}

// AwaitConfirmed waits until the bot has confirmed every update.
func (s *Server) AwaitConfirmed() {
	s.t.Helper()
	s.await("the updates to be confirmed", func() bool { return len(s.queue) == 0 })
}

func (s *Server) getUpdates(ctx context.Context, params url.Values) Outcome {
	s.change(func() {
		_ = json.Unmarshal([]byte(params.Get("allowed_updates")), &s.allowedUpdates) // without one, the last filter stays
		if offset := number(params, "offset"); offset <= s.nextUpdate+maxOffsetAhead {
			s.queue = slices.DeleteFunc(s.queue, func(u update) bool { return u.id < offset })
		}
	})
	ctx, cancel := context.WithTimeout(ctx, time.Duration(number(params, "timeout"))*time.Second)
	defer cancel()
	outcome := succeed("[]")
	s.watch(ctx, func() bool {
		switch {
		case s.revoked:
			outcome = Refuse(http.StatusUnauthorized, "Unauthorized")
		case s.webhook:
			outcome = Refuse(http.StatusConflict, "Conflict: can't use getUpdates method while webhook is active")
		case len(s.queue) > 0:
			var batch []string
			for _, u := range s.queue[:min(len(s.queue), maxBatch)] {
				batch = append(batch, u.json)
			}
			outcome = succeed("[%s]", strings.Join(batch, ",\n"))
		default:
			return false
		}
		return true
	})
	return outcome
}
