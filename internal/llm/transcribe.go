package llm

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
)

// Transcribe implements contract.Transcriber. A recording without speech gives an empty text.
func (c *Client) Transcribe(ctx context.Context, name string, audio []byte) (string, error) {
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

func recordingForm(model, name string, audio []byte) body {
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
	return body{form.FormDataContentType(), []segment{{data: frame.Bytes()[:head]}, {data: audio}, {data: frame.Bytes()[head:]}}}
}
