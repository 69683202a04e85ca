package telegram

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/failure"
	"lull/internal/markup"
)

// sendTimeout is long because giving up does not cancel a send; it only makes it unsure.
const sendTimeout = 75 * time.Second

// Render turns Markdown into parts whose Format is their entities as JSON.
func (p *Platform) Render(markdown string) []bot.Part {
	var parts []bot.Part
	for _, m := range markup.Telegram(markdown) {
		var entities []byte
		if len(m.Entities) > 0 {
			entities, _ = json.Marshal(m.Entities) // strings and integers always encode
		}
		parts = append(parts, bot.Part{Text: m.Text, Format: string(entities)})
	}
	return parts
}

// Send makes one try at posting a part. The ID is empty if Telegram confirmed
// the message and the rest of its response was lost.
func (p *Platform) Send(ctx context.Context, out bot.Outgoing) (id string, err error) {
	if out.Plain {
		out.Format, out.ReplyTo = "", ""
	}
	params := textParams(out.Chat, out.Part)
	if out.ReplyTo != "" {
		params["reply_parameters"] = `{"message_id":` + out.ReplyTo + `,"allow_sending_without_reply":true}`
	}
	response, err := p.call(ctx, sendTimeout, "sendMessage", params)
	if err != nil {
		// Refusals change their wording, so any 400 is worth one plain try.
		refused := failure.From(err, failure.Unsure)
		if refused.Class == failure.Permanent && response.ErrorCode == http.StatusBadRequest && out.Format+out.ReplyTo != "" {
			refused.Class = failure.Adjust
		}
		return "", err
	}
	p.drafts.forget(out.Chat) // a message replaces the draft
	var sent struct {
		ID json.Number `json:"message_id"`
	}
	_ = json.Unmarshal(response.Result, &sent) // it is posted, whatever the result looks like
	return sent.ID.String(), nil
}

func chatParams(chat bot.Chat) tgbotapi.Params {
	params := tgbotapi.Params{"chat_id": chat.ID}
	params.AddNonEmpty("message_thread_id", chat.Topic)
	return params
}

func textParams(chat bot.Chat, part bot.Part) tgbotapi.Params {
	params := chatParams(chat)
	params["text"] = part.Text
	params.AddNonEmpty("entities", part.Format)
	return params
}
