package discord

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/crash"
	"lull/internal/wire"
)

// downloadLimit ends a download that trickles.
const downloadLimit = 2 * time.Minute

var errStalled = errors.New("it stalled")

// Stream reads the file's message again for a fresh URL, and downloads it to w.
func (p *Platform) Stream(ctx context.Context, file bot.File, limit int64, w io.Writer) error {
	if file.Size > limit {
		return bot.ErrTooLarge
	}
	var m message
	if err := p.api.getPatiently(ctx, "channels/"+path.Dir(file.Ref), &m); err != nil {
		return err
	}
	for _, a := range m.attachments() {
		if a.ID != path.Base(file.Ref) {
			continue
		}
		if a.Size > limit {
			return bot.ErrTooLarge
		}
		return p.download(ctx, a.URL, limit, w)
	}
	return &failure.Error{Class: failure.Permanent, Summary: "the file was removed from its message"}
}

// download sends no token: the URL is signed, and on another host.
func (p *Platform) download(ctx context.Context, url string, limit int64, w io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(p.stallLimit, crash.Guarded(func() { cancel(errStalled) }))
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return downloadError(err, url)
	}
	client := &http.Client{Transport: p.api.transport, Timeout: downloadLimit}
	response, err := client.Do(request)
	if err != nil {
		return downloadError(err, url)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return downloadError(fmt.Errorf("HTTP %d", response.StatusCode), url)
	}
	if response.ContentLength > limit {
		return bot.ErrTooLarge
	}
	body := response.Body
	_, err = io.Copy(w, readerFunc(func(buffer []byte) (int, error) {
		stall.Reset(p.stallLimit)
		n, err := body.Read(buffer)
		limit -= int64(n)
		switch {
		case limit < 0:
			return 0, bot.ErrTooLarge
		case err == nil || errors.Is(err, io.EOF):
			return n, err
		default:
			return n, downloadError(err, url)
		}
	}))
	return err
}

func downloadError(err error, url string) error {
	return &failure.Error{Class: failure.Retryable, Summary: "download failed: " + wire.Describe(err, url)}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }
