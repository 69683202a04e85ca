package fakediscord

import (
	"encoding/base64"
	"encoding/binary"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"lull/internal/crash"
)

const (
	proxyUser     = "ada"
	proxyPassword = "p@ss word"
)

// NewProxy starts a proxy that wants a password and reaches only loopback. The
// scheme is http, https, socks5 or socks5h. With https it has httptest's certificate.
func NewProxy(t testing.TB, scheme string) *url.URL {
	server := httptest.NewUnstartedServer(http.HandlerFunc(serveProxy))
	t.Cleanup(server.Close)
	switch scheme {
	case "http":
		server.Start()
	case "https":
		server.StartTLS()
	default:
		go crash.Guarded(func() { acceptSOCKS(server.Listener) })()
	}
	return &url.URL{Scheme: scheme, Host: server.Listener.Addr().String(), User: url.UserPassword(proxyUser, proxyPassword)}
}

// dialLoopback takes any host's name for this machine's.
func dialLoopback(_, address string) (net.Conn, error) {
	_, port, _ := net.SplitHostPort(address)
	return net.Dial("tcp", net.JoinHostPort("127.0.0.1", port))
}

func serveProxy(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(proxyUser+":"+proxyPassword)) {
		w.WriteHeader(http.StatusProxyAuthRequired)
		return
	}
	if r.Method != http.MethodConnect {
		transport := &http.Transport{Dial: dialLoopback, DisableKeepAlives: true}
		(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: transport}).ServeHTTP(w, r)
		return
	}
	client, _, err := http.NewResponseController(w).Hijack()
	if err == nil {
		relay(client, r.Host, "HTTP/1.1 200\r\n\r\n")
	}
}

// relay joins a client to an address, once it has told it so.
func relay(client net.Conn, address, success string) {
	defer func() { _ = client.Close() }()
	target, err := dialLoopback("tcp", address)
	if err != nil {
		return
	}
	_, _ = io.WriteString(client, success)
	go crash.Guarded(func() {
		_, _ = io.Copy(target, client)
		_ = target.Close()
	})()
	_, _ = io.Copy(client, target)
}

func acceptSOCKS(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go crash.Guarded(func() { serveSOCKS(client) })()
	}
}

// serveSOCKS follows RFC 1928 and RFC 1929.
func serveSOCKS(client net.Conn) {
	const (
		wantPassword = "\x05\x02"
		goodPassword = "\x01\x00"
		connected    = "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"
		hostByName   = 3
	)
	defer func() { _ = client.Close() }()
	read := func(n int) []byte {
		field := make([]byte, n)
		_, _ = io.ReadFull(client, field)
		return field
	}
	readCounted := func() string { return string(read(int(read(1)[0]))) }

	read(1)       // version
	readCounted() // ways to authenticate
	_, _ = io.WriteString(client, wantPassword)
	read(1) // version
	credentials := []string{readCounted(), readCounted()}
	if strings.Join(credentials, ":") != proxyUser+":"+proxyPassword {
		return
	}
	_, _ = io.WriteString(client, goodPassword)
	read(3) // version, command, reserved
	addressType := read(1)[0]
	if addressType == hostByName {
		readCounted()
	} else {
		read(net.IPv4len)
	}
	port := binary.BigEndian.Uint16(read(2))
	relay(client, ":"+strconv.Itoa(int(port)), connected)
}
