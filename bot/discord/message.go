package discord

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lull/bot"
)

// The message types that people write. Pins, joins and the like have a human author too.
const (
	plainMessage = 0
	replyMessage = 19
)

type user struct {
	ID         string
	Username   string
	GlobalName string `json:"global_name"`
	Bot        bool
	System     bool
}

func (u user) name() string { return cmp.Or(u.GlobalName, u.Username) }

type member struct {
	User  user
	Nick  string
	Roles []string
}

// place is where an event happened.
type place struct {
	ChannelID string `json:"channel_id"`
	GuildID   string `json:"guild_id"`
}

func (p place) chat() bot.Chat { return bot.Chat{ID: p.ChannelID, Group: p.GuildID != ""} }

// message holds only what lull reads. The library's type fails on any component that it does not know.
type message struct {
	place
	ID           string
	Type         int
	Author       user
	Member       member
	WebhookID    string `json:"webhook_id"`
	Content      *string
	EditedAt     string `json:"edited_timestamp"`
	Mentions     []user
	MentionRoles []string `json:"mention_roles"`
	Attachments  []attachment
	Embeds       []struct{ Title, Description string }
	Stickers     []struct{ Name string } `json:"sticker_items"`
	Poll         *struct {
		Question struct{ Text string }
		Answers  []struct {
			Media struct{ Text string } `json:"poll_media"`
		}
	}
	RepliesTo *message                    `json:"referenced_message"`
	Snapshots []struct{ Message message } `json:"message_snapshots"`

	raw []byte
	err error // why it could be read only in part
}

func decodeMessage(raw []byte) *message {
	m := &message{raw: raw}
	if m.err = json.Unmarshal(raw, m); m.err == nil && (parseID(m.ID) == 0 || m.ChannelID == "") {
		m.err = errors.New("the message has no ID or no channel")
	}
	return m
}

func (m *message) text() string {
	if m.Content == nil {
		return ""
	}
	return *m.Content
}

func (m *message) fromBot() bool { return m.Author.Bot || m.Author.System || m.WebhookID != "" }

func (m *message) fromPerson() bool {
	return !m.fromBot() && m.Author.ID != "" && (m.Type == plainMessage || m.Type == replyMessage)
}

// self is the bot as people address it in one server.
type self struct {
	user
	role string // the managed role of the same name, which autocomplete often picks instead
}

// event returns what the core should see of a new or edited message, or nil.
func (m *message) event(me self, parent string, edited bool) bot.Event {
	if m.err != nil && !m.fromBot() {
		return undecodable(m.ID+m.EditedAt, m.place, m.Author.ID, m.raw, m.err)
	}
	// Link previews and pins arrive as updates too.
	if !m.fromPerson() || edited && (m.EditedAt == "" || m.Content == nil) {
		return nil
	}
	out := m.envelope(parent)
	out.Text, out.Files, out.Edited = m.describe(me), m.files(), edited
	out.Addressed = slices.Contains(m.MentionRoles, me.role) ||
		slices.ContainsFunc(m.Mentions, func(u user) bool { return u.ID == me.ID })
	if original := m.RepliesTo; original != nil && m.Type == replyMessage {
		out.Quote = original.cite(me)
		if original.Author.ID == me.ID {
			out.Addressed = true
		} else { // "what is this?" is about its picture
			original.ChannelID = m.ChannelID
			out.Files = slices.Concat(original.files(), out.Files)
			if name := original.Author.name(); name != "" && out.Chat.Group {
				out.Quote = strings.TrimSpace(name + ": " + out.Quote)
			}
		}
	}
	if out.Text == "" && out.Files == nil {
		if m.text() != "" {
			out.Text = "@" + me.name() // a bare mention still asks for an answer
		} else if !edited {
			return nil // blanked, for want of the Message Content intent
		}
	}
	return out
}

// envelope says who wrote, where and when.
func (m *message) envelope(parent string) bot.Message {
	scopes := append([]string{parent, m.GuildID}, m.Member.Roles...)
	return bot.Message{
		Chat:       m.chat(),
		ID:         m.ID,
		Author:     m.Author.ID,
		AuthorName: cmp.Or(m.Member.Nick, m.Author.name()),
		Scopes:     slices.DeleteFunc(scopes, func(id string) bool { return id == "" }),
		Sent:       parseID(m.ID).time(),
	}
}

// describe puts the message into words, without the bot's mention and with names for other people's.
func (m *message) describe(me self) string {
	var swaps []string
	for _, own := range []string{"<@" + me.ID + ">", "<@!" + me.ID + ">", "<@&" + me.role + ">"} {
		swaps = append(swaps, own+" ", "", own, "")
	}
	for _, u := range m.Mentions {
		swaps = append(swaps, "<@"+u.ID+">", "@"+u.name(), "<@!"+u.ID+">", "@"+u.name())
	}
	lines := []string{strings.NewReplacer(swaps...).Replace(m.text())}
	for _, sticker := range m.Stickers {
		lines = append(lines, "[sticker: "+sticker.Name+"]")
	}
	if m.Poll != nil {
		terms := []string{m.Poll.Question.Text}
		for _, answer := range m.Poll.Answers {
			terms = append(terms, answer.Media.Text)
		}
		lines = append(lines, "[poll: "+strings.Join(terms, " | ")+"]")
	}
	for _, snapshot := range m.Snapshots {
		lines = append(lines, "[forwarded] "+snapshot.Message.cite(me))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// cite describes a message that another forwards or replies to. Bots and feeds
// write in embeds. In a person's own message those are only link previews.
func (m *message) cite(me self) string {
	lines := []string{m.describe(me)}
	for _, embed := range m.Embeds {
		lines = append(lines, strings.TrimSpace(embed.Title+"\n"+embed.Description))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func undecodable(id string, at place, author string, payload []byte, err error) bot.Undecodable {
	key := cmp.Or(id, fmt.Sprintf("%x", sha256.Sum256(payload)))
	return bot.Undecodable{Key: key, Chat: at.chat(), Author: author, Payload: payload, Err: err}
}
