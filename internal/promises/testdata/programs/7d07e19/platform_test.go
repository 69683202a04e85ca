// These are the names that this release's "Adding a platform" showed, as an adapter relies on them.
// The release had no Examples. It also showed Fetcher, which has gone, with an upgrade step in CHANGELOG.md.
package bot_test

import (
	"context"
	"time"

	"lull/bot"
)

type adapter interface {
	Identity() bot.Identity
	Listen(context.Context, bot.Inbox) error
	Render(string) []bot.Part
	Send(context.Context, bot.Outgoing) (string, error)
	PrivateChat(string) string

	Pace(bot.Chat) time.Duration
	Find(context.Context, bot.Outgoing, string, []string) (string, error)
	Typing(context.Context, bot.Chat) (time.Duration, error)
	Draft(context.Context, bot.Chat, string) error
	Discarded(context.Context, bot.Chat)
	StartLink(string) string
	Check(context.Context) []bot.Finding
}

var (
	_ bot.Platform  = adapter(nil)
	_ bot.Pacer     = adapter(nil)
	_ bot.Finder    = adapter(nil)
	_ bot.Typist    = adapter(nil)
	_ bot.Drafter   = adapter(nil)
	_ bot.Discarder = adapter(nil)
	_ bot.Linker    = adapter(nil)
	_ bot.Checker   = adapter(nil)

	_ func(bot.Inbox, ...bot.Event) error = bot.Inbox.Receive
)
