package faketelegram

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxBatch = 100

type update struct {
	id   int64
	json string
}

// Message is something said to the bot.
type Message struct {
	ID      int64 // 0 for a new one; an earlier ID repeats or edits that message
	Chat    int64 // negative for a group
	From    int64 // 0 for the person of a private chat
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
		s.change(func() { s.lastMessage++; m.ID = s.lastMessage })
	}
	kind, chatType, from := "message", "private", cmp.Or(m.From, m.Chat)
	if m.Edit {
		kind = "edited_message"
	}
	if m.Chat < 0 {
		chatType = "supergroup"
	}
	members := []string{fmt.Sprintf(`"message_id":%d,"date":%d,"chat":{"id":%d,"type":%q},"from":{"id":%d,"is_bot":%t,"first_name":"Person%[5]d"}`,
		m.ID, time.Now().Unix(), m.Chat, chatType, from, m.Bot)}
	if m.Mention {
		m.Text = "@" + Username + " " + m.Text
		members = append(members, fmt.Sprintf(`"entities":[{"type":"mention","offset":0,"length":%d}]`, 1+len(Username)))
	} else if strings.HasPrefix(m.Text, "/") {
		members = append(members, fmt.Sprintf(`"entities":[{"type":"bot_command","offset":0,"length":%d}]`, len(strings.Fields(m.Text)[0])))
	}
	if m.Text != "" {
		members = append(members, `"text":`+string(quote(m.Text)))
	}
	if m.Extra != "" {
		members = append(members, m.Extra)
	}
	s.Push(kind, "{"+strings.Join(members, ",")+"}")
	return m.ID
}

// Push queues an update of any kind, with its content as JSON.
func (s *Server) Push(kind, content string) {
	s.change(func() {
		s.queue = append(s.queue, update{s.nextUpdate, fmt.Sprintf(`{"update_id":%d,%q:%s}`, s.nextUpdate, kind, content)})
		s.nextUpdate++
	})
}

// RestartUpdateIDs sets the ID of the next update, as Telegram may after a quiet week.
func (s *Server) RestartUpdateIDs(next int64) { s.change(func() { s.nextUpdate = next }) }

// Unconfirmed counts the updates that no poll has confirmed.
func (s *Server) Unconfirmed() (n int) {
	s.await("", func() bool { n = len(s.queue); return true })
	return n
}

// AwaitConfirmed waits until the bot has confirmed every update.
func (s *Server) AwaitConfirmed() {
	s.t.Helper()
	s.await("the updates to be confirmed", func() bool { return len(s.queue) == 0 })
}

func (s *Server) getUpdates(ctx context.Context, params url.Values) Outcome {
	s.change(func() {
		// Telegram ignores an offset more than ten past the end of the queue.
		if offset := number(params, "offset"); offset <= s.nextUpdate+10 {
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

func number(params url.Values, key string) int64 {
	n, _ := strconv.ParseInt(params.Get(key), 10, 64)
	return n
}
