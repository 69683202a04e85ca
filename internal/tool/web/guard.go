package web

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"code.dny.dev/ssrf"

	"lull/internal/wire"
)

const maxHeaderBytes = 64 << 10

var (
	errPrivate   = errors.New("the address is private, or leads to one that is; only lull's owner can allow it, in tools.private_hosts")
	errPort      = errors.New("only ports 80 and 443 are read, unless lull's owner lists the host in tools.private_hosts")
	errRedirects = errors.New("the site redirects without end")
)

// guard is a transport that refuses private addresses. It sees each redirect as
// a request of its own.
type guard struct {
	privateHosts []string
	public       *ssrf.Guardian
	checked      *http.Transport // checks the very address that it dials
	unchecked    *http.Transport // for a listed host, and for a proxy
	lookUp       func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func newGuard(privateHosts []string) *guard {
	g := &guard{
		privateHosts: privateHosts,
		public:       ssrf.New(),
		checked:      newPageTransport(),
		unchecked:    newPageTransport(),
		lookUp:       net.DefaultResolver.LookupNetIP,
	}
	g.checked.Proxy = nil
	g.checked.DialContext = (&net.Dialer{Control: g.public.Safe, Timeout: downloadTime}).DialContext
	return g
}

func newPageTransport() *http.Transport {
	transport := wire.NewTransport()
	transport.DisableKeepAlives = true
	transport.MaxResponseHeaderBytes = maxHeaderBytes
	return transport
}

func (g *guard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.listed(request.URL.Hostname()) {
		return g.unchecked.RoundTrip(request)
	}
	proxy, err := g.unchecked.Proxy(request)
	if err != nil {
		return nil, err
	}
	if proxy == nil {
		return g.checked.RoundTrip(request)
	}
	if err := g.checkForProxy(request.Context(), request.URL); err != nil {
		return nil, err
	}
	return g.unchecked.RoundTrip(request)
}

func (g *guard) listed(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.String()
	}
	return slices.ContainsFunc(g.privateHosts, func(listed string) bool {
		return strings.EqualFold(strings.TrimSuffix(listed, "."), strings.TrimSuffix(host, "."))
	})
}

// checkForProxy resolves the name here, since a proxy does the dialling. A name
// that cannot be resolved here is refused. One that answers the proxy
// differently a moment later cannot be caught.
func (g *guard) checkForProxy(ctx context.Context, address *url.URL) error {
	ips, err := g.lookUp(ctx, "ip", address.Hostname())
	if err != nil {
		return err
	}
	for _, ip := range ips {
		if err := g.public.SafeAddr(ip.Unmap()); err != nil {
			return err
		}
	}
	if !slices.Contains([]string{"", "80", "443"}, address.Port()) {
		return ssrf.ErrProhibitedPort
	}
	return nil
}

// explain words a failed request without its address, and without what the
// site said, which is strangers' text.
func explain(err error) error {
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP), errors.Is(err, ssrf.ErrInvalidHostPort):
		return errPrivate
	case errors.Is(err, ssrf.ErrProhibitedPort):
		return errPort
	case errors.Is(err, errRedirects):
		return errRedirects
	case errors.Is(err, errLeavesOpenHosts):
		return errLeavesOpenHosts
	case errors.Is(err, context.DeadlineExceeded):
		return errTooSlow
	case unknownHost:
		return errors.New("the site's name cannot be found")
	case badCertificate:
		return errors.New("the site's certificate is not valid")
	default:
		return errors.New("the connection to the site failed")
	}
}
