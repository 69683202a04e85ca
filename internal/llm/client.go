// Package llm is a client for OpenAI-compatible model servers.
package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/wire"
)

const defaultTimeout = 5 * time.Minute

var errDeadline = errors.New("model.deadline has passed")

// Client is a contract.Model, Lister and Transcriber, safe for concurrent
// use. Its errors are *failure.Error, or the context's own once that has ended.
type Client struct {
	options   Options
	transport *http.Transport

	mu       sync.Mutex
	chosen   Listing // the model in use, if the options name none
	lessons  lessons
	defined  map[contract.ToolSpec]tool
	siblings map[string]*Client
}

// New returns a client. It needs no network.
func New(options Options) *Client {
	options.BaseURL = strings.TrimRight(options.BaseURL, "/")
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	return &Client{options: options, transport: wire.NewTransport(), siblings: map[string]*Client{}}
}

// Close drops the connections that are kept for reuse, its siblings' too.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Name implements contract.Model. It never changes, because a chat's choice is stored by it.
func (c *Client) Name() string { return cmp.Or(c.options.Name, "default") }

// Identity is equal for two clients exactly when their base URL, configured
// name and API key are equal. It is a digest, so it shows no secret.
func (c *Client) Identity() string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.options.BaseURL, c.options.Name, c.options.APIKey)))
}

// Sibling implements contract.Lister. A name always gives the same client, which keeps what it has learnt.
func (c *Client) Sibling(name string) contract.Model {
	if name == c.Name() {
		return c
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.siblings[name] == nil {
		options := c.options
		options.Name = name
		sibling := New(options)
		sibling.transport = c.transport
		c.siblings[name] = sibling
	}
	return c.siblings[name]
}

// Generate implements contract.Model.
func (c *Client) Generate(ctx context.Context, prompt contract.Prompt) (contract.Answer, error) {
	g := generation{client: c, prompt: prompt, specs: prompt.Tools}
	err := c.withModel(ctx, chats, g.run)
	return contract.Answer{Text: g.result.text, Calls: g.result.calls, Tokens: g.tokens, Cut: g.result.cut}, err
}

// withModel does one call's work within the deadline. If the model that lull
// chose turns out to be gone, it does the work again with the next one.
func (c *Client) withModel(caller context.Context, suits func(name string) bool, work func(ctx context.Context, model string) error) error {
	ctx := caller
	if c.options.Deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(caller, c.options.Deadline, errDeadline)
		defer cancel()
	}
	err := c.tryModels(ctx, suits, work)
	switch {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case errors.Is(context.Cause(ctx), errDeadline):
		return retryable(fmt.Sprintf("the model had not finished after %v, which is model.deadline", c.options.Deadline))
	}
	return failure.From(err, failure.Retryable)
}
