package cli

import (
	"log/slog"

	"lull/bot"
	"lull/bot/discord"
	"lull/bot/telegram"
	"lull/debounce"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/store"
)

func storeOptions(cfg *config.Config) store.Options {
	return store.Options{
		Window:      debounce.Rule{Quiet: cfg.Debounce.Quiet, MaxWait: cfg.Debounce.MaxWait},
		MaxRestarts: cfg.Debounce.MaxRestarts,
		HeadStart:   cfg.Debounce.HeadStart,
		LeaseTTL:    cfg.Lease.TTL,
		Zone:        cfg.Timezone,
	}
}

// openStore opens the database for a process that runs turns.
func openStore(cfg *config.Config) (*store.Store, error) {
	db, err := store.Open(cfg.Database, storeOptions(cfg))
	if err == nil {
		expire := func(tx *store.Tx) { tx.Leases.ExpireAll() }
		crash.OnPanic(func() { _ = db.Update(expire) }) // if that fails, they expire by themselves
	}
	return db, err
}

// platforms are those that have a token. They outlast a reload.
type platforms struct{ telegram, discord bot.Platform }

func newPlatforms(cfg *config.Config, log *slog.Logger) (p platforms) {
	if c := cfg.Telegram; c.Token != "" {
		p.telegram = telegram.New(telegram.Options{Token: c.Token, APIURL: c.APIURL, SendRate: float64(c.SendRate), Drafts: c.Drafts, Log: log})
	}
	if c := cfg.Discord; c.Token != "" {
		p.discord = discord.New(discord.Options{Token: c.Token, APIURL: c.APIURL, CatchUp: c.CatchUp, Log: log})
	}
	return p
}

// attach gives each platform its rules.
func (p platforms) attach(cfg *config.Config) (all []bot.Attachment) {
	if c := cfg.Telegram; p.telegram != nil {
		all = append(all, bot.Attachment{Platform: p.telegram, Allow: c.Allow, Owners: c.Owners, ResendUnsure: c.WhenUnsure == "resend"})
	}
	if c := cfg.Discord; p.discord != nil {
		all = append(all, bot.Attachment{Platform: p.discord, Allow: c.Allow, Owners: c.Owners, EditDrafts: c.Drafts})
	}
	return all
}

func limitsOf(cfg *config.Config) bot.Limits {
	return bot.Limits{
		RepliesPerDay: cfg.Limits.RepliesPerDay, TokensPerMonth: cfg.Limits.TokensPerMonth,
		WaitingChars: cfg.Limits.WaitingChars, FileBytes: int64(cfg.Limits.FileMB) << 20,
	}
}
