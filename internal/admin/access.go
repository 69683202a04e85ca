package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

const securityPolicy = "default-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// protect keeps other sites that are open in the operator's browser away from every route.
func (s *server) protect(next http.Handler) http.HandlerFunc {
	next = http.NewCrossOriginProtection().Handler(next)
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", securityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// Any site can point a name of its own at 127.0.0.1.
		if s.Token == "" && !isLoopback(r.Host) {
			http.Error(w, "Open this as localhost, or set admin.token to use another host name.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	}
}

func isLoopback(hostPort string) bool {
	host := strings.ToLower((&url.URL{Host: hostPort}).Hostname())
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}

func (s *server) private(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !s.authorized(r) {
			w.Header().Set("WWW-Authenticate", `Basic realm="lull", charset="UTF-8"`)
			http.Error(w, "Give admin.token as the password, with any user name, or as a bearer token.", http.StatusUnauthorized)
			return
		}
		next(w, r)
	}
}

func (s *server) authorized(r *http.Request) bool {
	_, given, _ := r.BasicAuth()
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		given = token
	}
	// Comparing digests hides the token's length too.
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(s.Token))
	return s.Token == "" || subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
