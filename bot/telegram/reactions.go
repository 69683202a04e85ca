package telegram

import (
	"slices"

	"lull/bot"
)

// reaction is a change in one person's reactions to a message. It does not name the message's topic.
type reaction struct {
	Chat      chat           `json:"chat"`
	MessageID int64          `json:"message_id"`
	From      user           `json:"user"`
	Before    []reactionKind `json:"old_reaction"`
	After     []reactionKind `json:"new_reaction"`
}

type reactionKind struct {
	Type        string `json:"type"`
	Emoji       string `json:"emoji"`
	CustomEmoji string `json:"custom_emoji_id"`
}

// event returns nil unless a person has added a reaction in a private chat.
func (r *reaction) event() bot.Event {
	isNew := func(kind reactionKind) bool { return !slices.Contains(r.Before, kind) }
	byPerson := r.From.ID != 0 && !r.From.IsBot
	if r.Chat.Type != "private" || r.MessageID == 0 || !byPerson || !slices.ContainsFunc(r.After, isNew) {
		return nil
	}
	return bot.Reaction{Chat: bot.Chat{ID: decimal(r.Chat.ID)}, ID: decimal(r.MessageID), Author: decimal(r.From.ID)}
}
