// Package config reads lull's settings from a YAML file and the environment.
package config

import (
	"log/slog"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Config holds every setting, checked and with its default filled in.
// docs/configuration.md describes them.
type Config struct {
	Path string // the file that was read, or empty

	Database  string
	Telegram  Telegram
	Discord   Discord
	Model     Model
	Debounce  Debounce
	Groups    struct{ Context int }
	Lease     struct{ TTL time.Duration }
	Retry     struct{ Schedule []time.Duration }
	Shutdown  struct{ Timeout time.Duration }
	Retention struct{ History time.Duration }
	Limits    Limits
	Admin     struct{ Listen, Token string }
	Log       Log
}

// Everyone stands in an allow list for all IDs.
const Everyone = "everyone"

// Platform is what Telegram and Discord both have. One without a token is off.
type Platform struct {
	Token  string // without Discord's "Bot " prefix
	APIURL string // scheme and host
	Allow  []string
	Owners []string
}

// Telegram is the telegram section.
type Telegram struct {
	Platform
	WhenUnsure string // "ask" or "resend"
	Drafts     bool
	SendRate   int
}

// Discord is the discord section.
type Discord struct {
	Platform
	CatchUp time.Duration
}

// Model is the model section.
type Model struct {
	Endpoint
	Fallback      []Endpoint
	Choices       []Endpoint
	Transcription Endpoint // off without a name

	SystemPrompt  string
	MaxTokens     int
	ContextTokens int
	Temperature   *float64
	Timeout       time.Duration
	Concurrency   int
}

// Debounce is the debounce section.
type Debounce struct {
	Quiet       time.Duration
	MaxWait     time.Duration
	MaxRestarts int
	HeadStart   bool
}

// Limits is the limits section.
type Limits struct {
	RepliesPerDay  int
	TokensPerMonth int64
	WaitingChars   int
	FileMB         int
}

// Log is the log section.
type Log struct {
	Level  slog.Level
	Format string // "text" or "json"
}

// Endpoint is one model on an OpenAI-compatible server.
type Endpoint struct {
	BaseURL string // without a trailing slash
	Name    string // empty for the server's first model
	APIKey  string
}

// Local reports whether the server is on this machine or its private network.
func (e Endpoint) Local() bool {
	address, err := url.Parse(e.BaseURL)
	if err != nil {
		return false
	}
	host := strings.ToLower(address.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	// A name without a dot is localhost, or a neighbour such as another container.
	return host != "" && !strings.Contains(host, ".") ||
		strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}

const day = 24 * time.Hour

// defaults leaves out what depends on the environment or on other keys.
func defaults() *Config {
	c := &Config{
		Telegram: Telegram{Platform: Platform{APIURL: "https://api.telegram.org"}, WhenUnsure: "ask", SendRate: 30},
		Discord:  Discord{Platform: Platform{APIURL: "https://discord.com"}, CatchUp: day},
		Model: Model{
			SystemPrompt: "You are a helpful assistant in a chat. Answer briefly, in the language you are addressed in.",
			MaxTokens:    1024,
			Timeout:      5 * time.Minute,
			Concurrency:  8,
		},
		Debounce: Debounce{Quiet: 1500 * time.Millisecond, MaxWait: 10 * time.Second, MaxRestarts: 3},
		Limits:   Limits{WaitingChars: 200_000, FileMB: 10},
		Log:      Log{Level: slog.LevelInfo, Format: "text"},
	}
	c.Lease.TTL = 15 * time.Second
	c.Retry.Schedule = []time.Duration{2 * time.Second, 10 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute}
	c.Shutdown.Timeout = 30 * time.Second
	c.Retention.History = 90 * day
	c.Admin.Listen = "127.0.0.1:8787"
	return c
}

// RequirePlatform returns an *Error unless a platform has a token.
func (c *Config) RequirePlatform() error {
	if c.Telegram.Token != "" || c.Discord.Token != "" {
		return nil
	}
	return &Error{File: c.Path, Problem: "no bot token: set telegram.token or $TELEGRAM_BOT_TOKEN (from @BotFather), " +
		"or discord.token or $DISCORD_BOT_TOKEN; `lull chat` needs none"}
}

// Secrets lists each token and key once. The longest come first, so that
// redacting them in order leaves no part of one that contains another.
func (c *Config) Secrets() []string {
	all := []string{c.Telegram.Token, c.Discord.Token, c.Admin.Token, c.Model.APIKey, c.Model.Transcription.APIKey}
	for _, endpoint := range slices.Concat(c.Model.Fallback, c.Model.Choices) {
		all = append(all, endpoint.APIKey)
	}
	slices.Sort(all)
	all = slices.DeleteFunc(slices.Compact(all), func(secret string) bool { return secret == "" })
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return all
}
