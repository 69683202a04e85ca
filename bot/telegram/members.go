package telegram

import (
	"context"
	"encoding/json"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
)

type membership struct {
	Status   string `json:"status"`
	IsMember bool   `json:"is_member"` // a restriction outlasts leaving
}

// IsMember asks about the whole group, because every member sees every topic.
func (p *Platform) IsMember(ctx context.Context, chat bot.Chat, person string) (bool, error) {
	if !chat.Group {
		return false, nil
	}
	m, err := p.membership(ctx, chat, person)
	if err != nil {
		return false, err
	}
	switch m.Status {
	case "creator", "administrator", "member":
		return true, nil
	case "restricted":
		return m.IsMember, nil
	case "left", "kicked":
		return false, nil
	}
	return false, unreadable("getChatMember")
}

// HearsAll is false in privacy mode, unless the bot is an admin of the group.
func (p *Platform) HearsAll(ctx context.Context, chat bot.Chat) bool {
	me, err := query[user](ctx, p, "getMe", nil)
	if err != nil || !me.inPrivacyMode() || !chat.Group {
		return true
	}
	m, err := p.membership(ctx, chat, decimal(me.ID))
	return err != nil || m.Status == "administrator"
}

func (p *Platform) membership(ctx context.Context, chat bot.Chat, person string) (m membership, _ error) {
	response, err := p.call(ctx, callTimeout, "getChatMember", tgbotapi.Params{"chat_id": chat.ID, "user_id": person})
	switch {
	case says(response, "user not found", "member not found", "participant_id_invalid", "user_not_participant"):
		return membership{Status: "left"}, nil
	case err != nil:
		return m, repeatable(err)
	case json.Unmarshal(response.Result, &m) != nil:
		return m, unreadable("getChatMember")
	}
	return m, nil
}
