package telegram

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/internal/failure"
	"lull/internal/wire"
)

const (
	callTimeout = 15 * time.Second
	maxResponse = 16 << 20
)

// exchange is the HTTP client for one request. It adds the context and size
// cap that the library lacks, and keeps what the library throws away.
type exchange struct {
	ctx       context.Context
	left      func() bool
	transport *http.Transport
	limit     int64

	status int
	body   []byte
}

func (p *Platform) newExchange(ctx context.Context, limit int64) *exchange {
	ctx, left := wire.Watch(ctx)
	return &exchange{ctx: ctx, left: left, transport: p.transport, limit: limit}
}

// run follows no redirect, which could hand the token to another address. It
// reads the body to its end, so that the connection can be used again.
func (x *exchange) run(request *http.Request) error {
	response, err := x.transport.RoundTrip(request.WithContext(x.ctx))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.status = response.StatusCode
	x.body, err = io.ReadAll(io.LimitReader(response.Body, x.limit))
	return err
}

// Do gives the library whatever arrived, even a part of it.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	if err := x.run(request); x.status == 0 {
		return nil, err
	}
	return &http.Response{Body: io.NopCloser(bytes.NewReader(x.body))}, nil
}

// call makes one request. Its error is classified as for a send, and the
// response is never nil.
func (p *Platform) call(ctx context.Context, timeout time.Duration, method string, params tgbotapi.Params) (*tgbotapi.APIResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	x, api := p.newExchange(ctx, maxResponse), p.api
	api.Client = x
	response, err := api.MakeRequest(method, params)
	switch {
	case x.status == 0:
		return &tgbotapi.APIResponse{}, p.unanswered(method, x.left(), err)
	case response.Ok || bytes.HasPrefix(x.body, []byte(`{"ok":true`)): // done, even if the rest is cut off
		return response, nil
	case response.ErrorCode == 0:
		return response, &failure.Error{Class: failure.Unsure, Summary: httpSummary(method, x.status) + " without a verdict"}
	}
	return response, p.refusal(method, response)
}

// query calls a method that is safe to repeat, and decodes its result.
func query[Result any](ctx context.Context, p *Platform, method string, params tgbotapi.Params) (result Result, err error) {
	response, err := p.call(ctx, callTimeout, method, params)
	if err == nil && json.Unmarshal(response.Result, &result) != nil {
		err = unreadable(method)
	}
	return result, repeatable(err)
}

// repeatable reclassifies the error of a request that does no harm if made twice.
func repeatable(err error) error {
	if err == nil {
		return nil
	}
	classified := failure.From(err, failure.Retryable)
	if classified.Class == failure.Unsure {
		classified.Class = failure.Retryable
	}
	return classified
}

func (p *Platform) unanswered(method string, left bool, err error) error {
	class := failure.NotYet
	if left {
		class = failure.Unsure
	}
	return &failure.Error{Class: class, Summary: "telegram " + method + ": " + wire.Describe(err, p.api.Token)}
}

func (p *Platform) refusal(method string, response *tgbotapi.APIResponse) error {
	var hints tgbotapi.ResponseParameters
	if response.Parameters != nil {
		hints = *response.Parameters
	}
	code := response.ErrorCode
	err := &failure.Error{
		Class:   failure.Permanent,
		Summary: httpSummary(method, code),
		Detail:  wire.Redact(response.Description, p.api.Token),
	}
	switch {
	case hints.MigrateToChatID != 0:
		return &bot.MovedError{To: decimal(hints.MigrateToChatID)}
	case code == http.StatusUnauthorized, code == http.StatusNotFound && method == "getMe":
		err.Class = failure.Fatal
		err.Summary += ": the token was refused; copy it from @BotFather into telegram.token or TELEGRAM_BOT_TOKEN"
	case strings.EqualFold(strings.TrimPrefix(err.Detail, "Bad Request: "), "logged out"):
		err.Class = failure.Fatal
		err.Summary += ": the token is logged out of this server; set telegram.api_url to the server that has it"
	case code == http.StatusTooManyRequests:
		err.Class, err.RetryAfter = failure.NotYet, time.Duration(max(hints.RetryAfter, 1))*time.Second
	case code >= http.StatusInternalServerError:
		err.Class = failure.Unsure
	}
	return err
}

func unreadable(method string) error {
	return &failure.Error{Class: failure.Retryable, Summary: "telegram " + method + ": the result cannot be read"}
}

func httpSummary(method string, status int) string {
	return fmt.Sprintf("telegram %s: HTTP %d", method, status)
}
