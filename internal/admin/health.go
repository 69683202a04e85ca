package admin

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"lull/bot/stats"
	"lull/internal/health"
)

type readiness struct {
	Ready     bool             `json:"ready"`
	Platforms []stats.Platform `json:"platforms"`
}

func healthz(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

func (s *server) readyz(w http.ResponseWriter, r *http.Request) {
	answer := readiness{Ready: true}
	for _, platform := range s.Facts().Platforms {
		if !s.authorized(r) {
			platform.Error = ""
		}
		answer.Ready = answer.Ready && platform.State.Ready()
		answer.Platforms = append(answer.Platforms, platform)
	}
	w.Header().Set("Content-Type", "application/json")
	if !answer.Ready {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the client has left
}

// Standing is how a running lull says that it stands.
type Standing struct {
	health.Report
	Platforms []stats.Platform `json:"platforms"`
	Database  string           `json:"database"`
}

func (s *server) health(w http.ResponseWriter, _ *http.Request) {
	facts := s.Facts()
	answer := Standing{Report: health.Check(s.Store, facts), Platforms: facts.Platforms, Database: s.Database}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the client has left
}

// Ask asks the server at an address how it stands. One that refuses the token,
// or is an older lull, gives only its Platforms.
func Ask(ctx context.Context, address, token string) (answer Standing, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err = answer.fetch(ctx, "http://"+address+"/health", token); err != nil {
		err = answer.fetch(ctx, "http://"+address+"/readyz", token)
	}
	return answer, err
}

func (s *Standing) fetch(ctx context.Context, url, token string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.SetBasicAuth("", token)
	// A bare transport takes the token through no proxy and no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(s)
}
