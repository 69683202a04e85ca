package discord

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"lull/bot/failure"
	"lull/internal/testkit/conformance"
	fake "lull/internal/testkit/fakediscord"
	"lull/internal/wire"
)

var proxySchemes = []string{"http", "https", "socks5", "socks5h"}

// behindProxy leaves the adapter no way out but a proxy. It knows the fake by a name that only the proxy resolves.
func (h *harness) behindProxy(proxy *url.URL, secure bool) {
	trusted := h.server.Twin(true)
	address := h.server.URL
	if secure {
		address = trusted.URL
	}
	h.platform.api.host = strings.Replace(address, "127.0.0.1", "example.com", 1) // the name on httptest's certificate
	transport := h.platform.api.transport
	transport.Proxy = http.ProxyURL(proxy)
	transport.TLSClientConfig = trusted.Client().Transport.(*http.Transport).TLSClientConfig
	dial := transport.DialContext
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != proxy.Host {
			h.t.Errorf("%s was dialled past the proxy", address)
			return nil, net.ErrClosed
		}
		return dial(ctx, network, address)
	}
}

func TestEveryConnectionGoesThroughTheProxy(t *testing.T) {
	for _, scheme := range proxySchemes {
		for _, secure := range []bool{true, false} {
			t.Run(fmt.Sprint(scheme, " secure=", secure), func(t *testing.T) {
				h := newHarness(t)
				h.behindProxy(fake.NewProxy(t, scheme), secure)
				ended := h.connected()
				h.server.Drop()
				<-ended
				h.listen()
				h.expectRequests(fake.Resume, 1)
				h.SendFile("a.txt", []byte("content"))
				if got, err := conformance.Download(t, h.platform, h.inbox.Messages(t, 2)[1].Files[0], 100); string(got) != "content" {
					t.Errorf("fetched %q, %v", got, err)
				}
				if _, err := h.platform.Send(t.Context(), hello()); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func TestAProxyThatRefusesIsNoConnection(t *testing.T) {
	const password = "mistyped"
	for _, scheme := range proxySchemes {
		t.Run(scheme, func(t *testing.T) {
			h := newHarness(t)
			proxy := fake.NewProxy(t, scheme)
			proxy.User = url.UserPassword("ada", password)
			h.behindProxy(proxy, true)
			_, sendErr := h.platform.Send(t.Context(), hello())
			_ = expectClass(t, sendErr, failure.NotYet)
			target, _ := url.Parse(h.platform.api.host)
			_, dialErr := wire.Dial(t.Context(), h.platform.api.transport, target)
			if dialErr == nil || strings.Contains(fmt.Sprint(sendErr, dialErr), password) {
				t.Errorf("a send gives %v, and a dial %v", sendErr, dialErr)
			}
		})
	}
}
