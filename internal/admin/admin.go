// Package admin serves lull's health checks, metrics and page, and takes the calls of hooks.
package admin

import (
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"lull/internal/crash"
	"lull/internal/health"
	"lull/store"
)

// Options configure the server.
type Options struct {
	Listen   string // empty for no server
	Token    string
	Version  string
	Database string // the path of the Store's file
	Store    *store.Store
	Facts    func() health.Facts
	TryNow   func() (Tried, error)
	Log      *slog.Logger
}

type server struct{ Options }

// Start serves until stop is called. If it cannot, it warns: the bot matters more than its page.
func Start(options Options) (stop func()) {
	if options.Listen == "" {
		return func() {}
	}
	listener, err := listen(options)
	if err != nil {
		options.Log.Warn("running without the admin server; check admin.listen", "error", err)
		return func() {}
	}
	options.Log.Info("serving the status page", "url", "http://"+listener.Addr().String())
	s := &server{options}
	web := &http.Server{
		Handler:        crashOnPanic(s.routes().ServeHTTP),
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       slog.NewLogLogger(options.Log.Handler(), slog.LevelWarn),
	}
	var serving sync.WaitGroup
	serving.Go(crash.Guarded(func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			options.Log.Warn("the admin server has stopped", "error", err)
		}
	}))
	return func() {
		_ = web.Close() // each request is one transaction, so there is nothing to drain
		serving.Wait()
	}
}

func listen(options Options) (net.Listener, error) {
	if options.Token == "" && !isLoopback(options.Listen) {
		return nil, errors.New("an address that other machines can reach needs admin.token")
	}
	return net.Listen("tcp", options.Listen)
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", healthz)
	mux.HandleFunc("GET /readyz", s.readyz)
	mux.HandleFunc("GET /health", s.private(s.health))
	mux.HandleFunc("GET /metrics", s.private(s.metrics))
	mux.HandleFunc("GET /{$}", s.private(s.page))
	mux.HandleFunc("POST /try-now", s.private(s.tryNow))
	mux.HandleFunc("POST /dead-letters/replay", s.private(s.replayAll))
	mux.HandleFunc("POST /dead-letters/{id}/replay", s.private(forID(s.replay)))
	mux.HandleFunc("POST /dead-letters/{id}/drop", s.private(forID(s.drop)))
	mux.HandleFunc("POST /tasks/{id}/run", s.private(s.callHook))
	mux.HandleFunc("POST /tasks/{id}/run-now", s.private(s.forTask(runTask)))
	mux.HandleFunc("POST /tasks/{id}/pause", s.private(s.forTask(pauseTask)))
	mux.HandleFunc("POST /tasks/{id}/resume", s.private(s.forTask(resumeTask)))
	mux.HandleFunc("POST /tasks/{id}/delete", s.private(s.forTask(deleteTask)))
	return s.protect(mux)
}

// crashOnPanic keeps net/http from swallowing a panic, except the one that is its way to end a response.
func crashOnPanic(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var aborted bool
		crash.Guarded(func() {
			defer func() {
				cause := recover()
				if aborted = cause == http.ErrAbortHandler; cause != nil && !aborted { //nolint:errorlint // as net/http compares it
					panic(cause)
				}
			}()
			next(w, r)
		})()
		if aborted {
			panic(http.ErrAbortHandler)
		}
	}
}

func databaseFailed(w http.ResponseWriter, err error) {
	http.Error(w, "The database failed: "+err.Error(), http.StatusInternalServerError)
}
