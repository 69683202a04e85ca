package telegram

import (
	"context"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
)

const (
	tokenSubject  = "telegram token"
	privacyEffect = "on, so in groups the bot sees only commands and replies, and misses the rest of a burst"
	privacyFix    = "make the bot an admin of the group, or turn the mode off with /setprivacy in @BotFather or the Bot API's setMySettings, and add the bot again"
	networkFix    = "check the network and telegram.api_url, then try again"
)

// Check examines the token, the webhook and privacy mode. It never polls,
// which would interrupt a running bot.
func (p *Platform) Check(ctx context.Context) []bot.Finding {
	me, err := query[user](ctx, p, "getMe", nil)
	if err != nil {
		return []bot.Finding{tokenFailure(err)}
	}
	token := bot.Finding{Subject: tokenSubject, Detail: "accepted for @" + me.Username}
	return []bot.Finding{token, p.checkWebhook(ctx), checkPrivacy(&me)}
}

func tokenFailure(err error) bot.Finding {
	refused := failure.From(err, failure.NotYet)
	if refused.Class == failure.Fatal {
		return bot.Finding{Subject: tokenSubject, Detail: refused.Detail, Fix: refused.Summary, Failed: true}
	}
	return bot.Finding{Subject: tokenSubject, Detail: err.Error(), Fix: networkFix, Failed: true}
}

func (p *Platform) checkWebhook(ctx context.Context) bot.Finding {
	finding := bot.Finding{Subject: "telegram webhook", Detail: "none"}
	webhook, err := query[tgbotapi.WebhookInfo](ctx, p, "getWebhookInfo", nil)
	switch {
	case err != nil:
		finding.Detail = err.Error()
		finding.Fix = networkFix
	case webhook.URL != "": // not shown, since it often holds a secret
		finding.Detail = "set, and lull run will remove it"
		finding.Fix = "if another program needs it, give lull a bot of its own"
	}
	return finding
}

func checkPrivacy(me *user) bot.Finding {
	finding := bot.Finding{Subject: "telegram privacy mode", Detail: "off"}
	switch {
	case me.ReadsGroups == nil:
		finding.Detail = "not reported"
	case me.inPrivacyMode():
		finding.Detail = privacyEffect
		finding.Fix = privacyFix
	}
	return finding
}
