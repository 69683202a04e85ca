package discord

import (
	"context"
	"slices"
	"strings"
	"time"

	"lull/bot"
	"lull/internal/failure"
)

// The names of the cursors.
const (
	startCursor   = "start"
	dmCursor      = "dm:" // these double as the list of DMs, which Discord does not give a bot
	channelCursor = "channel:"
)

const (
	dmLookBack   = time.Hour // in a DM that lull did not know of
	saveInterval = time.Hour // between cursors that only talk for others has moved
	heldLimit    = 200
	patience     = 4 // failed reads of a channel's history, after which its live events wait no longer
)

// progress is how far each channel has been read.
type progress struct {
	maxAge   time.Duration
	start    snowflake // the very first start
	oldest   snowflake // nothing before it is read
	unbroken bool      // connected without a gap since the very first start
	channels map[string]*channel

	behind  []*channel        // with history still to read, most urgent first
	members map[string]member // looked up for that history, by path
	backoff time.Duration
}

type channel struct {
	place
	parent      string // of a thread
	read, saved snowflake
	checked     bool     // looked at for missed messages since the latest gap
	held        []func() // live events that wait behind the missed ones
	outdated    bool     // the page being read may already not be the last
	failures    int      // of reading it, in a row
	denied      bool
}

// stretch is the result of reading one page of a channel.
type stretch struct {
	page
	channel *channel
	err     error
}

func loadProgress(cursors map[string]string, maxAge time.Duration) progress {
	p := progress{maxAge: maxAge, start: parseID(cursors[startCursor]), channels: map[string]*channel{}, members: map[string]member{}}
	for name, position := range cursors {
		if _, id, ok := strings.Cut(name, ":"); ok {
			c := p.channel(place{ChannelID: id})
			c.read, c.saved = parseID(position), parseID(position)
			if name != dmCursor+id {
				c.GuildID = "unknown" // until Discord announces the channel
			}
		}
	}
	return p
}

func (p *progress) channel(at place) *channel {
	c := p.channels[at.ChannelID]
	if c == nil {
		c = &channel{}
		p.channels[at.ChannelID] = c
	}
	if c.GuildID == "" || at.GuildID != "" {
		c.place = at
	}
	return c
}

func (c *channel) cursor(position string) bot.Cursor {
	if c.GuildID == "" {
		return bot.Cursor{Name: dmCursor + c.ChannelID, Position: position}
	}
	return bot.Cursor{Name: channelCursor + c.ChannelID, Position: position}
}

// openGap follows a new session, to which Discord replays nothing.
func (r *reader) openGap() {
	if r.maxAge == 0 {
		return
	}
	now := r.api.now()
	if r.unbroken = r.start == 0; r.unbroken {
		r.start = firstIDAt(now)
		r.emit(bot.Cursor{Name: startCursor, Position: r.start.String()})
	}
	r.oldest = max(r.start, firstIDAt(now.Add(-r.maxAge)))
	for _, c := range r.channels {
		c.checked = false
		if c.GuildID == "" && c.saved != 0 {
			r.fallBehind(c)
		}
	}
}

// from is where the unread part of a channel begins.
func (r *reader) from(c *channel) snowflake {
	from := max(c.read, r.oldest)
	if g := r.guilds[c.GuildID]; g != nil {
		from = max(from, firstIDAt(g.JoinedAt))
	}
	return from
}

// advance records that everything up to id has been handed on.
func (r *reader) advance(c *channel, id snowflake, save bool) {
	c.read = max(c.read, id)
	due := save || c.read.time().Sub(max(c.saved, r.oldest).time()) > saveInterval
	if due && c.read > c.saved && r.maxAge > 0 {
		c.saved = c.read
		r.emit(c.cursor(c.saved.String()))
	}
}

