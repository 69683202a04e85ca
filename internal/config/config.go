// Package config reads lull's settings from a YAML file and the environment.
package config

import (
	"log/slog"
	"time"

	"lull/internal/notice"
)

// Config holds every setting, checked and with its default filled in.
// docs/configuration.md describes them.
type Config struct {
	Path string // the file that was read, or empty

	Database   string
	Timezone   *time.Location // of those who have not set their own
	Language   string         // the code of one of notice.Languages
	Telegram   Telegram
	Discord    Discord
	Model      Model
	Tools      Tools
	MCPServers []MCPServer // by name, without the disabled ones
	Debounce   Debounce
	Groups     struct{ Context int }
	Lease      struct{ TTL time.Duration }
	Retry      struct{ Schedule []time.Duration }
	Shutdown   struct{ Timeout time.Duration }
	Retention  struct{ History time.Duration }
	Limits     Limits
	Admin      struct{ Listen, Token string }
	Log        Log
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
	Drafts  bool
}

// Debounce is the debounce section.
type Debounce struct {
	Quiet       time.Duration
	MaxWait     time.Duration
	MaxRestarts int
	HeadStart   bool
	Crossed     string // "replace" or "keep"
}

// Limits is the limits section.
type Limits struct {
	RepliesPerDay  int
	PicturesPerDay int
	TokensPerMonth int64
	WaitingChars   int
	FileMB         int
	TaskInterval   time.Duration
}

// Log is the log section.
type Log struct {
	Level  slog.Level
	Format string // "text" or "json"
}

const (
	hoursPerDay = 24
	day         = hoursPerDay * time.Hour
	century     = 36500 * day // the longest duration that any key takes
)

// defaults leaves out what depends on the environment or on other keys.
func defaults() *Config {
	c := &Config{
		Language: notice.English,
		Telegram: Telegram{Platform: Platform{APIURL: "https://api.telegram.org"}, WhenUnsure: "ask", SendRate: 30},
		Discord:  Discord{Platform: Platform{APIURL: "https://discord.com"}, CatchUp: day},
		Model: Model{
			Endpoint:     Endpoint{API: autoAPI},
			Speech:       Speech{Kind: OpenAISpeech},
			SystemPrompt: "You are a helpful assistant in a chat. Answer briefly, in the language you are addressed in.",
			Timeout:      5 * time.Minute,
			Deadline:     20 * time.Minute,
			Concurrency:  8,
		},
		Tools:    Tools{Builtin: builtinTools(), MaxSteps: 8, Timeout: time.Minute},
		Debounce: Debounce{Quiet: 1500 * time.Millisecond, MaxWait: 30 * time.Second, MaxRestarts: 3, Crossed: "replace"},
		Limits:   Limits{PicturesPerDay: 10, WaitingChars: 200_000, FileMB: 10, TaskInterval: 15 * time.Minute},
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
