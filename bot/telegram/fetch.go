package telegram

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/failure"
)

const downloadTimeout = 2 * time.Minute

// Fetch downloads a file of at most limit bytes.
func (p *Platform) Fetch(ctx context.Context, wanted bot.File, limit int64) ([]byte, error) {
	found, err := query[file](ctx, p, "getFile", tgbotapi.Params{"file_id": wanted.Ref})
	if err != nil {
		refused := failure.From(err, failure.Retryable)
		if strings.Contains(refused.Detail, "too big") {
			return nil, bot.ErrTooLarge
		}
		if strings.Contains(refused.Detail, "temporarily unavailable") { // a 400 that hides Telegram's own failures
			refused.Class = failure.Retryable
		}
		return nil, refused
	}
	if found.Size > limit {
		return nil, bot.ErrTooLarge
	}
	content, err := p.download(ctx, found.Path, limit+1)
	if int64(len(content)) > limit {
		return nil, bot.ErrTooLarge
	}
	return content, repeatable(err)
}

// download builds its own URL, because the library's always points at Telegram's own host.
func (p *Platform) download(ctx context.Context, path string, limit int64) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	x := p.newExchange(ctx, limit)
	request, err := http.NewRequest(http.MethodGet, p.filesURL+(&url.URL{Path: path}).EscapedPath(), nil)
	if err == nil {
		err = x.run(request)
	}
	switch {
	case err != nil:
		return nil, p.unanswered("download", x.left(), err)
	case x.status == http.StatusOK:
		return x.body, nil
	case x.status == http.StatusTooManyRequests || x.status >= http.StatusInternalServerError:
		return nil, &failure.Error{Class: failure.Retryable, Summary: httpSummary("download", x.status)}
	}
	return nil, &failure.Error{Class: failure.Permanent, Summary: httpSummary("download", x.status)}
}
