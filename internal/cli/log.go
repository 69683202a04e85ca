package cli

import (
	"io"
	"log/slog"

	"lull/internal/config"
)

// newLog also becomes the default logger, which reports a panic.
func (a *app) newLog(out io.Writer, settings config.Log) *slog.Logger {
	a.logLevel.Set(settings.Level)
	// Secrets are removed where errors are caught. This is a second line of defence.
	options := &slog.HandlerOptions{Level: &a.logLevel, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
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
