package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/markup"
)

// sendTimeout is long because giving up does not cancel a send; it only makes it unsure.
const sendTimeout = 75 * time.Second

// Render turns Markdown into parts whose Format is their entities as JSON.
func (p *Platform) Render(markdown string) []bot.Part {
	var parts []bot.Part
	for _, message := range markup.Telegram(markdown) {
		var entities []byte
		if len(message.Entities) > 0 {
			entities, _ = json.Marshal(message.Entities) // strings and integers always encode
		}
		parts = append(parts, bot.Part{Text: message.Text, Format: string(entities)})
	}
	return parts
}

// Send makes one try at posting a part. The ID is empty if Telegram confirmed
// the message and the rest of its response was lost.
func (p *Platform) Send(ctx context.Context, out bot.Outgoing) (id string, err error) {
	out, hasExtras := simplified(out)
	response, err := p.call(ctx, sendTimeout, "sendMessage", p.messageParams(withPing(out)))
	if err != nil {
		return "", adjustable(err, response, hasExtras)
	}
	return p.posted(out.Chat, response), nil
}

// posted returns the ID of a new message.
func (p *Platform) posted(chat bot.Chat, response *tgbotapi.APIResponse) string {
	p.drafts.forget(chat) // a message replaces the draft
	var sent struct {
		ID json.Number `json:"message_id"`
	}
	_ = json.Unmarshal(response.Result, &sent) // it is posted, whatever the result looks like
	return sent.ID.String()
}

// Edit makes one try at replacing a message's text and buttons.
func (p *Platform) Edit(ctx context.Context, id string, out bot.Outgoing) error {
	out.Chat.Topic, out.ReplyTo = "", "" // the ID alone finds the message
	out, hasExtras := simplified(out)
	params := p.messageParams(out)
	params["message_id"] = id
	response, err := p.call(ctx, sendTimeout, "editMessageText", params)
	switch {
	case err == nil, says(response, "message is not modified"):
		return nil
	case messageIsGone(response), chatHasMoved(err): // after a move, the same ID would name another message
		return bot.ErrGone
	}
	return adjustable(err, response, hasExtras)
}

// Remove makes one try at deleting a message. Telegram refuses after 48 hours.
func (p *Platform) Remove(ctx context.Context, chat bot.Chat, id string) error {
	params := tgbotapi.Params{"chat_id": chat.ID, "message_id": id}
	response, err := p.call(ctx, callTimeout, "deleteMessage", params)
	switch {
	case err == nil, messageIsGone(response):
		return nil
	case chatHasMoved(err): // the message stays behind, out of the bot's reach
		return failure.From(err, failure.Permanent)
	}
	return repeatable(err)
}

func messageIsGone(response *tgbotapi.APIResponse) bool {
	return says(response, "message to edit not found", "message to delete not found", "message not found", "message_id_invalid")
}

func chatHasMoved(err error) bool {
	_, moved := errors.AsType[*bot.MovedError](err)
	return moved
}

// simplified leaves out what Plain rules out, and reports whether a plain try would leave out more.
func simplified(out bot.Outgoing) (_ bot.Outgoing, hasExtras bool) {
	if _, err := strconv.ParseInt(out.ReplyTo, 10, 64); err != nil {
		out.ReplyTo = "" // a press has an ID, but is no message to reply to
	}
	if out.Plain {
		out.Format, out.ReplyTo = "", ""
	}
	return out, out.Format != "" || out.ReplyTo != ""
}

// adjustable gives a refusal the class Adjust if a plain try would differ.
// Refusals change their wording, so any 400 is worth that one try.
func adjustable(err error, response *tgbotapi.APIResponse, hasExtras bool) error {
	refused := failure.From(err, failure.Unsure)
	if refused.Class != failure.Permanent || response.ErrorCode != http.StatusBadRequest || !hasExtras {
		return err
	}
	refused.Class = failure.Adjust
	return refused
}

func chatParams(chat bot.Chat) tgbotapi.Params {
	params := tgbotapi.Params{"chat_id": chat.ID}
	params.AddNonEmpty("message_thread_id", chat.Topic)
	return params
}

func textParams(chat bot.Chat, part bot.Part) tgbotapi.Params {
	params := chatParams(chat)
	params["text"] = part.Text
	params["link_preview_options"] = `{"is_disabled":true}` // Telegram would fetch an address that the model made up
	params.AddNonEmpty("entities", part.Format)
	return params
}

func (p *Platform) messageParams(out bot.Outgoing) tgbotapi.Params {
	params := textParams(out.Chat, out.Part)
	p.addReplyAndButtons(params, out)
	return params
}

func (p *Platform) addReplyAndButtons(params tgbotapi.Params, out bot.Outgoing) {
	params.AddNonEmpty("reply_markup", encodeKeyboard(out.Buttons, out.Chat, p.sealer))
	if out.ReplyTo != "" {
		params["reply_parameters"] = `{"message_id":` + out.ReplyTo + `,"allow_sending_without_reply":true}`
	}
}
