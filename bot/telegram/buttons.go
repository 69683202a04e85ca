package telegram

import (
	"context"
	"encoding/json"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/command"
)

const (
	maxButtonData = 64 // bytes; Telegram refuses the whole message for more

	// maxWaitingPresses bounds the presses that wait for their acknowledgement. A further
	// press still counts, and its button only spins for a little longer.
	maxWaitingPresses = 100
)

// encodeKeyboard returns one row of buttons as JSON, or "" if there are none.
func encodeKeyboard(buttons []bot.Button, place bot.Chat, s sealer) string {
	var row []tgbotapi.InlineKeyboardButton
	for _, b := range buttons {
		if len(b.Command) <= maxButtonData {
			row = append(row, tgbotapi.NewInlineKeyboardButtonData(b.Label, s.seal(b.Command, place)))
		}
	}
	if len(row) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(tgbotapi.NewInlineKeyboardMarkup(row)) // strings always encode
	return string(encoded)
}

// press is what Telegram calls a callback query.
type press struct {
	ID      string   `json:"id"`
	From    user     `json:"from"`
	Message *message `json:"message"` // the one with the button, unless callback_query_mode withholds it
	Data    string   `json:"data"`    // whatever the person's client chose to send
}

// source returns a message that tells where the button is, or nil if that is not known.
func (p *press) source(standIn *message) *message {
	switch {
	case p.Message == nil:
		return standIn
	case p.Message.Date != 0:
		return p.Message
	// A deleted message comes without its date and topic, and the command must not act in another topic.
	case standIn != nil && standIn.Chat.ID == p.Message.Chat.ID:
		standIn.Chat = p.Message.Chat
		return standIn
	case p.Message.Chat.HasTopics:
		return nil
	}
	return p.Message
}

// translatePress returns nil for a press that is not to count.
func (t *translator) translatePress(p *press) bot.Event {
	text, standIn := t.sealer.open(p.Data)
	pressed := p.source(standIn)
	if pressed == nil || p.From.IsBot || !command.IsButton(text) {
		return nil
	}
	return bot.Message{
		Chat:        pressed.place(),
		ID:          "press " + p.ID,
		Author:      decimal(p.From.ID),
		AuthorName:  p.From.name(),
		Sent:        time.Now(), // Telegram does not date a press
		Text:        text,
		Addressed:   true,
		Untyped:     len(text),
		Language:    p.From.Language,
		Title:       t.topics.title(pressed),
		TitleAuthor: t.topics[pressed.place()].author,
		Parent:      pressed.parent(),
	}
}

// queuePresses hands the IDs of a batch's presses to answerPresses, and never waits.
func queuePresses(batch []update, waiting chan<- string) {
	for i := range batch {
		if batch[i].Press == nil {
			continue
		}
		select {
		case waiting <- batch[i].Press.ID:
		default:
		}
	}
}

// answerPresses stops the spinner on each pressed button, until ctx ends.
func (p *Platform) answerPresses(ctx context.Context, waiting <-chan string) {
	for {
		select {
		case id := <-waiting:
			params := tgbotapi.Params{"callback_query_id": id}
			_, _ = p.call(ctx, progressTimeout, "answerCallbackQuery", params) // failing that, it stops by itself
		case <-ctx.Done():
			return
		}
	}
}
