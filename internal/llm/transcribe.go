package llm

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
)

// Transcribe implements bot.Transcriber. A recording without speech gives an empty text.
func (c *Client) Transcribe(ctx context.Context, name string, audio []byte) (string, error) {
	model, err := c.model(ctx)
	if err != nil {
		return "", err
	}
	extension := strings.ToLower(path.Ext(name))
	if extension == ".oga" || extension == ".opus" || extension == "" {
		extension = ".ogg" // servers go by the name, and know this format by no other
	}
	// Writes to a buffer cannot fail.
	body := bytes.NewBuffer(make([]byte, 0, len(audio)+1024))
	form := multipart.NewWriter(body)
	_ = form.WriteField("model", model)
	file, _ := form.CreateFormFile("file", "voice"+extension)
	_, _ = file.Write(audio)
	_ = form.Close()

	call := c.begin(ctx)
	defer call.end()
	response, err := call.send(http.MethodPost, "/audio/transcriptions", form.FormDataContentType(), body.Bytes())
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
