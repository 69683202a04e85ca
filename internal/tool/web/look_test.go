package web

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"lull/bot/failure"
	"lull/internal/document"
)

func TestALookHasTheGuardsOfARead(t *testing.T) {
	unlisted := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a host that is not listed was reached") })
	listed := serve(t, http.RedirectHandler(unlisted, http.StatusFound).ServeHTTP)
	look := Look([]string{"localhost"}, document.NewReader(), "")
	for _, address := range []string{unlisted, strings.Replace(listed, "127.0.0.1", "localhost", 1)} {
		_, err := look(t.Context(), address, time.Now())
		expectError(t, err, "tools.private_hosts")
		if class := failure.From(err, failure.Retryable).Class; class != failure.Permanent {
			t.Errorf("the refusal of %s is %v", address, class)
		}
	}
}

func TestALookTakesNoBrokenPageForAChange(t *testing.T) {
	look := Look([]string{"127.0.0.1"}, document.NewReader(), "")
	for why, page := range map[string]http.HandlerFunc{
		"503": func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "Back soon", http.StatusServiceUnavailable)
		},
		"broke off": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "9000")
			content("text/plain", stew)(w, r)
		},
	} {
		_, err := look(t.Context(), serve(t, page), time.Now())
		expectError(t, err, why)
	}
}
