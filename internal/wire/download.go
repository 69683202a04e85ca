package wire

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/crash"
)

// NotSent stands for the status of a request that never left.
const NotSent = 0

var errStalled = errors.New("it stalled")

// Download is one file to fetch from a chat service.
type Download struct {
	Client  *http.Client
	URL     string
	Secret  string        // is kept out of errors
	Label   string        // begins the summary of each error
	Silence time.Duration // without a byte for this long, the download has stalled
	Timeout time.Duration // ends a download that only trickles

	// Classify gives the class of an HTTP status other than 200, or of NotSent.
	Classify func(status int) failure.Class
}

// Copy writes the file to w, up to limit bytes. If there are more, it returns contract.ErrTooLarge.
// An error of w is returned as it is, and any other error has a class.
func (d Download) Copy(ctx context.Context, w io.Writer, limit int64) error {
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	stall := time.AfterFunc(d.Silence, crash.Guarded(func() { abort(errStalled) }))
	defer stall.Stop()

	response, err := d.request(ctx)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		return &failure.Error{Class: d.Classify(status), Summary: d.Label + ": HTTP " + strconv.Itoa(status)}
	}
	if response.ContentLength > limit {
		return contract.ErrTooLarge
	}
	_, err = io.Copy(w, http.MaxBytesReader(nil, watchedBody{response.Body, d, stall}, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return contract.ErrTooLarge
	}
	return err
}

func (d Download) request(ctx context.Context) (*http.Response, error) {
	ctx, requestLeft := Watch(ctx)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return nil, d.failed(failure.Retryable, err)
	}
	response, err := d.Client.Do(request)
	switch {
	case err == nil:
		return response, nil
	case requestLeft():
		return nil, d.failed(failure.Retryable, err)
	}
	return nil, d.failed(d.Classify(NotSent), err)
}

func (d Download) failed(class failure.Class, err error) error {
	return &failure.Error{Class: class, Summary: d.Label + ": " + Describe(err, d.Secret)}
}

// watchedBody runs the stall timer only during a read, so that a slow disk does not count as a stall.
type watchedBody struct {
	io.ReadCloser
	download Download
	stall    *time.Timer
}

func (b watchedBody) Read(buffer []byte) (int, error) {
	b.stall.Reset(b.download.Silence)
	defer b.stall.Stop()
	n, err := b.ReadCloser.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, b.download.failed(failure.Retryable, err)
	}
	return n, err
}
