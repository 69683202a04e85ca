package discord

import (
	"context"
	"io"
	"net/http"
	"path"
	"slices"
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
	attachments := m.attachments()
	i := slices.IndexFunc(attachments, func(a attachment) bool { return a.ID == path.Base(file.Ref) })
	if i < 0 {
		return &failure.Error{Class: failure.Permanent, Summary: "the file was removed from its message"}
	}
	found := attachments[i]
	if found.Size > limit {
		return bot.ErrTooLarge
	}
	return wire.Download{
		Client:  &http.Client{Transport: p.api.transport}, // it sends no token: the URL is signed, and on another host
		URL:     found.URL,
		Secret:  found.URL,
		Label:   "download failed",
		Silence: p.stallLimit,
		Timeout: downloadTimeout,
		// The next try gets a fresh URL, so no refusal is final.
		Classify: func(int) failure.Class { return failure.Retryable },
	}.Copy(ctx, w, limit)
}
