package admin

import (
	"encoding/base64"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"lull/bot/stats"
	"lull/internal/crash"
	"lull/internal/health"
)

func TestStart(t *testing.T) {
	s := newSite(t, "")
	var log strings.Builder
	start := func(address string) (stop func()) {
		log.Reset()
		return Start(Options{Listen: address, Log: slog.New(slog.NewTextHandler(&log, nil)), Store: s.db, Facts: func() health.Facts { return *s.facts.Load() }})
	}
	start("")()
	if log.Len() > 0 {
		t.Errorf("off, yet it logged %s", &log)
	}
	start("0.0.0.0:0")()
	wantText(t, log.String(), "WARN", "needs admin.token")

	stop := start("127.0.0.1:0")
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(log.String())
	start(address)()
	wantText(t, log.String(), "WARN", "running without the admin server")
	if got, err := Ask(t.Context(), address, ""); err != nil || len(got.Platforms) != 2 || got.Level != health.Well {
		t.Errorf("got %v, %v", got, err)
	}
	stop()
	freed, err := net.Listen("tcp", address)
	check(t, err)
	check(t, freed.Close())
}

func TestReadiness(t *testing.T) {
	s := newSite(t, "")
	for state, want := range map[stats.State]int{stats.Listening: 200, stats.Standby: 200, stats.Connecting: 503, stats.Unreachable: 503, stats.Stopped: 503} {
		s.setDiscord(state, "why")
		ready, alive := s.request("GET /readyz"), s.request("GET /healthz")
		if ready.code != want || alive.code != 200 {
			t.Errorf("%s: readyz %d, healthz %d", state, ready.code, alive.code)
		}
		wantText(t, ready.body, `{"platform":"discord","state":"`+string(state)+`","error":"why"}`)
	}
}

func TestWithoutTokenOnlyLoopbackNamesAreServed(t *testing.T) {
	s := newSite(t, "")
	for want, hosts := range map[int][]string{
		200: {"localhost", "LocalHost:8787", "lull.localhost:1", "127.0.0.1", "127.8.9.1:80", "[::1]", "[::1]:8787"},
		403: {"lull.example", "localhost.example", "notlocalhost", "127.0.0.1.example", "192.0.2.1:8787", "0.0.0.0"},
	} {
		for _, host := range hosts {
			for _, path := range []string{"/", "/health", "/healthz", "/readyz", "/metrics"} {
				if got := s.request("GET "+path, "Host: "+host).code; got != want {
					t.Errorf("%s as %s: got %d, want %d", path, host, got, want)
				}
			}
		}
	}
}

func TestToken(t *testing.T) {
	s := newSite(t, "sesame")
	s.setDiscord(stats.Unreachable, "private detail")
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	for authorization, valid := range map[string]bool{
		"Bearer sesame": true, "bearer sesame": true, basic("anyone:sesame"): true, basic(":sesame"): true,
		"": false, "Bearer": false, "Bearer sesam": false, "sesame": false, basic("sesame:"): false,
	} {
		headers := []string{"Authorization: " + authorization, "Host: pi.example"}
		for _, line := range []string{
			"GET /", "GET /health", "GET /metrics", "POST /dead-letters/1/replay", "POST /dead-letters/1/drop", "POST /dead-letters/replay?through=1",
		} {
			got := s.request(line, headers...)
			if challenged := got.code == 401 && got.header.Get("WWW-Authenticate") != ""; challenged == valid || valid && got.code != 200 {
				t.Errorf("%s with %q: got %d", line, authorization, got.code)
			}
		}
		ready := s.request("GET /readyz", headers...)
		if ready.code != 503 || strings.Contains(ready.body, "private detail") != valid || s.request("GET /healthz", headers...).code != 200 {
			t.Errorf("the checks with %q: got %+v", authorization, ready)
		}
	}
}

func TestOtherSitesCannotPostOrFrame(t *testing.T) {
	s := newSite(t, "")
	s.bury("hello", "HTTP 400")
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://other.example"} {
		if got := s.request("POST /dead-letters/1/drop", header).code; got != 403 {
			t.Errorf("%s: got %d", header, got)
		}
	}
	if got := s.request("GET /dead-letters/1/drop").code; got != 405 || s.status().DeadLetters != 1 {
		t.Errorf("GET got %d, leaving %+v", got, s.status())
	}
	for _, path := range []string{"/", "/metrics", "/missing"} {
		header := s.request("GET " + path).header
		wantText(t, header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
		wantText(t, header.Get("X-Content-Type-Options"), "nosniff")
		wantText(t, header.Get("Cache-Control"), "no-store")
	}
}

func TestPanicEndsTheProcess(t *testing.T) {
	if os.Getenv("LULL_TEST_PANIC") != "" {
		crashOnPanic(func(http.ResponseWriter, *http.Request) { panic("in a handler") })(nil, nil)
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "LULL_TEST_PANIC=1")
	output, err := child.CombinedOutput()
	if child.ProcessState.ExitCode() != crash.ExitStatus {
		t.Fatalf("%v: %s", err, output)
	}
	wantText(t, string(output), "in a handler", "TestPanicEndsTheProcess.func1")
}

func TestAbortEndsOnlyTheResponse(t *testing.T) {
	s := httptest.NewServer(crashOnPanic(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer s.Close()
	if response, err := s.Client().Get(s.URL); err == nil {
		response.Body.Close()
		t.Errorf("got %s", response.Status)
	}
}
