package upload

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

const (
	slowUplink  = 16_000           // bytes a second
	verdictWait = 75 * time.Second // giving up does not cancel a send; it only makes it unsure
)

// Form is the multipart body of one request. It reads the file where it is, and knows how far the request got.
type Form struct {
	contentType string
	size        int64

	mu     sync.Mutex
	rest   io.Reader // nil once the request is over
	unread int64
}

// NewForm returns a form with the fields, and then the file under this field and name.
func NewForm(fields map[string]string, field, name string, file *contract.Upload) *Form {
	var frame bytes.Buffer // all but the file; writing to it cannot fail
	w := multipart.NewWriter(&frame)
	for key, value := range fields {
		_ = w.WriteField(key, value)
	}
	mediaType, _, _ := mime.ParseMediaType(file.MediaType) // a tool may have made it up
	_, _ = w.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(field, name)},
		"Content-Type":        {cmp.Or(mediaType, "application/octet-stream")},
	})
	headSize := frame.Len()
	_ = w.Close()
	size := int64(frame.Len() + len(file.Data))
	rest := io.MultiReader(bytes.NewReader(frame.Next(headSize)), bytes.NewReader(file.Data), &frame)
	return &Form{contentType: w.FormDataContentType(), size: size, rest: rest, unread: size}
}

// Timeout allows for a slow uplink.
func (f *Form) Timeout() time.Duration {
	return verdictWait + time.Duration(f.size/slowUplink)*time.Second
}

// Attach makes the form a request's body.
func (f *Form) Attach(request *http.Request) {
	request.Body, request.GetBody, request.ContentLength = io.NopCloser(f), nil, f.size
	request.Header.Set("Content-Type", f.contentType)
}

func (f *Form) Read(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.rest == nil {
		return 0, io.ErrClosedPipe
	}
	n, err := f.rest.Read(p)
	f.unread -= int64(n)
	return n, err
}

// Finish takes the request's error, and keeps the transport from reading on. A form whose end it
// has not read cannot have been posted. That is Retryable, because NotYet would hold up texts too.
func (f *Form) Finish(err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rest = nil
	if err == nil || f.unread == 0 {
		return err
	}
	cause := *failure.From(err, failure.Retryable)
	if cause.Class != failure.Unsure {
		return err
	}
	cause.Class = failure.Retryable
	cause.Summary = "the upload was cut off: " + cause.Summary
	return &cause
}
