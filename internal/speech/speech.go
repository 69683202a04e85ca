// Package speech turns an answer into a voice note, with the help of a speech server.
package speech

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/wire"
)

const (
	// A Pi may have to load the voice first, and may then work more slowly than it speaks.
	timeToStart      = time.Minute
	timePerCharacter = 100 * time.Millisecond

	openAI, piper = "openai", "piper"
)

// formats are asked for in this order, since not every server has each.
var formats = [...]string{"opus", "mp3", "wav"}

// errOtherFormat marks a failure that asking for the next format may cure.
var errOtherFormat = errors.New("no format would do")

// Options describes a speech server.
type Options struct {
	Kind    string // "openai", which is the default, or "piper"
	BaseURL string
	Name    string // the model; to Piper, a model is a voice
	Voice   string
	APIKey  string
	Headers map[string]string // secrets, like the key
}

// Client is a contract.Speaker, safe for concurrent use.
type Client struct {
	options Options
	http    *http.Client
	format  atomic.Int32 // the index of the format that worked last
}

// New returns a client. It needs no network, and keeps no connection open between calls.
func New(options Options) *Client {
	options.Kind = cmp.Or(options.Kind, openAI)
	options.BaseURL = strings.TrimRight(options.BaseURL, "/")
	transport := wire.NewTransport()
	transport.DisableKeepAlives = true
	// A redirect would turn the POST into a GET, or carry the words elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{options: options, http: &http.Client{Transport: transport, CheckRedirect: stay}}
}

// Speak implements contract.Speaker. Its error is a Retryable or Permanent *failure.Error, or the
// context's error if the context has ended. It never quotes the server, which may quote the words.
func (c *Client) Speak(caller context.Context, words string) (contract.Upload, error) {
	if strings.TrimSpace(words) == "" {
		return contract.Upload{}, permanent("there are no words to speak")
	}
	limit := timeToStart + time.Duration(utf8.RuneCountInString(words))*timePerCharacter
	ctx, cancel := context.WithTimeout(caller, limit)
	defer cancel()
	note, err := c.tryFormats(ctx, words)
	switch {
	case err == nil:
		return note, nil
	case caller.Err() != nil:
		return contract.Upload{}, caller.Err()
	case ctx.Err() != nil:
		return contract.Upload{}, retryable(fmt.Sprintf("the speech was not ready after %v", limit.Round(time.Second)))
	}
	return contract.Upload{}, failure.From(err, failure.Retryable)
}

func (c *Client) tryFormats(ctx context.Context, words string) (note contract.Upload, err error) {
	first := int(c.format.Load())
	for i := range formats {
		format := (first + i) % len(formats)
		note, err = c.ask(ctx, words, formats[format])
		if err == nil {
			c.format.Store(int32(format))
		}
		if !errors.Is(err, errOtherFormat) || c.options.Kind == piper {
			break
		}
	}
	return note, err
}

func (c *Client) ask(ctx context.Context, words, format string) (contract.Upload, error) {
	ctx, left := wire.Watch(ctx)
	request, err := c.request(ctx, words, format)
	if err != nil {
		return contract.Upload{}, err
	}
	response, err := c.http.Do(request)
	if err != nil && left() {
		return contract.Upload{}, retryable("the speech server gave no answer")
	}
	if err != nil {
		return contract.Upload{}, retryable("cannot reach the speech server: " + wire.Describe(err, c.options.APIKey))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return contract.Upload{}, refusal(response.StatusCode)
	}
	return voiceNote(ctx, bufio.NewReader(classedBody{response.Body}))
}

func (c *Client) request(ctx context.Context, words, format string) (*http.Request, error) {
	var fields struct {
		Text   string `json:"text,omitempty"`
		Input  string `json:"input,omitempty"`
		Model  string `json:"model,omitempty"`
		Voice  string `json:"voice,omitempty"`
		Format string `json:"response_format,omitempty"`
		Stream *bool  `json:"stream,omitempty"`
	}
	var route string
	switch c.options.Kind {
	case piper:
		route = "/synthesize"
		fields.Text, fields.Voice = words, cmp.Or(c.options.Voice, c.options.Name)
	case openAI:
		route = "/audio/speech"
		fields.Input, fields.Model, fields.Voice, fields.Format = words, c.options.Name, c.options.Voice, format
		if format == "opus" {
			fields.Stream = new(false) // Kokoro may lose the end of an Ogg that it streams
		}
	default:
		return nil, permanent("the speech server's kind must be openai or piper")
	}
	body, _ := json.Marshal(fields) // strings cannot fail
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.options.BaseURL+route, bytes.NewReader(body))
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, permanent("the speech server's base_url must be an http or https URL")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "lull")
	if c.options.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.options.APIKey)
	}
	for name, value := range c.options.Headers {
		request.Header.Set(name, value)
	}
	return request, nil
}

func refusal(status int) error {
	said := fmt.Sprintf("HTTP %d from the speech server: ", status)
	switch status {
	case http.StatusBadRequest, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return errors.Join(permanent(said+"the request was refused; check name and voice"), errOtherFormat)
	case http.StatusUnauthorized, http.StatusForbidden:
		return permanent(said + "the key was refused; check api_key")
	case http.StatusPaymentRequired:
		return permanent(said + "the account's credit is used up")
	}
	if status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500 && status != http.StatusNotImplemented {
		return retryable(said + "it is busy or failing")
	}
	return permanent(said + "no such model or service here; check kind, name and base_url")
}

// classedBody tells a broken connection from a fault of the audio.
type classedBody struct{ io.Reader }

func (b classedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, retryable("the speech server's answer broke off")
	}
	return n, err
}

func permanent(summary string) error {
	return &failure.Error{Class: failure.Permanent, Summary: summary}
}

func retryable(summary string) error {
	return &failure.Error{Class: failure.Retryable, Summary: summary}
}
