package discord

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/upload"
)

const (
	maxUpload   = 10 << 20 // Discord documents twice that, but has refused bots above this
	maxWaveform = 256      // points
	markBytes   = 4
)

// Discord's error codes for files.
var (
	tooLargeCodes = []int{40005, 50045}
	// A missing permission, no voice messages in this channel, no uploads in this server.
	forbiddenCodes = []int{50013, 50173, 400001}
	// These may be about the voice message and not about its file.
	voiceCodes = []int{50013, invalidBody, 50046, 50159, 50160, 50161, 50173}
)

// fileEntry describes the file of a post.
type fileEntry struct {
	ID       int     `json:"id"`
	Filename string  `json:"filename"`
	Seconds  float64 `json:"duration_secs,omitempty"`
	Waveform []byte  `json:"waveform,omitempty"`
}

// UploadLimit is the same for every kind.
func (p *Platform) UploadLimit(bot.FileKind) int64 { return maxUpload }

// Upload is Send for a file. With Plain, a voice note goes as an ordinary audio file.
func (p *Platform) Upload(ctx context.Context, out bot.Outgoing) (string, error) {
	if err := upload.Check(out.File, p.UploadLimit); err != nil {
		return "", err
	}
	body := newPost(out)
	entry := fileEntry{Filename: upload.Name(out.File, mark(out.Key))}
	spoken := out.File.Kind == bot.Voice && !out.Plain
	if spoken {
		body.Flags = discordgo.MessageFlagsIsVoiceMessage
		entry.Seconds = max(out.File.Length.Seconds(), 1) // Discord refuses a voice message without a length
		entry.Waveform = waveform(out.File.Waveform)
	}
	body.Attachments = []fileEntry{entry}
	payload, _ := json.Marshal(body) // strings and finite numbers always encode
	form := upload.NewForm(map[string]string{"payload_json": string(payload)}, "files[0]", entry.Filename, out.File)
	id, err := p.create(ctx, out.Chat, form)
	return id, classifyUpload(form.Finish(err), spoken)
}

func classifyUpload(err error, spoken bool) error {
	r, refused := errors.AsType[*refusal](err)
	switch {
	case !refused:
	case r.status == http.StatusRequestEntityTooLarge || slices.Contains(tooLargeCodes, r.Code):
		return upload.Refused(bot.ErrTooLarge, err)
	case spoken && slices.Contains(voiceCodes, r.Code):
		r.cause.Class = failure.Adjust
	case slices.Contains(forbiddenCodes, r.Code):
		return upload.Refused(bot.ErrForbiddenKind, err)
	}
	return err
}

// waveform returns at least one point, and no more than Discord takes.
func waveform(points []byte) []byte {
	const level = 128
	if len(points) == 0 {
		return bytes.Repeat([]byte{level}, maxWaveform)
	}
	fewer := make([]byte, min(len(points), maxWaveform))
	for i := range fewer {
		fewer[i] = points[i*len(points)/len(fewer)]
	}
	return fewer
}

// mark goes into a file's name, because a channel's history shows nothing else that tells two uploads apart.
func mark(key string) string {
	sum := sha256.Sum256([]byte(key))
	return "-" + hex.EncodeToString(sum[:markBytes])
}

// hasUpload goes by the mark alone, because Discord rewrites the rest of a name.
func (m *message) hasUpload(key string) bool {
	return slices.ContainsFunc(m.Attachments, func(a attachment) bool { return strings.Contains(a.Filename, mark(key)) })
}
