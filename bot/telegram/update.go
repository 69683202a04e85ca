package telegram

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"lull/bot"
)

// update is one event of the Bot API. The library's own types lack topics,
// quotes, forwards and rich messages.
type update struct {
	ID         int64     `json:"update_id"`
	Message    *message  `json:"message"`
	Edit       *message  `json:"edited_message"`
	Press      *press    `json:"callback_query"`
	Reaction   *reaction `json:"message_reaction"`
	Membership *message  `json:"my_chat_member"` // read only for its chat and sender

	raw []byte
	err error // why it was decoded only in part
}

// decodeUpdates decodes each update by itself, so that a bad one spoils no other.
func decodeUpdates(result []byte) ([]update, error) {
	decoder := json.NewDecoder(bytes.NewReader(result))
	opening, _ := decoder.Token()
	if opening != json.Delim('[') {
		return nil, unreadable("getUpdates")
	}
	var batch []update
	// The library has checked the syntax, so an error never stops the decoder.
	for decoder.More() {
		var u update
		start := decoder.InputOffset()
		u.err = decoder.Decode(&u)
		u.raw = bytes.TrimLeft(result[start:decoder.InputOffset()], ", \t\r\n")
		if u.err == nil {
			u.err = u.checkIDs()
		}
		batch = append(batch, u)
	}
	return batch, nil
}

func (u *update) checkIDs() error {
	if m := u.message(); m != nil && (m.ID == 0 || m.Chat.ID == 0) {
		return errors.New("the message has no ID or no chat")
	}
	if p := u.Press; p != nil && (p.ID == "" || p.From.ID == 0 || p.Message != nil && p.Message.Chat.ID == 0) {
		return errors.New("the press has no ID, no sender or no chat")
	}
	return nil
}

func (u *update) message() *message { return cmp.Or(u.Message, u.Edit) }

func inGroup(u update) bool {
	m := cmp.Or(u.message(), u.Membership)
	return m != nil && m.Chat.isGroup()
}

// undecodable says where the update came from, as far as that could be read.
func (u *update) undecodable() bot.Undecodable {
	event := bot.Undecodable{Key: "update " + decimal(u.ID), Payload: u.raw, Err: u.err}
	source := cmp.Or(u.message(), u.Membership, &message{})
	if u.Press != nil {
		pressed := cmp.Or(u.Press.Message, &message{})
		source = &message{Chat: pressed.Chat, Thread: pressed.Thread, InTopic: pressed.InTopic, From: u.Press.From}
	}
	if source.Chat.ID != 0 {
		event.Chat = source.place()
		event.Chat.Group = source.Chat.ID < 0 // its type may be what could not be read
	}
	event.Author = source.authorID()
	if event.Author == "" && !event.Chat.Group {
		event.Author = event.Chat.ID // a private chat has the ID of its person
	}
	return event
}
