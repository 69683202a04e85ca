package telegram

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/crash"
	"lull/internal/wire"
)

const (
	downloadSilence = 30 * time.Second // without a byte for this long, a download has stalled
	downloadTimeout = 5 * time.Minute  // ends one that only trickles
)

var errStalled = errors.New("no data came for " + downloadSilence.String())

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

func (p *Platform) download(ctx context.Context, path string, limit int64, w io.Writer) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	silence := time.AfterFunc(downloadSilence, crash.Guarded(func() { abort(errStalled) }))
	defer silence.Stop()

	response, err := p.requestFile(ctx, path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return downloadRefusal(response.StatusCode)
	}
	if response.ContentLength > limit {
		return bot.ErrTooLarge
	}
	err = copyAtMost(w, watchedReader{response.Body, silence}, limit)
	if err == nil || errors.Is(err, bot.ErrTooLarge) {
		return err
	}
	return &failure.Error{Class: failure.Retryable, Summary: "telegram download: " + wire.Describe(err, p.api.Token)}
}

// requestFile builds its own URL, because the library's always points at Telegram's own host.
func (p *Platform) requestFile(ctx context.Context, path string) (*http.Response, error) {
	ctx, requestLeft := wire.Watch(ctx)
	address := p.filesURL + (&url.URL{Path: path}).EscapedPath()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, p.unanswered("download", false, err)
	}
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return nil, repeatable(p.unanswered("download", requestLeft(), err))
	}
	return response, nil
}

func downloadRefusal(status int) error {
	class := failure.Permanent
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		class = failure.Retryable
	}
	return &failure.Error{Class: class, Summary: httpSummary("download", status)}
}

// copyAtMost returns bot.ErrTooLarge, having written limit bytes, if there are more.
func copyAtMost(to io.Writer, from io.Reader, limit int64) error {
	if _, err := io.Copy(to, io.LimitReader(from, limit)); err != nil {
		return err
	}
	surplus, err := io.Copy(io.Discard, io.LimitReader(from, 1))
	if surplus > 0 {
		return bot.ErrTooLarge
	}
	return err
}

// watchedReader gives each read downloadSilence before the timer fires.
type watchedReader struct {
	io.Reader
	silence *time.Timer
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	r.silence.Reset(downloadSilence)
	defer r.silence.Stop() // a slow disk is no stalled download
	return r.Reader.Read(buffer)
}
