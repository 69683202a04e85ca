package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"code.dny.dev/ssrf"

	"lull/internal/document"
)

// These tests dial only their own servers. Any other address is only judged.

func TestWhichAddressesAreRefused(t *testing.T) {
	check := newGuard(nil).public.Safe
	for address, want := range map[string]error{
		"127.0.0.1:80": errPrivate, "0.0.0.0:80": errPrivate, "10.0.0.1:443": errPrivate, "172.16.0.1:80": errPrivate,
		"192.168.1.1:80": errPrivate, "169.254.1.1:80": errPrivate, "100.64.0.1:80": errPrivate, "[::1]:80": errPrivate,
		"[fd00::1]:80": errPrivate, "[fe80::1%eth0]:80": errPrivate, "[::ffff:10.0.0.1]:80": errPrivate, "11.0.0.1:22": errPort,
	} {
		if got := explain(check("tcp4", address, nil)); !errors.Is(got, want) {
			t.Errorf("%s: %v", address, got)
		}
	}
	if err := check("tcp4", "11.0.0.1:443", nil); err != nil {
		t.Errorf("a public address is refused: %v", err)
	}
}

func TestAPrivateAddressIsNeverDialled(t *testing.T) {
	private := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the private server was reached") })
	byName := strings.Replace(private, "127.0.0.1", "localhost", 1)
	redirecting := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, byName, http.StatusFound) })
	for address, listed := range map[string][]string{private: nil, byName: {"127.0.0.1"}, redirecting: {"127.0.0.1"}} {
		g := newGuard(listed)
		_, err := read(t, newPageReader(g, nil, t.TempDir()), address)
		expectError(t, err, "tools.private_hosts")

		*g.public = *ssrf.New(ssrf.WithAnyPort()) // so that the address, and not the test's port, is the reason
		_, err = read(t, newPageReader(g, nil, t.TempDir()), address)
		expectError(t, err, errPrivate.Error())
	}
}

func TestAProxyIsUsedForPublicAddressesOnly(t *testing.T) {
	proxy, _ := url.Parse(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/onward" {
			http.Redirect(w, r, "http://private.example/", http.StatusFound)
			return
		}
		fmt.Fprint(w, "<p>proxied "+r.URL.Host)
	}))
	g := newGuard([]string{"listed.example"})
	g.unchecked.Proxy = http.ProxyURL(proxy)
	g.lookUp = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		public := netip.MustParseAddr("::ffff:11.0.0.1")
		switch host {
		case "public.example":
			return []netip.Addr{public}, nil
		case "private.example":
			return []netip.Addr{public, netip.MustParseAddr("10.0.0.1")}, nil
		default:
			return nil, &net.DNSError{IsNotFound: true}
		}
	}
	for address, want := range map[string]string{
		"http://public.example/":       "proxied public.example",
		"http://Listed.example:81/":    "proxied Listed.example:81",
		"http://public.example:81/":    errPort.Error(),
		"http://private.example/":      errPrivate.Error(),
		"http://public.example/onward": errPrivate.Error(),
		"http://intranet.example/":     "the site's name cannot be found",
	} {
		got, err := read(t, newPageReader(g, document.NewReader(), t.TempDir()), address)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q", address, got)
		}
	}
}