// remember saves a new DM channel at once, so that a crash cannot hide it again.
// Its cursor starts a little back, for what was written while lull could not know of it.
func (r *reader) remember(c *channel, seen snowflake) {
	if c.GuildID == "" && c.saved == 0 {
		r.advance(c, max(r.oldest, firstIDAt(seen.time().Add(-min(dmLookBack, r.maxAge)))), true)
	}
}

func (r *reader) forget(c *channel) {
	delete(r.channels, c.ChannelID)
	if c.saved != 0 {
		r.emit(c.cursor(""))
	}
}

func (r *reader) fallBehind(c *channel) {
	c.checked, c.outdated = true, true
	if r.maxAge > 0 && !slices.Contains(r.behind, c) {
		r.behind = append(r.behind, c)
	}
}

func (r *reader) unqueue(c *channel) {
	r.behind = slices.DeleteFunc(r.behind, func(other *channel) bool { return other == c })
}

// inOrder runs a live event after the channel's missed messages.
func (r *reader) inOrder(c *channel, event func()) {
	if !slices.Contains(r.behind, c) || c.failures >= patience {
		event()
		return
	}
	if len(c.held) == heldLimit {
		c.held, c.outdated = c.held[1:], true // the history has it too
	}
	c.held = append(c.held, event)
	r.unqueue(c)
	r.behind = slices.Insert(r.behind, 0, c) // someone is waiting here
}

// nextRead returns work for another goroutine. Only one runs at a time, and it alone uses members.
func (r *reader) nextRead() func(context.Context) stretch {
	c := r.behind[0]
	c.outdated = false
	at, from, backoff := c.place, r.from(c), r.backoff
	return func(ctx context.Context) stretch {
		got := stretch{channel: c}
		if got.err = sleep(ctx, backoff); got.err == nil {
			got.page, got.err = r.api.history(ctx, "channels/"+at.ChannelID, from)
		}
		if got.err == nil && at.GuildID != "" {
			got.err = r.addMembers(ctx, at.GuildID, got.messages)
		}
		return got
	}
}

// addMembers looks up the roles that an allow list may name, which history leaves out.
func (r *reader) addMembers(ctx context.Context, guildID string, messages []*message) error {
	for _, m := range messages {
		if !m.fromPerson() {
			continue
		}
		path := "guilds/" + guildID + "/members/" + m.Author.ID
		var known bool
		if m.Member, known = r.members[path]; known {
			continue
		}
		// Someone who has left the server has no roles.
		if err := r.api.get(ctx, path, &m.Member); err != nil && !hasClass(err, failure.Permanent) {
			return err
		}
		r.members[path] = m.Member
	}
	return nil
}

// absorb hands on a page. It returns only an error that must end the connection.
func (r *reader) absorb(got stretch) error {
	c := got.channel
	switch {
	case got.err == nil:
		r.backoff = 0
		for _, m := range got.messages {
			r.deliver(c, m, false)
		}
		if len(got.messages) > 0 {
			r.advance(c, got.last, true)
		}
		if got.more || c.outdated {
			return nil
		}
	case hasClass(got.err, failure.Fatal):
		return got.err
	case hasCode(got.err, unknownChannel):
		r.forget(c)
	case hasClass(got.err, failure.Permanent):
		if !c.denied {
			r.log.Info("cannot catch up on a Discord channel", "channel", c.ChannelID, "error", got.err)
		}
		c.denied = true
	default:
		if r.backoff == 0 {
			r.log.Warn("catching up on a Discord channel failed; trying again", "channel", c.ChannelID, "error", got.err)
		}
		r.backoff = min(2*r.backoff+time.Second/4, 10*time.Second)
		r.unqueue(c)
		r.behind = append(r.behind, c)
		if c.failures++; c.failures >= patience {
			c.release()
		}
		return nil
	}
	r.unqueue(c)
	c.failures = 0
	c.release()
	if len(r.behind) == 0 {
		clear(r.members)
	}
	return nil
}

func (c *channel) release() {
	for _, event := range c.held {
		event()
	}
	c.held = nil
}
