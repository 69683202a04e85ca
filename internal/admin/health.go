package admin

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"lull/bot"
)

type readiness struct {
	Ready     bool                 `json:"ready"`
	Platforms []bot.PlatformStatus `json:"platforms"`
}

func healthz(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

func (s server) readyz(w http.ResponseWriter, r *http.Request) {
	answer := readiness{Ready: true}
	for _, platform := range s.Stats().Platforms {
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

// Platforms asks the server at an address how its platforms stand.
func Platforms(ctx context.Context, address, token string) ([]bot.PlatformStatus, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/readyz", nil)
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth("", token)
	// A bare transport takes the token through no proxy and no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer readiness
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer)
	return answer.Platforms, err
}
