package discord

import (
	"slices"
	"strings"
	"time"

	"lull/bot"
)

// The names of the cursors.
const (
	startCursor   = "start"
	dmCursor      = "dm:" // these double as the list of DMs, which Discord does not give a bot
	channelCursor = "channel:"
	personCursor  = "person:"  // holds the ID of their DM
	commandCursor = "command:" // holds a slash command or a press while it waits for its turn
)

// The words that may follow the ID in a channel's cursor.
const (
	talkedMark    = "talked"
	overtakenMark = "overtaken"
)

// unannounced stands for a channel's server until Discord has named it.
const unannounced = "unknown"

const (
	dmLookBack   = time.Hour // in a stranger's DM that lull did not know of
	saveInterval = time.Hour // the time between saves of a cursor that only other people's talk has moved
)

// progress is how far each channel has been read.
type progress struct {
	maxAge    time.Duration
	start     snowflake // the very first start
	oldest    snowflake // nothing before it is read
	unbroken  bool      // connected without a gap since the very first start
	channels  map[string]*channel
	heldCount int // events, in all channels
}

type channel struct {
	place
	name    string
	parent  string // of a thread
	starter string // likewise
	forum   bool

	read, saved snowflake
	talked      bool // lull has been asked something here, or has posted
	overtaken   bool // live messages have been handed on ahead of missed ones
	checked     bool // looked at for missed messages since the latest gap
	denied      bool // Discord has refused its history, and that is logged
	backlog
}

func (r *reader) load(cursors map[string]string) {
	for name, position := range cursors {
		_, id, _ := strings.Cut(name, ":")
		switch name {
		case startCursor:
			r.start = parseID(position)
		case dmCursor + id:
			r.channel(place{ChannelID: id}).restore(position)
		case channelCursor + id:
			r.channel(place{ChannelID: id, GuildID: unannounced}).restore(position)
		case personCursor + id:
			r.first.people[id] = position
		case commandCursor + id:
			r.restoreCommand(position)
		}
	}
}

func (c *channel) restore(position string) {
	id, marks, _ := strings.Cut(position, " ")
	c.read = parseID(id)
	c.saved = c.read
	c.talked = slices.Contains(strings.Fields(marks), talkedMark)
	c.overtaken = slices.Contains(strings.Fields(marks), overtakenMark)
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

func (c *channel) isDM() bool { return c.GuildID == "" }

func (c *channel) cursorName() string {
	if c.isDM() {
		return dmCursor + c.ChannelID
	}
	return channelCursor + c.ChannelID
}

// openGap starts catching up after a new session, because Discord replays no events to one.
func (r *reader) openGap() {
	if r.maxAge == 0 {
		for _, c := range r.channels {
			r.releaseAll(c)
		}
		return
	}
	r.lookups = newLookups() // roles may have changed in the gap
	now := r.api.now()
	r.unbroken = r.start == 0
	if r.unbroken {
		r.start = firstIDAt(now)
		r.emit(bot.Cursor{Name: startCursor, Position: r.start.String()})
	}
	if !r.unbroken && r.first.roster != nil {
		r.first.planAt = time.Now().Add(seekAfter)
	}
	r.oldest = max(r.start, firstIDAt(now.Add(-r.maxAge)))
	for _, c := range r.channels {
		c.checked = false
		if !c.queued {
			r.releaseUpTo(c, r.oldest) // or a command would wait for ever in a channel that is not announced
		}
		if c.isDM() && c.saved != 0 {
			r.fallBehind(c)
		}
	}
}

// from is where the unread part of a channel begins.
func (r *reader) from(c *channel) snowflake {
	from := max(c.read, r.oldest)
	if g := r.guilds[c.GuildID]; g != nil {
		from = max(from, firstIDAt(g.joined))
	}
	return from
}

// advance records that everything up to id has been handed on. Unless it is
// urgent, that is only saved now and then.
func (r *reader) advance(c *channel, id snowflake, urgent bool) {
	c.read = max(c.read, id)
	unsavedFor := c.read.time().Sub(max(c.saved, r.oldest).time())
	if c.read > c.saved && (urgent || unsavedFor > saveInterval) {
		r.save(c)
	}
}

func (r *reader) save(c *channel) {
	if r.maxAge == 0 {
		return
	}
	c.saved = max(c.read, r.oldest)
	position := c.saved.String()
	if c.talked && !c.isDM() {
		position += " " + talkedMark
	}
	if c.overtaken {
		position += " " + overtakenMark
	}
	r.emit(bot.Cursor{Name: c.cursorName(), Position: position})
}

// visit returns the channel in which someone has just written. If Discord has not announced
// that channel, as with a new DM or an archived thread, it also starts to catch up there.
func (r *reader) visit(at place, person string, written snowflake) *channel {
	c := r.channel(at)
	if c.isDM() && c.saved == 0 && r.maxAge > 0 {
		r.meetDM(c, person, written)
	}
	if !c.checked && !r.unbroken {
		r.fallBehind(c)
	}
	return c
}

// forget drops all that is known of a deleted channel.
func (r *reader) forget(c *channel) {
	r.finish(c)
	delete(r.channels, c.ChannelID)
	r.openings.remove(c.ChannelID)
	if c.saved != 0 {
		r.emit(bot.Cursor{Name: c.cursorName()})
	}
}
