package discord

import (
	"context"
	"io"
	"net/http"
	"path"
	"time"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/wire"
)

const downloadTimeout = 2 * time.Minute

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
	return wire.Download{
		Client:  &http.Client{Transport: p.api.transport},
		URL:     url,
		Secret:  url,
		Label:   "download failed",
		Silence: p.stallLimit,
		Timeout: downloadTimeout,
		// The next try gets a fresh URL, so no refusal is final.
		Classify: func(int) failure.Class { return failure.Retryable },
	}.Copy(ctx, w, limit)
}
