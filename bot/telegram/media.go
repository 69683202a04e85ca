package telegram

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"lull/bot"
)

// photoSide is the longer side, in pixels, to which lull scales a picture down for the model.
const photoSide = 1568

// media is what a message can carry as a file.
type media struct {
	Photo     []file                  `json:"photo"` // one picture in several sizes
	LivePhoto *struct{ Photo []file } `json:"live_photo"`
	Voice     *file                   `json:"voice"`
	VoiceNote *file                   `json:"voice_note"` // its name in a rich message
	Audio     *file                   `json:"audio"`
	Video     *file                   `json:"video"`
	VideoNote *file                   `json:"video_note"`
	Animation *file                   `json:"animation"`
	Document  *file                   `json:"document"`
}

type file struct {
	ID        string `json:"file_id"`
	Name      string `json:"file_name"`
	MIME      string `json:"mime_type"`
	Size      int64  `json:"file_size"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Performer string `json:"performer"`
	Title     string `json:"title"`
	Path      string `json:"file_path"` // only from getFile
}

// files returns the one file, if there is any.
func (m *media) files() []bot.File {
	photo := m.Photo
	if len(photo) == 0 && m.LivePhoto != nil {
		photo = m.LivePhoto.Photo
	}
	sound := cmp.Or(m.Voice, m.VoiceNote, m.Audio)
	video := cmp.Or(m.Video, m.VideoNote, m.Animation)
	switch {
	case len(photo) > 0:
		return justLargeEnough(photo).as(bot.Photo, "")
	case sound != nil:
		return sound.as(bot.Voice, sound.audioName())
	case video != nil: // before documents, since an animation is one too
		return video.as(bot.Video, video.Name)
	case m.Document != nil:
		return m.Document.as(bot.Document, m.Document.Name)
	}
	return nil
}

// describeMedia words what a person sees of the media and the model does not get from the file.
func (m *media) describeMedia() string {
	switch {
	case m.LivePhoto != nil:
		return unread("the motion of a live photo")
	case m.Audio != nil && m.Audio.Performer+m.Audio.Title != "":
		return card("audio", m.Audio.Performer, m.Audio.Title)
	}
	return ""
}

// justLargeEnough returns the smallest size that reaches photoSide, or else the largest.
func justLargeEnough(sizes []file) file {
	ascending := slices.SortedFunc(slices.Values(sizes), func(a, b file) int {
		return cmp.Compare(a.longerSide(), b.longerSide())
	})
	for _, size := range ascending {
		if size.longerSide() >= photoSide {
			return size
		}
	}
	return ascending[len(ascending)-1]
}

func (f file) longerSide() int { return max(f.Width, f.Height) }

func (f file) as(kind bot.FileKind, name string) []bot.File {
	return []bot.File{{Kind: kind, Ref: f.ID, Name: name, Size: f.Size}}
}

// audioName ends in the format's extension, which transcription servers go by.
func (f file) audioName() string {
	if path.Ext(f.Name) != "" {
		return f.Name
	}
	format := strings.TrimPrefix(f.MIME, "audio/")
	format = strings.TrimPrefix(format, "x-")
	switch format {
	case "mpeg", "mp3":
		return "audio.mp3"
	case "mp4", "m4a", "wav", "flac", "webm":
		return "audio." + format
	}
	return "audio.ogg"
}
