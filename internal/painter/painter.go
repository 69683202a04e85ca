// Package painter makes and edits pictures on a server that has OpenAI's routes for them.
package painter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/upload"
	"lull/internal/wire"
)

// Options describes a picture server.
type Options struct {
	BaseURL string
	Name    string // the model; "auto" or "" lets the client choose
	APIKey  string
	Headers map[string]string // secrets, like the key
	OpenAI  bool              // the server is OpenAI's own
}

// Client is a contract.Painter, safe for concurrent use. Each of its errors is a *failure.Error.
type Client struct {
	options Options
	base    *url.URL // nil if BaseURL is of no use
	guard   *guard
}

// New returns a client. It needs no network, and keeps no connection open between calls.
func New(options Options) *Client {
	base, err := url.Parse(strings.TrimRight(options.BaseURL, "/") + "/")
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		base = nil
	}
	return &Client{options: options, base: base, guard: newGuard(base, options)}
}

// Paint implements contract.Painter. An error is NotYet if the request never left, Permanent if it was
// refused or the server reported a failure, and otherwise Unsure, also when the context has ended. It has no time limit of its own.
func (c *Client) Paint(ctx context.Context, prompt string, from *contract.Image) (contract.Upload, error) {
	original, err := checkOrder(prompt, from)
	if err != nil {
		return contract.Upload{}, err
	}
	models, err := c.candidates(ctx)
	if err != nil {
		return contract.Upload{}, err
	}
	var picture contract.Upload
	for _, model := range models {
		picture, err = c.paintWith(ctx, model, prompt, original)
		if err == nil {
			return picture, nil
		}
		if !errors.Is(err, errNoSuchModel) { // only that refusal shows that nothing was made
			break
		}
	}
	return contract.Upload{}, failure.From(err, failure.Unsure)
}

// checkOrder returns the picture to edit, or nil for a new one.
func checkOrder(prompt string, from *contract.Image) (*contract.Upload, error) {
	if strings.TrimSpace(prompt) == "" {
		return nil, failed(failure.Permanent, "the picture's description is empty")
	}
	if from == nil {
		return nil, nil
	}
	original, isPicture := asPhoto(from.Data)
	if !isPicture {
		return nil, failed(failure.Permanent, "the picture to edit is not a PNG, JPEG or WebP")
	}
	return &original, nil
}

func (c *Client) paintWith(ctx context.Context, model, prompt string, original *contract.Upload) (contract.Upload, error) {
	fields := map[string]string{"prompt": prompt}
	if model != "" {
		fields["model"] = model
	}
	if c.options.OpenAI {
		fields["quality"] = "medium" // left to itself, it may choose the dearest
		fields["output_format"] = "jpeg"
	} else {
		fields["response_format"] = "b64_json" // OpenAI refuses this field
	}
	var body []byte
	var err error
	if original == nil {
		body, err = c.generate(ctx, fields)
	} else {
		body, err = c.edit(ctx, fields, original)
	}
	if err != nil {
		return contract.Upload{}, err
	}
	return c.pictureIn(ctx, body)
}

func (c *Client) generate(ctx context.Context, fields map[string]string) ([]byte, error) {
	body, _ := json.Marshal(fields) // strings cannot fail
	request := c.request(http.MethodPost, "images/generations")
	request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	request.Header.Set("Content-Type", "application/json")
	return c.exchange(ctx, request)
}

// edit knows that nothing was made if the server has hung up before the picture's end, as some do to refuse it.
func (c *Client) edit(ctx context.Context, fields map[string]string, original *contract.Upload) ([]byte, error) {
	request := c.request(http.MethodPost, editRoute)
	form := upload.NewForm(fields, "image", original.Name, original)
	form.Attach(request)
	body, err := c.exchange(ctx, request)
	if err = form.Finish(err); err != nil && failure.From(err, failure.Unsure).Class == failure.Retryable {
		return nil, failed(failure.Permanent, err.Error())
	}
	return body, err
}

func (c *Client) request(method, route string) *http.Request {
	return &http.Request{Method: method, URL: c.base.JoinPath(route), Header: http.Header{}}
}

// exchange sends a request once, follows no redirect, and returns the body of a reply that reports success.
func (c *Client) exchange(ctx context.Context, request *http.Request) ([]byte, error) {
	ctx, left := wire.Watch(ctx)
	client := http.Client{Transport: c.guard, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request.WithContext(ctx))
	if err != nil && left() {
		return nil, brokeOff(ctx)
	}
	if err != nil {
		return nil, failed(failure.NotYet, "cannot reach the picture server: "+wire.Describe(err, c.options.APIKey))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes)) // the status is enough if the body cannot be read
		return nil, c.refusal(response.StatusCode, body, strings.HasSuffix(request.URL.Path, editRoute))
	}
	if response.ContentLength > maxReplyBytes {
		return nil, tooLarge()
	}
	body := bytes.NewBuffer(make([]byte, 0, max(response.ContentLength, 0)+bytes.MinRead))
	if _, err := body.ReadFrom(io.LimitReader(response.Body, maxReplyBytes+1)); err != nil {
		return nil, brokeOff(ctx)
	}
	if body.Len() > maxReplyBytes {
		return nil, tooLarge()
	}
	return body.Bytes(), nil
}

func brokeOff(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failed(failure.Unsure, "the picture server did not answer in time")
	}
	return failed(failure.Unsure, "the exchange with the picture server broke off")
}

func failed(class failure.Class, summary string) error {
	return &failure.Error{Class: class, Summary: summary}
}
