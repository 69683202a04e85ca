package answer

import (
	"context"
	"os"
	"strings"

	"lull/internal/clip"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

func (r *fileReader) transcribe(ctx context.Context, name string, recording *os.File) (store.Reading, error) {
	if r.options.Transcriber == nil {
		return store.Reading{}, unreadable(notice.NoTranscriber.Text())
	}
	var words string
	cause := tryBriefly(ctx, func() (err error) {
		words, err = r.listen(ctx, name, recording)
		return err
	})
	switch {
	case ctx.Err() != nil && cause != nil:
		return store.Reading{}, ctx.Err()
	case cause != nil:
		r.options.Warn("cannot transcribe a voice note", "conversation", r.Conversation, "error", cause)
		return store.Reading{}, unreadable(notice.TranscriptionLost.Text())
	case strings.TrimSpace(words) == "":
		return store.Reading{Note: notice.NoWords.Text().In(r.Language)}, nil
	}
	return store.Reading{Text: tool.VoiceMark + clip.Middle(words, maxTextBytes)}, nil
}

func (r *fileReader) listen(ctx context.Context, name string, recording *os.File) (string, error) {
	info, err := recording.Stat()
	if err != nil {
		return "", err
	}
	release, err := r.resources.reserve(ctx, info.Size(), r.host)
	if err != nil {
		return "", err
	}
	defer release()
	audio := make([]byte, info.Size())
	if _, err := recording.ReadAt(audio, 0); err != nil {
		return "", err
	}
	return r.options.Transcriber.Transcribe(ctx, name, audio)
}
