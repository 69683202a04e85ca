package discord

import (
	"context"
	"fmt"
	"strings"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/bot/failure"
)

const (
	baseIntents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentGuildMessageTyping |
		discordgo.IntentDirectMessages | discordgo.IntentDirectMessageReactions | discordgo.IntentDirectMessageTyping
	filePermissions rights = discordgo.PermissionAttachFiles | 1<<46 // the second is Send Voice Messages
	permissions            = filePermissions | discordgo.PermissionViewChannel | discordgo.PermissionSendMessages |
		discordgo.PermissionReadMessageHistory | discordgo.PermissionSendMessagesInThreads

	contentFlags = 1<<18 | 1<<19 // the Message Content switch, with and without Discord's review

	contentLoss = "in servers lull sees only messages that mention it, so the lines that follow cannot join a burst"
	networkFix  = "check the network and discord.api_url"
	contentFix  = "turn on Message Content Intent on the Bot page of the Developer Portal, and restart lull"
)

// application is the bot's entry in the Developer Portal.
type application struct {
	ID    string
	Name  string
	Flags int64
}

func (a *api) application(ctx context.Context) (application, error) {
	var app application
	err := a.getPatiently(ctx, "applications/@me", &app)
	return app, err
}

func (a application) readsContent() bool { return a.Flags&contentFlags != 0 }

func (a application) invitation() string {
	return fmt.Sprintf("https://discord.com/oauth2/authorize?client_id=%s&scope=bot&permissions=%d", a.ID, permissions)
}

// intents leaves out Message Content unless it is switched on, because Discord would close the connection.
func (a application) intents() discordgo.Intent {
	if a.readsContent() {
		return baseIntents | discordgo.IntentMessageContent
	}
	return baseIntents
}

// HearsAll is false without the Message Content intent. A session keeps the intents that it began with.
func (p *Platform) HearsAll(ctx context.Context, chat bot.Chat) bool {
	if !chat.Group {
		return true
	}
	if p.blanked.Load() {
		return false
	}
	app, err := p.api.application(ctx)
	return err != nil || app.readsContent()
}

func (p *Platform) introduce(app application) {
	if p.introduced {
		return
	}
	p.introduced = true
	p.log.Info("open this link to invite the bot to a Discord server", "link", app.invitation())
	if !app.readsContent() {
		p.log.Warn("Discord's Message Content intent is off: "+contentLoss, "fix", contentFix)
	}
}

// Check examines the token, the Message Content intent and the permissions for files, without using the gateway.
func (p *Platform) Check(ctx context.Context) []bot.Finding {
	app, err := p.api.application(ctx)
	token := bot.Finding{Subject: "discord token", Detail: "accepted for " + app.Name}
	if err != nil {
		f := failure.From(err, failure.NotYet)
		token.Detail, token.Fix, token.Failed = f.Summary, networkFix, true
		if f.Class == failure.Fatal {
			token.Detail, token.Fix = "refused", f.Summary
		}
		return []bot.Finding{token}
	}
	intent := bot.Finding{Subject: "discord intent", Detail: "Message Content is on"}
	if !app.readsContent() {
		intent.Detail, intent.Fix = "Message Content is off: "+contentLoss, contentFix
	}
	return []bot.Finding{token, intent, p.checkPermissions(ctx, app)}
}

// checkPermissions goes by the bot's roles. A channel can still make an exception.
func (p *Platform) checkPermissions(ctx context.Context, app application) bot.Finding {
	finding := bot.Finding{Subject: "discord permissions", Detail: "no server withholds Attach Files or Send Voice Messages"}
	var guilds []struct {
		Name        string
		Permissions *rights `json:",string"`
	}
	if err := p.api.getPatiently(ctx, "users/@me/guilds", &guilds); err != nil {
		finding.Detail, finding.Fix = failure.From(err, failure.NotYet).Summary, networkFix
		return finding
	}
	var lacking []string
	for _, g := range guilds {
		if g.Permissions == nil {
			finding.Detail = "not reported"
		} else if !g.Permissions.isAdmin() && !g.Permissions.has(filePermissions) {
			lacking = append(lacking, fmt.Sprintf("%q", g.Name))
		}
	}
	if lacking != nil {
		finding.Detail = "Attach Files or Send Voice Messages is missing in " + strings.Join(lacking, ", ")
		finding.Fix = "give both to the bot's role there, or invite it again with " + app.invitation()
	}
	return finding
}
