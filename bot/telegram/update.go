package telegram

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// The library's own types lack topics, quotes, forwards and rich messages.

type update struct {
	ID         int64    `json:"update_id"`
	Message    *message `json:"message"`
	Edit       *message `json:"edited_message"`
	Membership *message `json:"my_chat_member"` // read only for its chat

	raw []byte
	err error // why it was decoded only in part
}

type message struct {
	ID         int64 `json:"message_id"`
	Date       int64 `json:"date"`
	Chat       chat  `json:"chat"`
	Thread     int64 `json:"message_thread_id"`
	InTopic    bool  `json:"is_topic_message"`
	From       user  `json:"from"`
	SenderChat *chat `json:"sender_chat"`

	Text            string   `json:"text"`
	Entities        []entity `json:"entities"`
	Caption         string   `json:"caption"`
	CaptionEntities []entity `json:"caption_entities"`
	Rich            *rich    `json:"rich_message"`
	Album           string   `json:"media_group_id"`
	media
	extras

	ReplyTo     *message               `json:"reply_to_message"`
	Quote       *struct{ Text string } `json:"quote"`
	Origin      *origin                `json:"forward_origin"`
	ChannelPost bool                   `json:"is_automatic_forward"`

	OpensTopic *struct{} `json:"forum_topic_created"`
	MovedTo    int64     `json:"migrate_to_chat_id"`
	MovedFrom  int64     `json:"migrate_from_chat_id"`
}

type chat struct {
	ID    int64  `json:"id"`
	Type  string `json:"type"`
	Title string `json:"title"`
}

type user struct {
	ID          int64  `json:"id"`
	IsBot       bool   `json:"is_bot"`
	FirstName   string `json:"first_name"`
	LastName    string `json:"last_name"`
	Username    string `json:"username"`
	ReadsGroups *bool  `json:"can_read_all_group_messages"` // only from getMe
}

// origin is the source of a forward. One of its fields is set.
type origin struct {
	User       user   `json:"sender_user"`
	HiddenUser string `json:"sender_user_name"`
	Group      chat   `json:"sender_chat"`
	Channel    chat   `json:"chat"`
}

// decodeUpdates decodes each update by itself, so that a bad one spoils no other.
func decodeUpdates(result []byte) ([]update, error) {
	decoder := json.NewDecoder(bytes.NewReader(result))
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return nil, unreadable("getUpdates")
	}
	var batch []update
	// The library has checked the syntax, so an error never stops the decoder.
	for decoder.More() {
		var u update
		start := decoder.InputOffset()
		u.err = decoder.Decode(&u)
		u.raw = bytes.TrimLeft(result[start:decoder.InputOffset()], ", \t\r\n")
		if m := u.message(); u.err == nil && m != nil && (m.ID == 0 || m.Chat.ID == 0) {
			u.err = errors.New("the message has no ID or no chat")
		}
		batch = append(batch, u)
	}
	return batch, nil
}

func (u *update) message() *message { return cmp.Or(u.Message, u.Edit) }

func (u *update) inGroup() bool {
	m := cmp.Or(u.message(), u.Membership)
	return m != nil && m.Chat.isGroup()
}

func (c chat) isGroup() bool { return c.Type == "group" || c.Type == "supergroup" }

func (u *user) name() string { return strings.TrimSpace(u.FirstName + " " + u.LastName) }

func (u *user) inPrivacyMode() bool { return u.ReadsGroups != nil && !*u.ReadsGroups }

func (o *origin) name() string {
	return cmp.Or(o.User.name(), o.HiddenUser, o.Group.Title, o.Channel.Title, "someone")
}
