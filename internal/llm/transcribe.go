package llm

import (
	"bytes"
	"context"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
)

// Transcribe implements contract.Transcriber. A recording without speech gives an empty text.
func (c *Client) Transcribe(ctx context.Context, name string, audio []byte) (string, error) {
	return c.TranscribeFile(ctx, name, io.NewSectionReader(bytes.NewReader(audio), 0, int64(len(audio))))
}

// TranscribeFile is Transcribe for a recording that is read as it is sent.
func (c *Client) TranscribeFile(ctx context.Context, name string, audio *io.SectionReader) (string, error) {
	var heard struct{ Text *string }
	err := c.withModel(ctx, listens, func(ctx context.Context, model string) error {
		return c.fetch(ctx, http.MethodPost, "/audio/transcriptions", recordingForm(model, name, audio), &heard)
	})
	if err != nil {
		return "", err
	}
	if heard.Text == nil {
		return "", retryable("HTTP 200, but the model server sent no transcript")
	}
	return strings.TrimSpace(*heard.Text), nil
}

func recordingForm(model, name string, audio *io.SectionReader) body {
	extension := strings.ToLower(path.Ext(name))
	if extension == ".oga" || extension == ".opus" || extension == "" {
		extension = ".ogg" // servers go by the extension, and know Opus only as .ogg
	}
	// Writes to a buffer cannot fail.
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_ = form.WriteField("model", model)
	_, _ = form.CreateFormFile("file", "voice"+extension)
	head := frame.Len()
	_ = form.Close()
	return body{form.FormDataContentType(), []segment{{data: frame.Bytes()[:head]}, {file: audio}, {data: frame.Bytes()[head:]}}}
}
