// Package wire holds the HTTP settings that lull's clients share. It also
// downloads files, and tells whether a request can have left the process.
package wire

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

// NewTransport returns a transport for talking to one service.
func NewTransport() *http.Transport {
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second, KeepAlive: 15 * time.Second}).DialContext,
		TLSHandshakeTimeout: 15 * time.Second,
		MaxIdleConnsPerHost: 128,
		// A send on a connection that a router has forgotten is unsure, so none is kept for long.
		IdleConnTimeout: 30 * time.Second,
	}
}

// Watch returns a context for one request, and a function that reports whether
// the request can have reached the server.
func Watch(ctx context.Context) (_ context.Context, left func() bool) {
	var connected atomic.Bool
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		// The transport asks for a second connection only if nothing was written to the first.
		GetConn: func(string) { connected.Store(false) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}), connected.Load
}

// Describe words an error without the request's URL, which may hold a secret, and without the secret.
func Describe(err error, secret string) string {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return Redact(err.Error(), secret)
}

// Redact removes a secret from text.
func Redact(text, secret string) string {
	if secret == "" {
		return text
	}
	return strings.ReplaceAll(text, secret, "[secret]")
}
