package telegram

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"lull/bot"
	"lull/bot/failure"
	"lull/internal/upload"
	"lull/internal/wire"
)

const (
	callTimeout = 15 * time.Second
	maxResponse = 16 << 20
)

// exchange is the library's HTTP client for one request. It adds the context
// and size cap that the library lacks, and keeps what the library throws away.
type exchange struct {
	ctx       context.Context
	transport *http.Transport
	form      *upload.Form // if set, it is the body

	status int // 0 if no response came
	body   []byte
}

// Do follows no redirect, which could hand the token to another address. It
// reads the body to its end, so that the connection can be used again.
func (x *exchange) Do(request *http.Request) (*http.Response, error) {
	if x.form != nil {
		x.form.Attach(request)
	}
	response, err := x.transport.RoundTrip(request.WithContext(x.ctx))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	x.status = response.StatusCode
	x.body, _ = io.ReadAll(io.LimitReader(response.Body, maxResponse)) // a cut body may still say whether the call worked
	return &http.Response{Body: io.NopCloser(bytes.NewReader(x.body))}, nil
}

// call makes one request. Its error is classified as for a send, and the
// response is never nil.
func (p *Platform) call(ctx context.Context, timeout time.Duration, method string, params tgbotapi.Params) (*tgbotapi.APIResponse, error) {
	return p.callWith(ctx, timeout, method, params, nil)
}

// callWith is call with a form in place of the parameters, if there is one.
func (p *Platform) callWith(ctx context.Context, timeout time.Duration, method string, params tgbotapi.Params, form *upload.Form) (*tgbotapi.APIResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, requestLeft := wire.Watch(ctx)
	client := &exchange{ctx: ctx, transport: p.transport, form: form}
	api := p.api
	api.Client = client

	response, err := api.MakeRequest(method, params)
	switch {
	case client.status == 0:
		class := failure.NotYet
		if requestLeft() {
			class = failure.Unsure
		}
		summary := "telegram " + method + ": " + wire.Describe(err, p.api.Token)
		return &tgbotapi.APIResponse{}, &failure.Error{Class: class, Summary: summary}
	case response.Ok || bytes.HasPrefix(client.body, []byte(`{"ok":true`)): // done, even if the rest is cut off
		return response, nil
	case client.status == http.StatusRequestEntityTooLarge: // the web server in front says so, without JSON
		response.ErrorCode = client.status
	case response.ErrorCode == 0:
		summary := httpSummary(method, client.status) + " without a verdict"
		return response, &failure.Error{Class: failure.Unsure, Summary: summary}
	}
	return response, p.refusal(method, response)
}

// query calls a method that is safe to repeat, and decodes its result.
func query[Result any](ctx context.Context, p *Platform, method string, params tgbotapi.Params) (Result, error) {
	var result Result
	response, err := p.call(ctx, callTimeout, method, params)
	if err != nil {
		return result, repeatable(err)
	}
	if err := json.Unmarshal(response.Result, &result); err != nil {
		return result, unreadable(method)
	}
	return result, nil
}

// repeatable reclassifies the error of a request that does no harm if made twice.
func repeatable(err error) error {
	classified := failure.From(err, failure.Retryable)
	if classified.Class == failure.Unsure {
		classified.Class = failure.Retryable
	}
	return classified
}

func (p *Platform) refusal(method string, response *tgbotapi.APIResponse) error {
	hints := cmp.Or(response.Parameters, &tgbotapi.ResponseParameters{})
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
		err.Class = failure.NotYet
		err.RetryAfter = time.Duration(max(hints.RetryAfter, 1)) * time.Second
	case code >= http.StatusInternalServerError:
		err.Class = failure.Unsure
	}
	return err
}

// says reports whether a refusal's description has any of these lower-case phrases.
func says(response *tgbotapi.APIResponse, phrases ...string) bool {
	description := strings.ToLower(response.Description)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(description, phrase) })
}

func unreadable(method string) error {
	return &failure.Error{Class: failure.Retryable, Summary: "telegram " + method + ": the result cannot be read"}
}

func httpSummary(method string, status int) string {
	return fmt.Sprintf("telegram %s: HTTP %d", method, status)
}
