package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"lull/bot/failure"
	"lull/internal/crash"
	"lull/internal/wire"
)

const (
	maxErrorBody = 64 << 10
	maxBody      = 8 << 20 // the longest lists of models are near 1 MB

	brokeOff = "HTTP 200, but the model's answer broke off"

	// LocalNameHint is in the summary of a failure to look up a name such as desktop.local.
	LocalNameHint = "lull cannot look up .local names by multicast DNS, although ping can"
)

// call is one HTTP exchange, which is given up after too long a silence.
type call struct {
	client   *Client
	caller   context.Context
	ctx      context.Context
	cancel   context.CancelFunc
	silence  *time.Timer
	response *http.Response // nil until a status has come

	holds      contents
	unanswered bool // the request may have arrived, and no status came back
}

// contents is what a request holds, which decides what can be done about a refusal.
type contents struct {
	chat, history, images, tools bool
}

func (c *Client) begin(caller context.Context) *call {
	ctx, cancel := context.WithCancel(caller)
	return &call{
		client: c, caller: caller, ctx: ctx, cancel: cancel,
		silence: time.AfterFunc(c.options.Timeout, crash.Guarded(cancel)),
	}
}

func (c *call) end() {
	if c.response != nil {
		_ = c.response.Body.Close()
	}
	c.silence.Stop()
	c.cancel()
}

// fetch makes a whole call, and decodes its JSON answer.
func (c *Client) fetch(ctx context.Context, method, path string, content body, into any) error {
	call := c.begin(ctx)
	defer call.end()
	if err := call.send(method, path, content); err != nil {
		return err
	}
	return call.decode(into)
}

// send fails unless the status is 200. It follows no redirect,
// which would turn a POST into a GET or carry the key elsewhere.
func (c *call) send(method, path string, content body) error {
	options := &c.client.options
	ctx, left := wire.Watch(c.ctx)
	request, err := http.NewRequestWithContext(ctx, method, options.BaseURL+path, nil)
	if err != nil {
		return &failure.Error{Class: failure.Permanent, Remedy: failure.OtherModel, Summary: "the model's base_url is not a URL"}
	}
	// llama-server closes connections that it has offered to keep. This header is not
	// sent, but it lets net/http retry on a new connection when a reused one is dead.
	request.Header["Idempotency-Key"] = nil
	request.Header.Set("User-Agent", "lull")
	content.attach(request)
	if options.APIKey != "" {
		request.Header.Set("Authorization", "Bearer "+options.APIKey)
	}
	for name, value := range options.Headers {
		request.Header.Set(name, value)
	}
	c.response, err = c.client.transport.RoundTrip(request) //nolint:bodyclose // end closes it
	if err != nil {
		c.unanswered = left()
		return c.broken("no answer from the model server", err)
	}
	if c.response.StatusCode == http.StatusOK {
		return nil
	}
	refusal, _ := io.ReadAll(io.LimitReader(c.response.Body, maxErrorBody)) // the status is enough if the body cannot be read
	if err := c.caller.Err(); err != nil {
		return err
	}
	return c.refused(refusal)
}

// decode reads a whole JSON body, which may hold an error in spite of its status.
func (c *call) decode(into any) error {
	body, err := io.ReadAll(io.LimitReader(c.response.Body, maxBody))
	if err != nil {
		return c.broken(brokeOff, err)
	}
	var outer envelope
	if json.Unmarshal(body, &outer) != nil || Present(outer.Error) || json.Unmarshal(body, into) != nil {
		return c.refused(body[:min(len(body), maxErrorBody)])
	}
	return nil
}

// broken explains an exchange that ended early.
func (c *call) broken(what string, err error) error {
	if err := c.caller.Err(); err != nil {
		return err
	}
	why := c.client.options.redact(wire.Describe(err, ""))
	if lookup, ok := errors.AsType[*net.DNSError](err); ok && strings.HasSuffix(strings.ToLower(strings.TrimSuffix(lookup.Name, ".")), ".local") {
		why += "; " + LocalNameHint
	}
	if c.ctx.Err() != nil {
		why = fmt.Sprintf("timeout after %v of silence", c.client.options.Timeout)
	}
	return retryable(what + ": " + shorten(why))
}

func retryable(summary string) *failure.Error {
	return &failure.Error{Class: failure.Retryable, Summary: summary}
}
