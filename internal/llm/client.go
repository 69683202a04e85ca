// Package llm is a client for OpenAI-compatible model servers.
package llm

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

const defaultTimeout, defaultDeadline = 5 * time.Minute, 20 * time.Minute

// Client is a contract.Model, Lister, Sizer and Transcriber, safe for concurrent
// use. Its errors are *failure.Error, or the context's error if the context has ended.
type Client struct {
	options Options
	*server
}

// New returns a client that shares nothing with others. It needs no network.
func New(options Options) *Client { return new(Pool).Renew(options)[0] }

// Close drops the idle connections to the server.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Name implements contract.Model. It never changes, because a chat's choice is stored under this name.
func (c *Client) Name() string { return cmp.Or(c.options.Name, "default") }

// BaseURL is the address of the server. It may hold a password.
func (c *Client) BaseURL() string { return c.options.BaseURL }

// Identity is equal for two clients exactly when their base URL, credentials, wire and configured name are equal. It shows no secret.
func (c *Client) Identity() string {
	return digest(c.options.account(), c.options.Format.Name, c.options.Name)
}

// Sibling implements contract.Lister.
func (c *Client) Sibling(name string) contract.Model {
	if name == c.Name() {
		return c
	}
	sibling := *c
	sibling.options.Name = name
	return &sibling
}

// Generate implements contract.Model.
func (c *Client) Generate(ctx context.Context, prompt contract.Prompt) (contract.Answer, error) {
	g := generation{client: c, prompt: prompt}
	err := c.withModel(ctx, c.suitsChat, g.run)
	g.answer.Tokens = g.tokens
	return g.answer, err
}

// withModel does one call's work within the deadline. If the model that lull
// chose turns out to be gone, it does the work again with the next one.
func (c *Client) withModel(caller context.Context, suits func(name string) bool, work func(ctx context.Context, model string) error) error {
	ctx, cancel := context.WithTimeout(caller, c.options.Deadline)
	defer cancel()
	err := c.tryModels(ctx, suits, work)
	switch {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case ctx.Err() != nil:
		return retryable(fmt.Sprintf("the model had not finished after %v, which is model.deadline", c.options.Deadline))
	}
	return failure.From(err, failure.Retryable)
}
