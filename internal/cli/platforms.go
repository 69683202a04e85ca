package cli

import (
	"log/slog"

	"lull/bot"
	"lull/bot/discord"
	"lull/bot/telegram"
	"lull/internal/config"
)

// platform is all that the commands know about one chat service.
type platform struct {
	key         string // its section in the configuration, and its name in the database
	name        string
	variable    string // the environment variable for its token
	tokenSource string // where a person gets a token
	localDrafts bool   // lull init turns its drafts on if the model is local

	section    func(*config.Config) *config.Platform
	newAdapter func(*config.Config, *slog.Logger) bot.Platform
	sending    func(*config.Config) bot.Attachment // only the fields that say how replies are sent
}

var platforms = []platform{
	{
		key: "telegram", name: "Telegram", variable: "TELEGRAM_BOT_TOKEN",
		tokenSource: "@BotFather: send it /newbot",
		section:     func(cfg *config.Config) *config.Platform { return &cfg.Telegram.Platform },
		newAdapter: func(cfg *config.Config, log *slog.Logger) bot.Platform {
			c := cfg.Telegram
			return telegram.New(telegram.Options{Token: c.Token, APIURL: c.APIURL, SendRate: float64(c.SendRate), Drafts: c.Drafts, Log: log})
		},
		sending: func(cfg *config.Config) bot.Attachment {
			return bot.Attachment{ResendUnsure: cfg.Telegram.WhenUnsure == "resend"}
		},
	},
	{
		key: "discord", name: "Discord", variable: "DISCORD_BOT_TOKEN",
		tokenSource: "the Bot page at discord.com/developers/applications",
		localDrafts: true,
		section:     func(cfg *config.Config) *config.Platform { return &cfg.Discord.Platform },
		newAdapter: func(cfg *config.Config, log *slog.Logger) bot.Platform {
			c := cfg.Discord
			return discord.New(discord.Options{Token: c.Token, APIURL: c.APIURL, CatchUp: c.CatchUp, Log: log})
		},
		sending: func(cfg *config.Config) bot.Attachment { return bot.Attachment{EditDrafts: cfg.Discord.Drafts} },
	},
}

// adapters has an adapter for each platform that has a token, by the platform's key. They outlast a reload.
type adapters map[string]bot.Platform

func newAdapters(cfg *config.Config, log *slog.Logger) adapters {
	all := adapters{}
	for _, p := range platforms {
		if p.section(cfg).Token != "" {
			all[p.key] = p.newAdapter(cfg, log)
		}
	}
	return all
}

// attach gives each adapter its rules.
func (a adapters) attach(cfg *config.Config) (all []bot.Attachment) {
	for _, p := range platforms {
		if adapter := a[p.key]; adapter != nil {
			attachment := p.sending(cfg)
			attachment.Platform = adapter
			attachment.Allow, attachment.Owners = p.section(cfg).Allow, p.section(cfg).Owners
			all = append(all, attachment)
		}
	}
	return all
}
