package telegram

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/wire"
)

const (
	downloadSilence = 30 * time.Second
	downloadTimeout = 5 * time.Minute
)

// Stream writes a file of at most limit bytes to w. After an error, w may hold a part of it.
func (p *Platform) Stream(ctx context.Context, wanted bot.File, limit int64, w io.Writer) error {
	if wanted.Size > limit {
		return bot.ErrTooLarge
	}
	found, err := p.locate(ctx, wanted.Ref)
	if err != nil {
		return err
	}
	if found.Size > limit {
		return bot.ErrTooLarge
	}
	return p.download(ctx, found.Path, limit, w)
}

func (p *Platform) locate(ctx context.Context, id string) (file, error) {
	found, err := query[file](ctx, p, "getFile", tgbotapi.Params{"file_id": id})
	if err == nil {
		return found, nil
	}
	refused := failure.From(err, failure.Retryable)
	if strings.Contains(refused.Detail, "too big") {
		return file{}, bot.ErrTooLarge
	}
	if strings.Contains(refused.Detail, "temporarily unavailable") { // a 400 that hides Telegram's own failures
		refused.Class = failure.Retryable
	}
	return file{}, refused
}

// download builds its own URL, because the library's always points at Telegram's own host.
func (p *Platform) download(ctx context.Context, path string, limit int64, w io.Writer) error {
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // the URL holds the token
	return wire.Download{
		Client:   &http.Client{Transport: p.transport, CheckRedirect: noRedirects},
		URL:      p.filesURL + (&url.URL{Path: path}).EscapedPath(),
		Secret:   p.api.Token,
		Label:    "telegram download",
		Silence:  downloadSilence,
		Timeout:  downloadTimeout,
		Classify: classifyDownload,
	}.Copy(ctx, w, limit)
}

func classifyDownload(status int) failure.Class {
	switch {
	case status == wire.NotSent:
		return failure.NotYet
	case status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return failure.Retryable
	}
	return failure.Permanent
}
