package painter

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"code.dny.dev/ssrf"

	"lull/internal/wire"
)

var errPrivate = errors.New("its address is private, and is not that of base_url")

// guard is a transport that gives the key and the headers only to the configured server, and reaches
// no other private address. It sees each redirect as a request of its own.
type guard struct {
	home      *url.URL
	options   Options
	public    *ssrf.Guardian
	checked   *http.Transport // checks the very address that it dials
	unchecked *http.Transport // for the configured server, and for a proxy
	lookUp    func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newGuard(home *url.URL, options Options) *guard {
	g := &guard{home: home, options: options, public: ssrf.New(ssrf.WithAnyPort()), lookUp: net.DefaultResolver.LookupNetIP}
	g.unchecked = wire.NewTransport()
	// On a reused connection that had died, a request that was never served would count as unsure.
	// DisableKeepAlives would also ask the server to hang up, which can cut off a reply that comes early.
	g.unchecked.MaxIdleConnsPerHost = -1
	g.checked = g.unchecked.Clone()
	g.checked.Proxy = nil
	g.checked.DialContext = (&net.Dialer{Control: g.public.Safe, Timeout: 15 * time.Second}).DialContext
	return g
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "lull")
	request.Header.Del("Referer") // it may hold a signed address
	if origin(request.URL) == origin(g.home) {
		if g.options.APIKey != "" {
			request.Header.Set("Authorization", "Bearer "+g.options.APIKey)
		}
		for name, value := range g.options.Headers {
			request.Header.Set(name, value)
		}
		return g.unchecked.RoundTrip(request)
	}
	request.Header.Del("Authorization")
	response, err := g.abroad(request)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return nil, errPrivate
	}
	return response, err
}

func (g *guard) abroad(request *http.Request) (*http.Response, error) {
	proxy, err := g.unchecked.Proxy(request)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.checked.RoundTrip(request)
	}
	// The proxy does the dialling, so the name has to be judged here.
	addresses, err := g.lookUp(request.Context(), "ip", request.URL.Hostname())
	if err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if err := g.public.SafeAddr(address.Unmap()); err != nil {
			return nil, err
		}
	}
	return g.unchecked.RoundTrip(request)
}

// origin includes the port, because another port of the same machine is another service.
func origin(address *url.URL) string {
	port := cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	return address.Scheme + "://" + net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}
