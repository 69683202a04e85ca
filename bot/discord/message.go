package discord

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/command"
)

// Message types. Pins, joins and the like have a human author too.
const (
	plainMessage    = 0
	threadCreated   = 18 // in its parent, for a thread that was made from no message
	replyMessage    = 19
	threadStarter   = 21 // stands in a thread for the message that it was made from
	latestKnownType = 46
)

// forwardReference is the type of a reference that forwards a message.
const forwardReference = 1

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
	essentials
	extras

	partial bool   // its extras could not all be read
	err     error  // why its essentials could not
	raw     []byte // kept only with err
}

// essentials are the fields without which a message cannot be answered.
type essentials struct {
	place
	ID           string
	Type         int
	Flags        discordgo.MessageFlags
	Author       user
	Member       member
	WebhookID    string `json:"webhook_id"`
	Content      *string
	EditedAt     string `json:"edited_timestamp"`
	Mentions     []mention
	MentionRoles []string `json:"mention_roles"`
	Attachments  []attachment
	Reference    struct {
		Type      int
		MessageID string `json:"message_id"`
	} `json:"message_reference"`
	Original  nested                     `json:"referenced_message"`
	Snapshots []struct{ Message nested } `json:"message_snapshots"`
}

type mention struct {
	user
	Member struct{ Nick string }
}

// nested is a message inside another. If it cannot be decoded, the outer one is still read.
type nested struct {
	message *message // nil if Discord did not include it
	deleted bool
}

func (n *nested) UnmarshalJSON(raw []byte) error {
	n.deleted = string(raw) == "null"
	if !n.deleted {
		n.message = decodeLeniently(raw)
	}
	return nil
}

func decodeLeniently(raw []byte) *message {
	m := &message{}
	// After a field of the wrong type, Unmarshal still fills in the others.
	if err := json.Unmarshal(raw, m); err != nil {
		m.partial = true
		m.err = json.Unmarshal(raw, &essentials{})
	}
	return m
}

func decodeMessage(raw []byte) *message {
	m := decodeLeniently(raw)
	if m.err == nil && (m.id() == 0 || m.ChannelID == "") {
		m.err = errors.New("the message has no ID or no channel")
	}
	if m.err != nil {
		m.raw = raw
	}
	return m
}

func (m *message) id() snowflake { return parseID(m.ID) }

func (m *message) text() string {
	if m.Content == nil {
		return ""
	}
	return *m.Content
}

func (m *message) fromBot() bool { return m.Author.Bot || m.Author.System || m.WebhookID != "" }

// fromPerson reports whether a person wrote the message. A type that lull does not know yet counts if it has text.
func (m *message) fromPerson() bool {
	if m.fromBot() || m.Author.ID == "" {
		return false
	}
	return m.Type == plainMessage || m.Type == replyMessage || m.Type > latestKnownType && m.text() != ""
}

// isEdit tells an edit from the other updates, such as a link preview or a pin.
func (m *message) isEdit() bool { return m.EditedAt != "" && m.Content != nil }

// self is the bot as people address it in one server.
type self struct {
	user
	role string // the managed role of the same name, which autocomplete often picks instead
}

func (m *message) repliesTo(me self) bool {
	original := m.Original.message
	return m.Type == replyMessage && original != nil && original.Author.ID == me.ID
}

func (m *message) addresses(me self) bool {
	isMe := func(u mention) bool { return u.ID == me.ID }
	return m.repliesTo(me) || slices.Contains(m.MentionRoles, me.role) || slices.ContainsFunc(m.Mentions, isMe)
}

// command returns the name of the command of lull's that the message is, if any.
func (m *message) command(me self) string {
	named, _ := command.Parse(me.withoutGreeting(m.text()))
	if named == nil {
		return ""
	}
	return named.Name
}

// isFor reports whether the message asks something of lull, whoever its author is.
func (m *message) isFor(me self) bool {
	return m.fromPerson() && (m.GuildID == "" || m.addresses(me) || m.command(me) != "")
}

// event returns what the core should see of a new or edited message, or nil.
func (m *message) event(s setting, edited bool) bot.Event {
	if m.err != nil && !m.fromBot() {
		return undecodable(m.ID+m.EditedAt, m.place, m.Author.ID, m.raw, m.err)
	}
	if !m.fromPerson() || edited && !m.isEdit() {
		return nil
	}
	out := s.envelope(m.ID, m.Author, m.Member)
	out.Edited = edited
	out.Addressed = m.addresses(s.me)
	out.RepliesToBot = m.repliesTo(s.me)
	out.Text, out.Untyped = s.words(m)
	out.Files = m.files()
	out.Forwarded = m.isPassedOn()
	if m.Type == replyMessage {
		out.Quote = s.quote(m.Original)
		if original := m.Original.message; original != nil { // "what is this?" is about its picture
			original.ChannelID = m.ChannelID
			out.Files = slices.Concat(original.lentFiles(s.me), out.Files)
			s.creditQuote(&out, original)
		}
	}
	if out.Text != "" || len(m.files()) > 0 {
		return out
	}
	switch {
	case m.text() != "": // a bare mention asks about the thread, or about what it replies to
		out.Text = "@" + s.me.name()
	case edited:
	case m.isFor(s.me):
		out.Text = unreadMessage
	default:
		return nil // Discord blanked it, because the Message Content intent is off
	}
	out.Untyped = characters(out.Text)
	return out
}

func undecodable(id string, at place, author string, payload []byte, err error) bot.Undecodable {
	key := cmp.Or(id, fmt.Sprintf("%x", sha256.Sum256(payload)))
	return bot.Undecodable{Key: key, Chat: at.chat(), Author: author, Payload: payload, Err: err}
}
