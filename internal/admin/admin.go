// Package admin serves lull's health checks, metrics and page.
package admin

import (
	"log/slog"

	"lull/bot"
	"lull/store"
)

// Options configure the server.
type Options struct {
	Listen  string // empty for no server
	Token   string
	Version string
	Store   *store.Store
	Stats   func() bot.Stats
	Log     *slog.Logger
}

// Start serves until stop is called.
func Start(Options) (stop func()) { return func() {} }
