package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/bot/failure"
	"lull/internal/pause"
	"lull/internal/upload"
	"lull/internal/wire"
)

const (
	requestLimit = 20 * time.Second
	shortPause   = 10 * time.Second // a rate limit that is worth sitting out
)

// api makes REST requests.
type api struct {
	token     string
	host      string
	transport *http.Transport
	limits    *limits
	clock     atomic.Int64 // Unix time of the latest response, by Discord's clock
	created   time.Time
	born      atomic.Uint64 // created, as an ID by Discord's clock
	firstPost atomic.Uint64 // the ID of the first message that this process has posted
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
	options := []discordgo.RequestOption{discordgo.WithContext(ctx)}
	if form, isForm := body.(*upload.Form); isForm { // the library's own form would be a copy of the file
		body = nil
		options = append(options, func(config *discordgo.RequestConfig) {
			form.Attach(config.Request)
			config.Client.Timeout = form.Timeout()
		})
	}
	answer, err := e.library().Request(method, discordgo.EndpointAPI+path, body, options...)
	a.noteHeaders(route(method, path), e.header)
	if e.status >= http.StatusBadRequest {
		refused := readRefusal(e.status, e.header, answer)
		if refused.Global {
			a.limits.pause(everyRoute, refused.cause.RetryAfter)
		}
		a.limits.pause(route(method, path), refused.cause.RetryAfter)
		return refused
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

func (a *api) noteHeaders(route string, header http.Header) {
	date, err := http.ParseTime(header.Get("Date"))
	if err == nil {
		a.clock.Store(date.Unix())
		latest := date.Add(time.Second) // the header leaves out the fraction
		a.born.Store(uint64(firstIDAt(latest.Add(-time.Since(a.created)))))
	}
	if header.Get("X-RateLimit-Remaining") == "0" {
		a.limits.pause(route, seconds(header.Get("X-RateLimit-Reset-After")))
	}
}

// paced makes a request within the rate limits. It does not wait for a route
// that is used up, because its caller has other chats to serve.
func (a *api) paced(ctx context.Context, method, path string, body, result any) error {
	if wait := a.limits.paused(route(method, path)); wait > 0 {
		return &failure.Error{Class: failure.NotYet, RetryAfter: wait, Summary: "waiting for Discord's rate limit"}
	}
	if err := sleep(ctx, a.limits.overall.Reserve().Delay()); err != nil {
		return a.unreachable(err)
	}
	return a.request(ctx, method, path, body, result)
}

// call is paced for a request that is safe to repeat, so an unsure outcome becomes retryable.
func (a *api) call(ctx context.Context, method, path string, body, result any) error {
	err := a.paced(ctx, method, path, body, result)
	if f, ok := errors.AsType[*failure.Error](err); ok && f.Class == failure.Unsure {
		f.Class = failure.Retryable
	}
	return err
}

func (a *api) get(ctx context.Context, path string, result any) error {
	return a.call(ctx, http.MethodGet, path, nil, result)
}

// getPatiently sits out short rate limits, for a caller that keeps no other chat waiting.
func (a *api) getPatiently(ctx context.Context, path string, result any) error {
	giveUp := time.Now().Add(shortPause)
	for {
		err := a.get(ctx, path, result)
		wait := askedPause(err)
		if wait == 0 || wait > time.Until(giveUp) {
			return err
		}
		if err := sleep(ctx, wait); err != nil {
			return a.unreachable(err)
		}
	}
}

func (a *api) unreachable(err error) error {
	return &failure.Error{Class: failure.NotYet, Summary: "no connection to Discord: " + wire.Describe(err, a.token)}
}

// now is Discord's time, to the second, as of its latest response. The local clock may be hours off.
func (a *api) now() time.Time { return time.Unix(a.clock.Load(), 0) }

// skew is how far Discord's clock is ahead of the local one. Its responses are too coarse to show a small difference.
func (a *api) skew() time.Duration {
	return snowflake(a.born.Load()).time().Sub(a.created).Truncate(2 * time.Second)
}

// birth returns the ID at which this process began. lull's posts with lower IDs are an earlier process's.
func (a *api) birth() snowflake {
	firstPost := cmp.Or(snowflake(a.firstPost.Load()), lastID)
	return min(snowflake(a.born.Load()), firstPost)
}

func sleep(ctx context.Context, d time.Duration) error {
	pause.Sleep(ctx, d)
	return ctx.Err()
}
