// These are the names that this release's "Adding a platform" showed, as an adapter relies on them.
package bot_test

import (
	"context"

	"lull/bot"
	"lull/bot/failure"
)

type adapter interface {
	Identity() bot.Identity
	Listen(context.Context, bot.Inbox) error
	Render(string) []bot.Part
	Send(context.Context, bot.Outgoing) (string, error)
	PrivateChat(string) string

	Find(context.Context, bot.Outgoing, string, []string) (string, error)
	Remove(context.Context, bot.Chat, string) error
	Edit(context.Context, string, bot.Outgoing) error
}

var (
	_ bot.Platform = adapter(nil)
	_ bot.Finder   = adapter(nil)
	_ bot.Remover  = adapter(nil)
	_ bot.Editor   = adapter(nil)

	_ func(bot.Inbox, ...bot.Event) error = bot.Inbox.Receive

	_ error = &failure.Error{Class: failure.NotYet}
	_ error = &failure.Error{Class: failure.Unsure}
)
