package mcp

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/failure"
	"lull/internal/wire"
)

// endpoint carries a session over HTTP.
type endpoint struct {
	server     *Server
	farewell   time.Duration // for the request that ends a session
	transport  *http.Transport
	connection sdk.Connection

	movedTo    atomic.Pointer[url.URL]
	lastStatus atomic.Int32 // of the latest POST; 0 if it had no answer
	flooded    atomic.Bool
}

func newEndpoint(server *Server, farewell time.Duration) *endpoint {
	transport := wire.NewTransport()
	// A call on a kept connection that has just been closed would have an unknown outcome.
	transport.DisableKeepAlives = true
	return &endpoint{server: server, farewell: farewell, transport: transport}
}

func (e *endpoint) Connect(ctx context.Context) (_ sdk.Connection, err error) {
	client := &http.Client{
		Transport:     e,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	streamable := &sdk.StreamableClientTransport{Endpoint: e.server.URL, HTTPClient: client, DisableStandaloneSSE: true}
	e.connection, err = streamable.Connect(ctx)
	return e.connection, err
}

func (e *endpoint) Close() error {
	if e.connection == nil {
		return nil
	}
	return e.connection.Close()
}

func (e *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	if sent := claim(request.Context()); sent != nil {
		return e.deliver(request, sent)
	}
	if request.Method == http.MethodDelete {
		ctx, cancel := context.WithTimeout(request.Context(), e.farewell)
		defer cancel() // nobody reads this answer's body
		return e.send(ctx, request)
	}
	response, err := e.send(request.Context(), request)
	if err != nil || !e.follow(response) {
		return response, err
	}
	response.Body.Close()
	return e.send(request.Context(), request)
}

// deliver sends a call, which is never redirected.
func (e *endpoint) deliver(request *http.Request, sent *delivery) (*http.Response, error) {
	ctx, left := wire.Watch(request.Context())
	response, err := e.send(ctx, request)
	sent.left.Store(err == nil || left())
	if err == nil {
		sent.status.Store(int32(response.StatusCode))
	}
	return response, err
}

// follow moves the session to another path of the same server. Many redirect
// /mcp to /mcp/, and the handshake meets that before any call does.
func (e *endpoint) follow(response *http.Response) bool {
	from := response.Request.URL
	to, err := response.Location()
	if err != nil || !keepsMethod(response.StatusCode) || to.Scheme != from.Scheme || to.Host != from.Host {
		return false
	}
	e.movedTo.Store(to)
	return true
}

func keepsMethod(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func (e *endpoint) send(ctx context.Context, original *http.Request) (*http.Response, error) {
	request := original.Clone(ctx)
	if original.GetBody != nil {
		request.Body, _ = original.GetBody() // it only rewinds bytes in memory
	}
	if moved := e.movedTo.Load(); moved != nil {
		request.URL = moved
	}
	for name, value := range e.server.Headers {
		if request.Header.Get(name) == "" || http.CanonicalHeaderKey(name) == "Authorization" {
			request.Header.Set(name, value)
		}
	}
	response, err := e.transport.RoundTrip(request)
	status := 0
	if err == nil {
		status = response.StatusCode
		response.Body = e.condensed(ctx, response)
	}
	if request.Method == http.MethodPost {
		e.lastStatus.Store(int32(status))
	}
	return response, err
}

func (e *endpoint) explain() *failure.Error {
	status := int(e.lastStatus.Load())
	answered := fmt.Sprintf("the server answered HTTP %d", status)
	switch {
	case e.flooded.Load():
		return &failure.Error{Summary: errFlood.Error()}
	case status < http.StatusMultipleChoices:
		return nil
	case status < http.StatusBadRequest:
		return &failure.Error{Summary: answered + ", so it is at another address"}
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return &failure.Error{Summary: answered + ", so the key in its headers is missing or wrong"}
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return &failure.Error{Summary: answered + ", so this may not be its MCP address, which often ends in /mcp"}
	default:
		return &failure.Error{Summary: answered}
	}
}
