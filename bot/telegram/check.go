package telegram

import (
	"context"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/failure"
)

const (
	privacyEffect = "on, so in groups the bot sees only commands and replies, and misses the rest of a burst"
	privacyFix    = "make the bot an admin of the group, or turn the mode off with /setprivacy in @BotFather and add the bot again"
	networkFix    = "check the network and telegram.api_url, then try again"
)

// Check examines the token, the webhook and privacy mode. It never polls,
// which would interrupt a running bot.
func (p *Platform) Check(ctx context.Context) []bot.Finding {
	me, err := query[user](ctx, p, "getMe", nil)
	if err != nil {
		token := bot.Finding{Subject: "telegram token", Detail: err.Error(), Fix: networkFix, Failed: true}
		if refused := failure.From(err, failure.NotYet); refused.Class == failure.Fatal {
			token.Detail, token.Fix = refused.Detail, refused.Summary
		}
		return []bot.Finding{token}
	}

	webhook := bot.Finding{Subject: "telegram webhook", Detail: "none"}
	if info, err := query[tgbotapi.WebhookInfo](ctx, p, "getWebhookInfo", nil); err != nil {
		webhook.Detail, webhook.Fix = err.Error(), networkFix
	} else if info.URL != "" { // the URL often holds a secret
		webhook.Detail, webhook.Fix = "set, and lull run will remove it", "if another program needs it, give lull a bot of its own"
	}

	privacy := bot.Finding{Subject: "telegram privacy mode", Detail: "off"}
	if me.inPrivacyMode() {
		privacy.Detail, privacy.Fix = privacyEffect, privacyFix
	} else if me.ReadsGroups == nil {
		privacy.Detail = "not reported"
	}
	return []bot.Finding{{Subject: "telegram token", Detail: "accepted for @" + me.Username}, webhook, privacy}
}
