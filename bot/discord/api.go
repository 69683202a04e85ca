package discord

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/internal/failure"
	"lull/internal/wire"
)

const (
	requestLimit = 20 * time.Second
	shortPause   = 10 * time.Second // a rate limit that call sits out rather than report
)

// api makes REST requests.
type api struct {
	token     string
	host      string
	transport *http.Transport
	limits    *limits
	clock     atomic.Int64 // Unix time of the latest response, by Discord's clock
}

// exchange points the library's fixed URLs at the configured host, and keeps
// the status and headers, which the library's errors drop.
type exchange struct {
	api    *api
	status int
	header http.Header
}

func (e *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	target, err := url.Parse(e.api.host + request.URL.RequestURI())
	if err != nil {
		return nil, errors.New("the API address is no URL")
	}
	request = request.Clone(request.Context())
	request.URL, request.Host = target, target.Host
	response, err := e.api.transport.RoundTrip(request)
	if err == nil {
		e.status, e.header = response.StatusCode, response.Header
	}
	return response, err
}

// library returns a session that repeats, caches and logs nothing.
func (e *exchange) library() *discordgo.Session {
	s, _ := discordgo.New("Bot " + e.api.token) // it never fails
	s.Client = &http.Client{Transport: e, Timeout: requestLimit}
	s.MaxRestRetries = 0
	s.ShouldRetryOnRateLimit = false
	s.ShouldReconnectOnError = false
	s.StateEnabled = false
	s.LogLevel = discordgo.LogError - 1
	return s
}

// request makes one try, at once. A nil body or result means that there is none.
func (a *api) request(ctx context.Context, method, path string, body, result any) error {
	ctx, left := wire.Watch(ctx)
	// A session for each request, because the library's rate limiter sleeps
	// regardless of the context and never frees a bucket.
	e := &exchange{api: a}
	answer, err := e.library().Request(method, discordgo.EndpointAPI+path, body, discordgo.WithContext(ctx))
	if date, err := http.ParseTime(e.header.Get("Date")); err == nil {
		a.clock.Store(date.Unix())
	}
	if e.header.Get("X-RateLimit-Remaining") == "0" {
		a.limits.pause(route(method, path), seconds(e.header.Get("X-RateLimit-Reset-After")))
	}
	if e.status >= http.StatusBadRequest {
		r := readRefusal(e.status, e.header, answer)
		if r.Global {
			a.limits.pause(everyRoute, r.cause.RetryAfter)
		}
		a.limits.pause(route(method, path), r.cause.RetryAfter)
		return r
	}
	if err == nil && result != nil {
		err = json.Unmarshal(answer, result)
	}
	switch {
	case err == nil:
		return nil
	case left():
		return &failure.Error{Class: failure.Unsure, Summary: "no readable answer from Discord", Detail: wire.Describe(err, a.token)}
	default:
		return a.unreachable(err)
	}
}

// call makes a request that is harmless to repeat, within the rate limits.
func (a *api) call(ctx context.Context, method, path string, body, result any) error {
	pause := a.limits.paused(route(method, path))
	if pause > shortPause {
		return &failure.Error{Class: failure.NotYet, RetryAfter: pause, Summary: "waiting for Discord's rate limit"}
	}
	if err := sleep(ctx, max(pause, a.limits.overall.Reserve().Delay())); err != nil {
		return a.unreachable(err)
	}
	err := a.request(ctx, method, path, body, result)
	if f, ok := errors.AsType[*failure.Error](err); ok && f.Class == failure.Unsure {
		f.Class = failure.Retryable
	}
	return err
}

func (a *api) get(ctx context.Context, path string, result any) error {
	return a.call(ctx, http.MethodGet, path, nil, result)
}

func (a *api) unreachable(err error) error {
	return &failure.Error{Class: failure.NotYet, Summary: "no connection to Discord: " + wire.Describe(err, a.token)}
}

// now is Discord's time, to the second, as of its latest response. The local clock may be hours off.
func (a *api) now() time.Time { return time.Unix(a.clock.Load(), 0) }

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
