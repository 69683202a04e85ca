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
// bot.Finder, bot.Streamer, bot.Uploader, bot.Remover, bot.Editor, bot.Namer,
// bot.Scoper, bot.Doorkeeper, bot.Listener, bot.Typist and bot.Checker.
type Platform struct {
	api     *api
	log     *slog.Logger
	catchUp time.Duration

	me         atomic.Pointer[user] // nil until Discord has said
	behind     atomic.Int64
	blanked    atomic.Bool              // the latest session began without the Message Content intent
	dmChannels cache[string, string]    // by user
	located    cache[string, *channel]  // only their server and parent, which never change
	searches   cache[search, snowflake] // how far Find had read when it was interrupted

	// These carry over from one call of Listen to the next.
	session    *session
	reader     *reader
	introduced bool
	registered bool

	handshakeLimit time.Duration
	stallLimit     time.Duration // of a download that brings nothing
}

// New returns a Platform without touching the network.
func New(o Options) *Platform {
	return &Platform{
		api: &api{
			token:     o.Token,
			host:      cmp.Or(strings.TrimSuffix(o.APIURL, "/"), "https://discord.com"),
			transport: wire.NewTransport(),
			limits:    newLimits(),
			created:   time.Now(),
		},
		log:            cmp.Or(o.Log, slog.Default()),
		catchUp:        o.CatchUp,
		handshakeLimit: 30 * time.Second,
		stallLimit:     20 * time.Second,
	}
}

// Identity names the bot by the number that its token starts with.
func (p *Platform) Identity() bot.Identity {
	segment, _, _ := strings.Cut(p.api.token, ".")
	number, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(segment, "="))
	return bot.Identity{Platform: "discord", Bot: parseID(string(number)).String()}
}

// BotName is the name that Discord shows for the bot.
func (p *Platform) BotName() string {
	if me := p.me.Load(); me != nil {
		return me.name()
	}
	return ""
}

// PrivateChat returns a marker, because only Discord knows a user's DM channel.
func (p *Platform) PrivateChat(user string) string { return "@" + user }

// channelID resolves the marker that PrivateChat returns.
func (p *Platform) channelID(ctx context.Context, chat bot.Chat) (string, error) {
	recipient, isMarker := strings.CutPrefix(chat.ID, "@")
	if !isMarker {
		return chat.ID, nil
	}
	if id, known := p.dmChannels.get(recipient); known {
		return id, nil
	}
	var dm struct{ ID string }
	err := p.api.call(ctx, http.MethodPost, "users/@me/channels", map[string]string{"recipient_id": recipient}, &dm)
	if err != nil {
		return "", err
	}
	p.dmChannels.put(recipient, dm.ID)
	return dm.ID, nil
}

func (p *Platform) ownID(ctx context.Context) (string, error) {
	if me := p.me.Load(); me != nil {
		return me.ID, nil
	}
	var me user
	if err := p.api.get(ctx, "users/@me", &me); err != nil {
		return "", err
	}
	p.me.Store(&me)
	return me.ID, nil
}
