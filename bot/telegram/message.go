package telegram

import (
	"cmp"
	"slices"
	"strings"

	"lull/bot"
)

type message struct {
	ID      int64  `json:"message_id"`
	Date    int64  `json:"date"`
	Chat    chat   `json:"chat"`
	Thread  int64  `json:"message_thread_id"`
	InTopic bool   `json:"is_topic_message"`
	Album   string `json:"media_group_id"`

	// Who it is from.
	From        user    `json:"from"`
	SenderChat  *chat   `json:"sender_chat"`      // if set, From is a placeholder that many people share
	Signature   string  `json:"author_signature"` // of an anonymous admin
	SenderTag   string  `json:"sender_tag"`
	Forward     *origin `json:"forward_origin"`
	ChannelPost bool    `json:"is_automatic_forward"`
	ViaBot      *user   `json:"via_bot"`
	Scheduled   bool    `json:"is_from_offline"`

	// What it shows.
	Text            string       `json:"text"`
	Entities        []entity     `json:"entities"`
	Caption         string       `json:"caption"`
	CaptionEntities []entity     `json:"caption_entities"`
	Rich            *rich        `json:"rich_message"`
	LinkPreview     *linkPreview `json:"link_preview_options"`
	Keyboard        *keyboard    `json:"reply_markup"`
	media
	cards

	// What it points to.
	ReplyTo       *message       `json:"reply_to_message"`
	ReplyToTask   int64          `json:"reply_to_checklist_task_id"`
	ReplyToOption string         `json:"reply_to_poll_option_id"`
	ReplyToStory  *story         `json:"reply_to_story"`
	ExternalReply *externalReply `json:"external_reply"`
	Selection     *selection     `json:"quote"`

	// What Telegram reports with it.
	TopicOpened  *topic `json:"forum_topic_created"`
	TopicChanged *topic `json:"forum_topic_edited"`
	MovedTo      int64  `json:"migrate_to_chat_id"`
	MovedFrom    int64  `json:"migrate_from_chat_id"`
}

func (m *message) place() bot.Chat {
	place := bot.Chat{ID: decimal(m.Chat.ID), Group: m.Chat.isGroup()}
	if m.InTopic { // outside topics, a chain of replies has a thread ID too
		place.Topic = decimal(m.Thread)
	}
	return place
}

// parent is the chat that the message's topic belongs to, if it is in one.
func (m *message) parent() string {
	if !m.InTopic {
		return ""
	}
	return decimal(m.Chat.ID)
}

func (m *message) authorID() string {
	id := m.From.ID
	if m.SenderChat != nil {
		id = m.SenderChat.ID
	}
	if id == 0 {
		return ""
	}
	return decimal(id)
}

func (m *message) authorName() string {
	if m.SenderChat != nil {
		return withAside(m.SenderChat.name(), m.Signature)
	}
	return withAside(m.From.name(), m.SenderTag)
}

func (m *message) isFromBot() bool { return m.From.IsBot && m.SenderChat == nil }

// isPassedOn reports whether the message shows or says what its sender did not write or say.
// A story has no origin, and an audio file is transcribed like a voice note.
func (m *message) isPassedOn() bool {
	return m.Forward != nil || m.ChannelPost || m.ViaBot != nil || m.Story != nil || m.Audio != nil || m.Rich != nil && m.Rich.hasAudio
}

type chat struct {
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Title     string `json:"title"`
	FirstName string `json:"first_name"` // a private chat has this instead of a title
	HasTopics bool   `json:"is_forum"`
}

func (c chat) isGroup() bool { return c.Type == "group" || c.Type == "supergroup" }

func (c chat) name() string { return cmp.Or(c.Title, c.FirstName) }

type user struct {
	ID          int64  `json:"id"`
	IsBot       bool   `json:"is_bot"`
	FirstName   string `json:"first_name"`
	LastName    string `json:"last_name"`
	Username    string `json:"username"`
	Language    string `json:"language_code"`
	ReadsGroups *bool  `json:"can_read_all_group_messages"` // only from getMe
}

func (u *user) name() string { return strings.TrimSpace(u.FirstName + " " + u.LastName) }

func (u *user) inPrivacyMode() bool { return u.ReadsGroups != nil && !*u.ReadsGroups }

// origin is who wrote a message of another chat. One of its first four fields is set.
type origin struct {
	User       user   `json:"sender_user"`
	HiddenUser string `json:"sender_user_name"`
	Group      chat   `json:"sender_chat"`
	Channel    chat   `json:"chat"`
	Signature  string `json:"author_signature"`
}

func (o *origin) name() string {
	name := cmp.Or(o.User.name(), o.HiddenUser, o.Group.name(), o.Channel.name(), "someone")
	return withAside(name, o.Signature)
}

// withAside puts the aside, if there is one, after the text in parentheses.
func withAside(text, aside string) string {
	if aside == "" {
		return text
	}
	return text + " (" + aside + ")"
}

// joinPresent joins those of the texts that are not empty.
func joinPresent(separator string, texts ...string) string {
	present := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
	return strings.Join(present, separator)
}
