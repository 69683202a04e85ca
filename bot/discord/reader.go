package discord

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
)

const typingLasts = 10 * time.Second

// reader turns gateway events and history into the core's events, in each
// channel's order. Only the goroutine in Listen uses it.
type reader struct {
	api    *api
	log    *slog.Logger
	me     user
	guilds map[string]*guild
	progress

	// What the inbox refuses stays here and goes first, so no cursor can pass it.
	unsaved        []bot.Event
	unacknowledged []*interaction
}

type guild struct {
	ID       string
	JoinedAt time.Time `json:"joined_at"`
	Channels []channelInfo
	Threads  []channelInfo
	Roles    []role
	ownRole  string
}

type role struct {
	ID   string
	Tags struct {
		BotID string `json:"bot_id"`
	}
}

type newRole struct {
	place
	Role role
}

type channelInfo struct {
	ID       string
	Type     discordgo.ChannelType
	GuildID  string `json:"guild_id"`
	ParentID string `json:"parent_id"`
	Latest   string `json:"last_message_id"`
}

func newReader(p *Platform, cursors map[string]string) *reader {
	return &reader{api: p.api, log: p.log, guilds: map[string]*guild{}, progress: loadProgress(cursors, p.catchUp)}
}

func (r *reader) emit(e bot.Event) { r.unsaved = append(r.unsaved, e) }

func (r *reader) flush(inbox bot.Inbox) error {
	if len(r.unsaved) == 0 {
		return nil
	}
	err := inbox.Receive(r.unsaved...)
	if err == nil {
		r.unsaved = nil
	}
	return err
}

func (r *reader) dispatch(kind string, raw []byte) {
	switch kind {
	case "READY":
		handle(r, raw, func(ready struct{ User user }) {
			r.me = ready.User
			r.openGap()
		})
	case "GUILD_CREATE":
		handle(r, raw, r.onGuild)
	case "GUILD_ROLE_CREATE":
		handle(r, raw, r.onRole)
	case "CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE":
		handle(r, raw, r.onChannel)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		handle(r, raw, func(info channelInfo) { r.forget(r.channel(place{info.ID, info.GuildID})) })
	case "THREAD_LIST_SYNC":
		handle(r, raw, func(list struct{ Threads []channelInfo }) {
			for _, thread := range list.Threads {
				r.onChannel(thread)
			}
		})
	case "MESSAGE_CREATE", "MESSAGE_UPDATE":
		r.onMessage(decodeMessage(raw), kind == "MESSAGE_UPDATE")
	case "MESSAGE_DELETE", "MESSAGE_DELETE_BULK":
		handle(r, raw, r.onDeletion)
	case "TYPING_START":
		handle(r, raw, r.onTyping)
	case "INTERACTION_CREATE":
		r.onInteraction(raw)
	}
}

func handle[T any](r *reader, raw []byte, on func(T)) {
	var event T
	if err := json.Unmarshal(raw, &event); err != nil {
		r.emit(undecodable("", place{}, "", raw, err))
		return
	}
	on(event)
}

func (r *reader) onGuild(g guild) {
	firstSight := r.unbroken && r.guilds[g.ID] == nil
	r.guilds[g.ID] = &guild{JoinedAt: g.JoinedAt}
	for _, role := range g.Roles {
		r.onRole(newRole{place{GuildID: g.ID}, role})
	}
	for _, info := range slices.Concat(g.Channels, g.Threads) {
		info.GuildID = g.ID
		c := r.channel(place{info.ID, g.ID})
		if latest := parseID(info.Latest); firstSight && latest > r.from(c) {
			r.advance(c, latest, true) // the mark of the first start is only good to a second
		}
		c.checked = false // a server is announced again after an outage of its own
		r.onChannel(info)
	}
}

func (r *reader) onRole(n newRole) {
	if g := r.guilds[n.GuildID]; g != nil && n.Role.Tags.BotID == r.me.ID {
		g.ownRole = n.Role.ID
	}
}

func (r *reader) onChannel(info channelInfo) {
	c := r.channel(place{info.ID, info.GuildID})
	switch info.Type {
	case discordgo.ChannelTypeGuildForum, discordgo.ChannelTypeGuildMedia:
		return // its latest "message" is a thread
	case discordgo.ChannelTypeGuildNewsThread, discordgo.ChannelTypeGuildPublicThread, discordgo.ChannelTypeGuildPrivateThread:
		c.parent = info.ParentID
	}
	if !c.checked && parseID(info.Latest) > r.from(c) {
		r.fallBehind(c)
	}
	c.checked = true
}

func (r *reader) onMessage(m *message, edited bool) {
	if m.ChannelID == "" {
		r.emit(undecodable(m.ID, m.place, m.Author.ID, m.raw, m.err))
		return
	}
	c := r.channel(m.place)
	r.remember(c, parseID(m.ID))
	if !c.checked && !r.unbroken {
		r.fallBehind(c) // a new DM, or a thread that was archived
	}
	r.inOrder(c, func() {
		urgent := r.deliver(c, m, edited)
		if !edited && !slices.Contains(r.behind, c) { // or the cursor would pass the gap
			r.advance(c, parseID(m.ID), urgent)
		}
	})
}

// deliver reports whether the message is meant for lull, and so costs a write anyway.
func (r *reader) deliver(c *channel, m *message, edited bool) bool {
	me := self{user: r.me}
	if g := r.guilds[c.GuildID]; g != nil {
		me.role = g.ownRole
	}
	m.place = c.place // history does not name the server
	e := m.event(me, c.parent, edited)
	if e == nil {
		return false
	}
	r.emit(e)
	said, readable := e.(bot.Message)
	return !readable || said.Addressed || !said.Chat.Group
}

type deletion struct {
	place
	ID  string
	IDs []string
}

func (r *reader) onDeletion(d deletion) {
	if d.ID != "" {
		d.IDs = append(d.IDs, d.ID)
	}
	r.inOrder(r.channels[d.ChannelID], func() {
		for _, id := range d.IDs {
			r.emit(bot.Deletion{Chat: d.chat(), ID: id})
		}
	})
}

type typing struct {
	place
	UserID string `json:"user_id"`
	Member member
}

func (r *reader) onTyping(t typing) {
	if t.UserID != r.me.ID && !t.Member.User.Bot {
		r.inOrder(r.channels[t.ChannelID], func() { r.emit(bot.Typing{Chat: t.chat(), Author: t.UserID, Lasts: typingLasts}) })
	}
}

// onInteraction keeps a command behind the channel's missed messages, but not
// its acknowledgement: Discord allows three seconds.
func (r *reader) onInteraction(raw []byte) {
	i := &interaction{}
	if err := json.Unmarshal(raw, i); err != nil {
		if i.Token != "" {
			raw = bytes.ReplaceAll(raw, []byte(i.Token), nil)
		}
		r.emit(undecodable(i.ID, i.place, i.caller().ID, raw, err))
		return
	}
	if i.Type == discordgo.InteractionApplicationCommand {
		c := r.channel(i.place)
		r.inOrder(c, func() { r.emit(i.event(c.parent)) })
		r.remember(c, parseID(i.ID))
		r.unacknowledged = append(r.unacknowledged, i)
	}
}
