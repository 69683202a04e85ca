// Package discord connects lull to Discord. It uses discordgo as transport
// only: reconnecting, retrying, pacing and decoding are done here.
package discord

import (
	"cmp"
	"context"
	"encoding/base64"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"lull/bot"
	"lull/internal/wire"
)

// Options configures a Platform.
type Options struct {
	Token   string
	APIURL  string        // scheme and host; empty for the real service
	CatchUp time.Duration // the greatest age of a missed message that is still read; 0 reads none
	Log     *slog.Logger  // nil for the default logger
}

// Platform is one Discord bot. Besides bot.Platform it is a bot.Pacer,
// bot.Finder, bot.Fetcher, bot.Typist and bot.Checker.
type Platform struct {
	api     *api
	log     *slog.Logger
	catchUp time.Duration
	userID  atomic.Pointer[string]

	// These carry over from one call of Listen to the next.
	session    *session
	reader     *reader
	introduced bool
	registered bool

	handshakeLimit time.Duration
}

// New returns a Platform without touching the network.
func New(o Options) *Platform {
	return &Platform{
		api: &api{
			token:     o.Token,
			host:      cmp.Or(strings.TrimSuffix(o.APIURL, "/"), "https://discord.com"),
			transport: wire.NewTransport(),
			limits:    newLimits(),
		},
		log:            cmp.Or(o.Log, slog.Default()),
		catchUp:        o.CatchUp,
		handshakeLimit: 30 * time.Second,
	}
}

// Identity names the bot by the number that its token starts with.
func (p *Platform) Identity() bot.Identity {
	segment, _, _ := strings.Cut(p.api.token, ".")
	number, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(segment, "="))
	return bot.Identity{Platform: "discord", Bot: parseID(string(number)).String()}
}

// PrivateChat returns a marker, because only Discord knows a user's DM channel.
func (p *Platform) PrivateChat(user string) string { return "@" + user }

// channelPath resolves the marker that PrivateChat returns.
func (p *Platform) channelPath(ctx context.Context, chat bot.Chat) (string, error) {
	recipient, marker := strings.CutPrefix(chat.ID, "@")
	if !marker {
		return "channels/" + chat.ID, nil
	}
	var dm struct{ ID string }
	err := p.api.call(ctx, http.MethodPost, "users/@me/channels", map[string]string{"recipient_id": recipient}, &dm)
	return "channels/" + dm.ID, err
}

func (p *Platform) ownID(ctx context.Context) (string, error) {
	if id := p.userID.Load(); id != nil {
		return *id, nil
	}
	var self user
	if err := p.api.get(ctx, "users/@me", &self); err != nil {
		return "", err
	}
	p.userID.Store(&self.ID)
	return self.ID, nil
}
