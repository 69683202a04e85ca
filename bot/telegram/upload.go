package telegram

import (
	"context"
	"math"
	"net/http"

	"lull/bot"
	"lull/internal/upload"
)

const (
	maxPhoto  = 10 << 20
	maxUpload = 50_000_000
)

// UploadLimit is that of Telegram's own service.
func (p *Platform) UploadLimit(kind bot.FileKind) int64 {
	if kind == bot.Photo {
		return maxPhoto
	}
	return maxUpload
}

// Upload makes one try at posting a file. With Plain, a photo goes as a document.
func (p *Platform) Upload(ctx context.Context, out bot.Outgoing) (id string, err error) {
	if err := upload.Check(out.File, p.UploadLimit); err != nil {
		return "", err
	}
	out, hasExtras := simplified(out)
	params := chatParams(out.Chat)
	p.addReplyAndButtons(params, out)
	method, field := "sendDocument", "document"
	switch {
	case out.File.Kind == bot.Photo && !out.Plain:
		method, field, hasExtras = "sendPhoto", "photo", true
	case out.File.Kind == bot.Voice:
		method, field = "sendVoice", "voice"
		params.AddNonZero("duration", int(math.Ceil(out.File.Length.Seconds())))
	default:
		params["disable_content_type_detection"] = "true"
	}
	form := upload.NewForm(params, field, upload.Name(out.File, ""), out.File)
	response, err := p.callWith(ctx, form.Timeout(), method, nil, form)
	err = form.Finish(err)
	switch {
	case err == nil:
		return p.posted(out.Chat, response), nil
	case response.ErrorCode == http.StatusRequestEntityTooLarge, says(response, "file is too big"):
		return "", upload.Refused(bot.ErrTooLarge, err)
	case says(response, "voice_messages_forbidden", "restricted receiving of", "not enough rights to send"):
		return "", upload.Refused(bot.ErrForbiddenKind, err)
	}
	return "", adjustable(err, response, hasExtras)
}
