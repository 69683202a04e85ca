package answer

import (
	"context"
	"io"
	"os"
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/notice"
)

const voiceMark = "[voice note] "

// fileTranscriber is a transcriber that reads a recording as it sends it, so that none of it is in memory.
type fileTranscriber interface {
	TranscribeFile(ctx context.Context, name string, audio *io.SectionReader) (string, error)
}

func (r *fileReader) transcribe(ctx context.Context, name string, recording *os.File) (contract.Reading, error) {
	if r.Transcriber == nil {
		return contract.Reading{}, unreadable(notice.NoTranscriber.Text())
	}
	var words string
	cause := tryBriefly(ctx, func() (err error) {
		words, err = r.listen(ctx, name, recording)
		return err
	})
	switch {
	case ctx.Err() != nil && cause != nil:
		return contract.Reading{}, ctx.Err()
	case cause != nil:
		r.Warn("cannot transcribe a voice note", "conversation", r.Conversation, "error", cause)
		return contract.Reading{}, unreadable(notice.TranscriptionLost.Text())
	case strings.TrimSpace(words) == "":
		return contract.Reading{Note: notice.NoWords.Text().In(r.Language)}, nil
	}
	return contract.Reading{Piece: contract.Piece{Origin: contract.FromPerson, Text: voiceMark + clip.Middle(words, maxTextBytes)}}, nil
}

func (r *fileReader) listen(ctx context.Context, name string, recording *os.File) (string, error) {
	info, err := recording.Stat()
	if err != nil {
		return "", err
	}
	endTurn, err := r.Resources.transcriber.Take(ctx, 1)
	if err != nil {
		return "", err
	}
	defer endTurn()
	if streaming, ok := r.Transcriber.(fileTranscriber); ok {
		return streaming.TranscribeFile(ctx, name, io.NewSectionReader(recording, 0, info.Size()))
	}
	release, err := r.Resources.media.Take(ctx, info.Size())
	if err != nil {
		return "", err
	}
	defer release()
	audio := make([]byte, info.Size())
	if _, err := recording.ReadAt(audio, 0); err != nil {
		return "", err
	}
	return r.Transcriber.Transcribe(ctx, name, audio)
}
