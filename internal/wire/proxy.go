package wire

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"

	"lull/internal/crash"
)

// Dial opens a plain connection to the host of an http or https URL, through
// the proxy that a transport from NewTransport would use for it. It is for
// protocols that the transport does not speak, such as WebSocket.
func Dial(ctx context.Context, transport *http.Transport, target *url.URL) (net.Conn, error) {
	via, err := transport.Proxy(&http.Request{URL: target})
	if err != nil {
		return nil, err
	}
	if via == nil {
		return transport.DialContext(ctx, "tcp", hostPort(target))
	}
	switch via.Scheme {
	case "socks5", "socks5h": // with either, the proxy resolves the name
		dialer, err := proxy.FromURL(via, dialFunc(transport.DialContext))
		if err != nil {
			return nil, err
		}
		return dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", hostPort(target))
	case "http", "https":
		return dialTunnel(ctx, transport, via, hostPort(target))
	default:
		return nil, fmt.Errorf("the proxy's scheme is %q; use http, https, socks5 or socks5h", via.Scheme)
	}
}

func hostPort(u *url.URL) string {
	usualPorts := map[string]string{"http": "80", "https": "443"}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usualPorts[u.Scheme]))
}

// dialFunc is a proxy.Dialer and a proxy.ContextDialer.
type dialFunc func(ctx context.Context, network, address string) (net.Conn, error)

func (f dialFunc) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	return f(ctx, network, address)
}

func (f dialFunc) Dial(network, address string) (net.Conn, error) {
	return f(context.Background(), network, address)
}

// dialTunnel goes through an HTTP proxy.
func dialTunnel(ctx context.Context, transport *http.Transport, via *url.URL, address string) (net.Conn, error) {
	socket, err := transport.DialContext(ctx, "tcp", hostPort(via))
	if err != nil {
		return nil, fmt.Errorf("cannot reach the proxy: %w", err)
	}
	stopWatching := context.AfterFunc(ctx, crash.Guarded(func() { _ = socket.Close() }))
	defer stopWatching()

	conn := socket
	if via.Scheme == "https" {
		config := cmp.Or(transport.TLSClientConfig, &tls.Config{}).Clone()
		config.ServerName = via.Hostname()
		conn = tls.Client(socket, config)
	}
	if err := requestTunnel(conn, via.User, address); err != nil {
		_ = socket.Close()
		return nil, fmt.Errorf("the proxy made no tunnel: %w", err)
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The buffer takes nothing from the tunnel, in which the client speaks first.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d", response.StatusCode)
	}
	return nil
}
