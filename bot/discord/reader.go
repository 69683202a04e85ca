package discord

import (
	"cmp"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"lull/bot"
)

const typingLasts = 10 * time.Second

// reader turns gateway events and history into the core's events, in each
// channel's order. Only the goroutine in Listen uses it.
type reader struct {
	api      *api
	log      *slog.Logger
	warnedAt time.Time // of a read that failed
	me       user
	guilds   map[string]*guild
	openings cache[string, opening] // by thread
	lookups  *lookups
	queue    queue
	first    firstDMs
	progress

	// Events that the inbox refused stay here and are offered first, so no cursor is saved ahead of them.
	unsaved        []bot.Event
	unacknowledged []*interaction
}

func newReader(p *Platform, cursors map[string]string) *reader {
	r := &reader{
		api:      p.api,
		log:      p.log,
		guilds:   map[string]*guild{},
		lookups:  newLookups(),
		queue:    queue{reading: map[*channel]bool{}, background: map[*channel]bool{}},
		first:    newFirstDMs(),
		progress: progress{maxAge: p.catchUp, channels: map[string]*channel{}},
	}
	r.load(cursors)
	return r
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
	case "GUILD_UPDATE":
		handle(r, raw, r.onGuildRenamed)
	case "GUILD_ROLE_CREATE", "GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE":
		handle(r, raw, r.onRole)
	case "CHANNEL_CREATE", "CHANNEL_UPDATE", "THREAD_CREATE", "THREAD_UPDATE":
		handle(r, raw, r.onChannel)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		handle(r, raw, func(info channelInfo) { r.forget(r.channel(info.place())) })
	case "THREAD_LIST_SYNC":
		handle(r, raw, func(list struct{ Threads []channelInfo }) {
			for _, thread := range list.Threads {
				r.onChannel(thread)
			}
		})
	case "MESSAGE_CREATE":
		r.onMessage(decodeMessage(raw), liveMessage)
	case "MESSAGE_UPDATE":
		r.onMessage(decodeMessage(raw), editedMessage)
	case "MESSAGE_DELETE", "MESSAGE_DELETE_BULK":
		handle(r, raw, r.onDeletion)
	case "MESSAGE_REACTION_ADD":
		r.onReaction(raw)
	case "TYPING_START":
		handle(r, raw, r.onTyping)
	case "INTERACTION_CREATE":
		r.onInteraction(raw)
	}
}

func handle[T any](r *reader, raw []byte, on func(T)) {
	var event T
	if err := json.Unmarshal(raw, &event); err != nil {
		r.onUndecodable("", raw, err)
		return
	}
	on(event)
}

// onUndecodable says where an event is from, as far as that can be read.
func (r *reader) onUndecodable(id string, raw []byte, err error) {
	var origin struct {
		place
		Author, User user
		Member       member
		UserID       string `json:"user_id"`
	}
	_ = json.Unmarshal(raw, &origin) // it fills in the fields that it can
	author := cmp.Or(origin.Author.ID, origin.User.ID, origin.Member.User.ID, origin.UserID)
	r.emit(undecodable(id, origin.place, author, raw, err))
}

func (r *reader) onMessage(m *message, kind arrivalKind) {
	if m.ChannelID == "" {
		r.onUndecodable(m.ID, m.raw, m.err)
		return
	}
	if kind == editedMessage && m.err == nil {
		if !m.isEdit() {
			return
		}
		r.forgetOpening(m.ChannelID, m.ID)
	}
	if m.GuildID == "" && m.Author.ID == r.me.ID && r.channel(m.place).saved == 0 {
		return // an alert does not say whose DM this is, and so how far back it may be read
	}
	c := r.visit(m.place, m.Author.ID, m.id())
	m.place = c.place
	forLull := m.isFor(r.setting(c).me)
	if kind == liveMessage && m.ID == c.ChannelID && forLull { // a forum post's own first message
		r.learnOpening(c, openingResult{settled: true, found: nested{message: m}})
	}
	if c.missed && forLull { // catching up then need not ask for this person's roles
		r.lookups.members.put(memberPath(c.GuildID, m.Author.ID), m.Member)
	}
	r.inOrder(c, arrival{at: m.id(), kind: kind, message: m})
}

type deletion struct {
	place
	ID  string
	IDs []string
}

// onDeletion hands a deletion on at once. If catching up may still bring the message, it hands the deletion on again after that.
func (r *reader) onDeletion(d deletion) {
	if d.ID != "" {
		d.IDs = append(d.IDs, d.ID)
	}
	for _, id := range d.IDs {
		r.forgetOpening(d.ChannelID, id)
		event := bot.Deletion{Chat: d.chat(), ID: id}
		r.emit(event)
		if c := r.channels[d.ChannelID]; c != nil && c.queued && parseID(id) > c.read {
			r.holdEvent(c, parseID(id), event)
		}
	}
}

type typing struct {
	place
	UserID string `json:"user_id"`
	Member member
}

// onTyping holds the event if a message by the same person is held.
// Otherwise the core would take the typing to belong to that message.
func (r *reader) onTyping(t typing) {
	if t.UserID == r.me.ID || t.Member.User.Bot {
		return
	}
	event := bot.Typing{Chat: t.chat(), Author: t.UserID, Lasts: typingLasts}
	if c := r.channels[t.ChannelID]; c != nil {
		for _, a := range slices.Backward(c.held) {
			if a.kind == liveMessage && a.message.Author.ID == t.UserID && a.at != 0 {
				r.holdEvent(c, a.at, event)
				return
			}
		}
	}
	r.emit(event)
}

// holdEvent puts an event behind a message, unless the channel holds too much already.
func (r *reader) holdEvent(c *channel, follows snowflake, event bot.Event) {
	if len(c.held) < heldLimit {
		r.hold(c, arrival{at: follows, kind: otherEvent, event: event})
	}
}

// onReaction hands a reaction on at once, because a held message might replace the reply that it is about.
func (r *reader) onReaction(raw []byte) {
	var added struct {
		place
		MessageID string `json:"message_id"`
		UserID    string `json:"user_id"`
	}
	err := json.Unmarshal(raw, &added) // an unreadable reaction is dropped, as it holds no text
	complete := err == nil && added.ChannelID != "" && added.MessageID != "" && added.UserID != ""
	if complete && added.GuildID == "" && added.UserID != r.me.ID { // a DM has no other bot
		r.emit(bot.Reaction{Chat: added.chat(), ID: added.MessageID, Author: added.UserID})
	}
}
