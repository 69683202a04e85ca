package telegram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"lull/bot"
)

// photoSide is the longer side, in pixels, at which a model reads a photo well and cheaply.
const photoSide = 1280

// media is what a message can carry as a file.
type media struct {
	Photo     []file `json:"photo"` // one picture in several sizes
	Voice     *file  `json:"voice"`
	VoiceNote *file  `json:"voice_note"` // its name in a rich message
	Audio     *file  `json:"audio"`
	Video     *file  `json:"video"`
	VideoNote *file  `json:"video_note"`
	Animation *file  `json:"animation"`
	Document  *file  `json:"document"`
}

type file struct {
	ID     string `json:"file_id"`
	Name   string `json:"file_name"`
	MIME   string `json:"mime_type"`
	Size   int64  `json:"file_size"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Path   string `json:"file_path"` // only from getFile
}

func (m *media) files() []bot.File {
	sound, video := cmp.Or(m.Voice, m.VoiceNote, m.Audio), cmp.Or(m.Video, m.VideoNote, m.Animation)
	switch {
	case len(m.Photo) > 0:
		best := slices.MinFunc(m.Photo, func(a, b file) int { return a.misfit() - b.misfit() })
		return best.as(bot.Photo, "")
	case sound != nil:
		return sound.as(bot.Voice, sound.audioName())
	case video != nil: // an animation is a document too
		return video.as(bot.Video, video.Name)
	case m.Document != nil:
		return m.Document.as(bot.Document, m.Document.Name)
	}
	return nil
}

func (f file) as(kind bot.FileKind, name string) []bot.File {
	return []bot.File{{Kind: kind, Ref: f.ID, Name: name, Size: f.Size}}
}

func (f file) misfit() int {
	side := max(f.Width, f.Height)
	return max(side-photoSide, photoSide-side)
}

// audioName ends in the format's extension, which transcription servers go by.
func (f file) audioName() string {
	if path.Ext(f.Name) != "" {
		return f.Name
	}
	switch format := strings.TrimPrefix(strings.TrimPrefix(f.MIME, "audio/"), "x-"); format {
	case "mpeg", "mp3":
		return "audio.mp3"
	case "mp4", "m4a", "wav", "flac", "webm":
		return "audio." + format
	}
	return "audio.ogg"
}

// extras is what a message can carry that reaches the model as a description.
type extras struct {
	Sticker  *struct{ Emoji string }
	Venue    *struct{ Title, Address string }
	Location *struct{ Latitude, Longitude float64 }
	Story    *struct{}
	Contact  *struct {
		user
		Phone string `json:"phone_number"`
	}
	Dice *struct {
		Emoji string
		Value int
	}
	Poll *struct {
		Question string
		Options  []choice
	}
	Checklist *struct {
		Title string
		Tasks []choice
	}
}

type choice struct{ Text string }

func (x *extras) describe() string {
	switch {
	case x.Sticker != nil:
		return strings.TrimSpace("[sticker "+x.Sticker.Emoji) + "]"
	case x.Venue != nil:
		return fmt.Sprintf("[place: %s, %s]", x.Venue.Title, x.Venue.Address)
	case x.Location != nil:
		return fmt.Sprintf("[location: %.5f, %.5f]", x.Location.Latitude, x.Location.Longitude)
	case x.Story != nil:
		return "[story]"
	case x.Contact != nil:
		return fmt.Sprintf("[contact: %s, %s]", x.Contact.name(), x.Contact.Phone)
	case x.Dice != nil:
		return fmt.Sprintf("[dice %s: %d]", x.Dice.Emoji, x.Dice.Value)
	case x.Poll != nil:
		return describeList("poll: "+x.Poll.Question, x.Poll.Options)
	case x.Checklist != nil:
		return describeList("checklist: "+x.Checklist.Title, x.Checklist.Tasks)
	}
	return ""
}

func describeList(title string, choices []choice) string {
	texts := []string{title}
	for _, c := range choices {
		texts = append(texts, c.Text)
	}
	return "[" + strings.Join(texts, " / ") + "]"
}
