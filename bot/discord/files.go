package discord

import (
	"path"
	"slices"
	"strings"

	"lull/bot"
)

type attachment struct {
	ID          string
	Filename    string // reduced to ASCII
	Title       string // the name as its sender wrote it, if that differs
	Description string
	ContentType string `json:"content_type"`
	Size        int64
	URL         string
}

func (a attachment) name() string {
	if a.Title == "" {
		return a.Filename
	}
	extension := path.Ext(a.Filename)
	return strings.TrimSuffix(a.Title, extension) + extension
}

func (a attachment) kind() bot.FileKind {
	family, format, _ := strings.Cut(a.ContentType, "/")
	switch {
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
		if forwarded := snapshot.Message.message; forwarded != nil {
			all = slices.Concat(all, forwarded.Attachments)
		}
	}
	return all
}

// files refers to each attachment by way of its message, because its URL expires.
func (m *message) files() []bot.File {
	var files []bot.File
	for _, a := range m.attachments() {
		ref := path.Join(m.ChannelID, "messages", m.ID, a.ID)
		files = append(files, bot.File{Kind: a.kind(), Ref: ref, Name: a.name(), Size: a.Size})
	}
	return files
}

// lentFiles are those that a reply takes on. Of the bot's own it takes only pictures,
// because its voice note would be transcribed as the person's words.
func (m *message) lentFiles(me self) []bot.File {
	return slices.DeleteFunc(m.files(), func(f bot.File) bool { return me.wrote(m) && f.Kind != bot.Photo })
}
