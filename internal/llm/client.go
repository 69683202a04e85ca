// Package llm is a client for OpenAI-compatible model servers.
package llm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"lull/bot"
	"lull/internal/failure"
	"lull/internal/wire"
)

// Options describes one model.
type Options struct {
	BaseURL     string
	Name        string // empty for the server's first model
	APIKey      string
	Timeout     time.Duration // the longest silence; 0 means 5 minutes
	MaxTokens   int           // 0 means 1024
	Temperature *float64      // nil leaves it to the server
}

// Client is a bot.Model and a bot.Transcriber, safe for concurrent use. Its
// errors are *failure.Error, or the context's own once that has ended.
type Client struct {
	options   Options
	transport *http.Transport

	// What earlier calls have shown about the server.
	first         atomic.Pointer[string] // its first model
	dialect       atomic.Uint32          // the tweaks it needs
	omitsThinkTag atomic.Bool            // its reasoning has only a closing tag
}

// tweak is a set of changes to the usual request.
type tweak uint32

const (
	newCapName tweak = 1 << iota // max_completion_tokens for max_tokens
	foldSystem                   // the system prompt inside the first user turn
	noUsage                      // no stream_options
	raiseCap                     // room for reasoning as well as the answer
)

// New returns a client. It needs no network.
func New(options Options) *Client {
	options.BaseURL = strings.TrimRight(options.BaseURL, "/")
	options.Timeout = cmp.Or(options.Timeout, 5*time.Minute)
	options.MaxTokens = cmp.Or(options.MaxTokens, 1024)
	c := &Client{options: options, transport: wire.NewTransport()}
	if strings.HasPrefix(options.BaseURL, "https://api.openai.com/") {
		c.dialect.Store(uint32(newCapName))
	}
	return c
}

// Close drops the connections that are kept for reuse.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Name implements bot.Model.
func (c *Client) Name() string { return cmp.Or(c.options.Name, "default") }

// Generate implements bot.Model. It repeats a request only to apply a tweak, and each once.
func (c *Client) Generate(ctx context.Context, prompt bot.Prompt) (answer bot.Answer, err error) {
	model, err := c.model(ctx)
	if err != nil {
		return answer, err
	}
	tweaks, tried := tweak(c.dialect.Load()), tweak(0)
	for {
		reply := reply{progress: prompt.Progress, withhold: c.omitsThinkTag.Load()}
		answer.Text, err = c.complete(ctx, model, prompt, tweaks, &reply)
		answer.Tokens += reply.tokens(prompt)
		if tried != 0 && reply.started {
			c.dialect.Store(uint32(tweaks &^ raiseCap))
		}
		if err == nil {
			c.omitsThinkTag.Store(reply.bareClose)
			return answer, nil
		}
		fixable, ok := errors.AsType[tweakable](err)
		if !ok {
			if failure.From(err, failure.Retryable).Remedy == failure.OtherModel {
				c.first.Store(nil) // it may have been removed
			}
			return answer, err
		}
		// Only the cap's name can be changed both ways.
		if (tried|tweaks&^newCapName)&fixable.tweak != 0 {
			return answer, fixable.otherwise
		}
		tried |= fixable.tweak
		tweaks ^= fixable.tweak
	}
}

// tweakable is a failure that a change to the request may cure.
type tweakable struct {
	tweak     tweak
	otherwise *failure.Error
}

func (t tweakable) Error() string { return t.otherwise.Error() }

// complete makes one request.
func (c *Client) complete(ctx context.Context, model string, prompt bot.Prompt, tweaks tweak, reply *reply) (string, error) {
	call := c.begin(ctx)
	defer call.end()
	call.chat, call.images = true, countImages(prompt) > 0
	response, err := call.send(http.MethodPost, "/chat/completions", "application/json", c.encode(model, prompt, tweaks))
	if err != nil {
		reply.billable = call.unanswered
		return "", err
	}
	defer response.Body.Close()
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		err = reply.readStream(call, response)
	} else {
		err = reply.readWhole(call, response)
	}
	if err != nil {
		return "", err
	}
	return reply.result()
}
