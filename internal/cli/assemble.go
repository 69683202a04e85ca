package cli

import (
	"context"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"lull/bot"
	"lull/bot/discord"
	"lull/bot/telegram"
	"lull/debounce"
	"lull/internal/config"
	"lull/internal/crash"
	"lull/internal/llm"
	"lull/store"
)

// newLog also becomes the default logger, which reports a panic.
func (a *app) newLog(out io.Writer, settings config.Log) *slog.Logger {
	// Secrets are removed where errors are caught. This is a second line of defence.
	options := &slog.HandlerOptions{Level: settings.Level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); attr.Key != slog.LevelKey && (kind == slog.KindString || kind == slog.KindAny) {
			attr.Value = slog.StringValue(a.redact(attr.Value.String()))
		}
		return attr
	}}
	log := slog.New(slog.NewTextHandler(out, options))
	if settings.Format == "json" {
		log = slog.New(slog.NewJSONHandler(out, options))
	}
	slog.SetDefault(log)
	return log
}

// openStore opens the database for a process that runs turns.
func openStore(cfg *config.Config) (*store.Store, error) {
	db, err := store.Open(cfg.Database, store.Options{
		Window:      debounce.Rule{Quiet: cfg.Debounce.Quiet, MaxWait: cfg.Debounce.MaxWait},
		MaxRestarts: cfg.Debounce.MaxRestarts,
		HeadStart:   cfg.Debounce.HeadStart,
		LeaseTTL:    cfg.Lease.TTL,
	})
	if err == nil {
		crash.OnPanic(func() { _ = db.Update((*store.Tx).ExpireLeases) }) // if that fails, they expire by themselves
	}
	return db, err
}

func newModel(cfg *config.Config, endpoint config.Endpoint) *llm.Client {
	return llm.New(llm.Options{
		BaseURL: endpoint.BaseURL, Name: endpoint.Name, APIKey: endpoint.APIKey,
		Timeout: cfg.Model.Timeout, MaxTokens: cfg.Model.MaxTokens, Temperature: cfg.Model.Temperature,
	})
}

func newModels(cfg *config.Config, endpoints []config.Endpoint) (models []bot.Model) {
	for _, endpoint := range endpoints {
		models = append(models, newModel(cfg, endpoint))
	}
	return models
}

// attachments returns the platforms that have a token.
func attachments(cfg *config.Config, log *slog.Logger) (all []bot.Attachment) {
	if c := cfg.Telegram; c.Token != "" {
		all = append(all, bot.Attachment{
			Platform: telegram.New(telegram.Options{Token: c.Token, APIURL: c.APIURL, SendRate: float64(c.SendRate), Drafts: c.Drafts, Log: log}),
			Allow:    c.Allow, Owners: c.Owners, ResendUnsure: c.WhenUnsure == "resend",
		})
	}
	if c := cfg.Discord; c.Token != "" {
		all = append(all, bot.Attachment{
			Platform: discord.New(discord.Options{Token: c.Token, APIURL: c.APIURL, CatchUp: c.CatchUp, Log: log}),
			Allow:    c.Allow, Owners: c.Owners,
		})
	}
	return all
}

// botOptions returns all but the platforms.
func botOptions(cfg *config.Config, db *store.Store, log *slog.Logger) bot.Options {
	options := bot.Options{
		Store: db, Log: log,
		Model:     newModel(cfg, cfg.Model.Endpoint),
		Fallbacks: newModels(cfg, cfg.Model.Fallback),
		Choices:   newModels(cfg, cfg.Model.Choices),

		SystemPrompt: cfg.Model.SystemPrompt,
		PromptTokens: cfg.Model.ContextTokens - cfg.Model.MaxTokens,
		GroupContext: cfg.Groups.Context,
		Concurrency:  cfg.Model.Concurrency,
		Limits: bot.Limits{
			RepliesPerDay: cfg.Limits.RepliesPerDay, TokensPerMonth: cfg.Limits.TokensPerMonth,
			WaitingChars: cfg.Limits.WaitingChars, FileBytes: int64(cfg.Limits.FileMB) << 20,
		},
		RetrySchedule:   cfg.Retry.Schedule,
		ShutdownTimeout: cfg.Shutdown.Timeout,
		Retention:       cfg.Retention.History,
	}
	if cfg.Model.Transcription.Name != "" {
		options.Transcriber = newModel(cfg, cfg.Model.Transcription)
	}
	return options
}

// untilSignal returns a context that the first SIGTERM or SIGINT ends. A second one calls abort.
func untilSignal(ctx context.Context, abort func()) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer crash.Guard()
		for range signals {
			if ctx.Err() != nil {
				abort()
			}
			cancel()
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		signal.Ignore(os.Interrupt, syscall.SIGTERM) // a late one must not spoil a clean exit
		close(signals)
		cancel()
	}
}
