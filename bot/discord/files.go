package discord

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"lull/bot"
	"lull/internal/failure"
	"lull/internal/wire"
)

const downloadLimit = 2 * time.Minute

type attachment struct {
	ID          string
	Filename    string
	ContentType string `json:"content_type"`
	Size        int64
	URL         string
}

func (a attachment) kind() bot.FileKind {
	switch family, format, _ := strings.Cut(a.ContentType, "/"); {
	case family == "image" && !strings.HasPrefix(format, "svg"):
		return bot.Photo
	case family == "audio":
		return bot.Voice
	case family == "video":
		return bot.Video
	default:
		return bot.Document
	}
}

// attachments includes those of a forwarded message.
func (m *message) attachments() []attachment {
	all := m.Attachments
	for _, snapshot := range m.Snapshots {
		all = slices.Concat(all, snapshot.Message.Attachments)
	}
	return all
}

// files refers to each attachment by way of its message, because its URL expires.
func (m *message) files() []bot.File {
	var files []bot.File
	for _, a := range m.attachments() {
		ref := path.Join(m.ChannelID, "messages", m.ID, a.ID)
		files = append(files, bot.File{Kind: a.kind(), Ref: ref, Name: a.Filename, Size: a.Size})
	}
	return files
}

// Fetch reads the file's message again for a fresh URL, and downloads it.
func (p *Platform) Fetch(ctx context.Context, file bot.File, limit int64) ([]byte, error) {
	var m message
	if err := p.api.get(ctx, "channels/"+path.Dir(file.Ref), &m); err != nil {
		return nil, err
	}
	for _, a := range m.attachments() {
		if a.ID != path.Base(file.Ref) {
			continue
		}
		if a.Size > limit {
			return nil, bot.ErrTooLarge
		}
		return p.api.download(ctx, a.URL, limit)
	}
	return nil, &failure.Error{Class: failure.Permanent, Summary: "the file was removed from its message"}
}

// download sends no token: the URL is signed, and on another host.
func (a *api) download(ctx context.Context, url string, limit int64) ([]byte, error) {
	failed := func(err error) error {
		return &failure.Error{Class: failure.Retryable, Summary: "download failed: " + wire.Describe(err, url)}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, failed(err)
	}
	response, err := (&http.Client{Transport: a.transport, Timeout: downloadLimit}).Do(request)
	if err != nil {
		return nil, failed(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, failed(fmt.Errorf("HTTP %d", response.StatusCode))
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, failed(err)
	}
	if int64(len(content)) > limit {
		return nil, bot.ErrTooLarge
	}
	return content, nil
}
