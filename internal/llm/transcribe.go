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
	var text string
	err := c.withModel(ctx, listens, func(ctx context.Context, model string) (err error) {
		text, err = c.transcribe(ctx, recordingForm(model, name, audio))
		return err
	})
	return text, err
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

func (c *Client) transcribe(ctx context.Context, form body) (string, error) {
	call := c.begin(ctx)
	defer call.end()
	response, err := call.send(http.MethodPost, "/audio/transcriptions", form)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var heard struct{ Text *string }
	if err := call.decode(response, &heard); err != nil {
		return "", err
	}
	if heard.Text == nil {
		return "", retryable("HTTP 200, but the model server sent no transcript")
	}
	return strings.TrimSpace(*heard.Text), nil
}
