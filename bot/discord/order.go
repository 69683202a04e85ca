package discord

import (
	"encoding/json"
	"slices"
	"sort"

	"lull/bot"
)

// Past these limits a live message is not held, but read from the history in its turn.
const (
	heldLimit     = 200  // in one channel
	heldTalkLimit = 2000 // in all channels, unless it is for lull
)

// arrival is something that happened in a channel.
type arrival struct {
	at      snowflake // its place in the channel's order: the ID of the message that it is, or is about
	kind    arrivalKind
	message *message  // of a message or an edit
	event   bot.Event // of the other kinds
}

type arrivalKind int

const (
	liveMessage arrivalKind = iota
	missedMessage
	editedMessage
	interactionCommand // a slash command or a press, which no history holds
	otherEvent
)

// inOrder hands a live event on after all that came before it in its channel.
func (r *reader) inOrder(c *channel, a arrival) {
	forLull := a.kind == interactionCommand || a.message != nil && a.message.isFor(r.setting(c).me)
	if forLull && a.message != nil && r.lacksOpening(c) {
		r.queue.add(c)
	}
	if forLull && c.queued {
		c.wanted = true
	}
	full := len(c.held) >= heldLimit || !forLull && r.heldCount >= heldTalkLimit
	switch {
	case !c.queued || c.failures >= patience:
		r.markOvertaken(c)
		r.handOn(c, a)
	case a.kind == interactionCommand:
		r.hold(c, a)
		stored, _ := json.Marshal(a.event) // strings, numbers and a time cannot fail
		r.emit(bot.Cursor{Name: commandCursor + a.at.String(), Position: string(stored)})
	case a.kind != liveMessage && (a.at <= c.read || full):
		r.handOn(c, a)
	case full && c.missed:
		c.outdated = true
	default:
		r.hold(c, a)
	}
}

func (r *reader) hold(c *channel, a arrival) {
	i := sort.Search(len(c.held), func(i int) bool { return c.held[i].at > a.at })
	c.held = slices.Insert(c.held, i, a)
	r.heldCount++
}

// holdMissed adds a message from the history, ahead of its own edits and deletion.
func (r *reader) holdMissed(c *channel, m *message) {
	i := sort.Search(len(c.held), func(i int) bool { return c.held[i].at >= m.id() })
	if i < len(c.held) && c.held[i].at == m.id() && c.held[i].kind == liveMessage {
		return // the live copy is held already, and it has more fields
	}
	c.held = slices.Insert(c.held, i, arrival{at: m.id(), kind: missedMessage, message: m})
	r.heldCount++
}

// restoreCommand takes up a command that was acknowledged, and still waited when lull stopped.
func (r *reader) restoreCommand(stored string) {
	var command bot.Message
	if err := json.Unmarshal([]byte(stored), &command); err != nil {
		return
	}
	at := place{ChannelID: command.Chat.ID}
	if command.Chat.Group {
		at.GuildID = unannounced
	}
	c := r.channel(at)
	c.wanted = true
	r.hold(c, arrival{at: parseID(command.ID), kind: interactionCommand, event: command})
}

// releaseUpTo hands on what is held, up to and including id.
func (r *reader) releaseUpTo(c *channel, id snowflake) {
	for len(c.held) > 0 && c.held[0].at <= id {
		a := c.held[0]
		c.held = c.held[1:]
		r.heldCount--
		r.handOn(c, a)
		if a.kind == interactionCommand {
			r.emit(bot.Cursor{Name: commandCursor + a.at.String()})
		}
	}
}

func (r *reader) releaseAll(c *channel) {
	r.releaseUpTo(c, lastID)
	c.held = nil
}

// markOvertaken records that a later answer here proves nothing about the missed messages.
func (r *reader) markOvertaken(c *channel) {
	if c.missed && !c.overtaken {
		c.overtaken = true
		r.save(c)
	}
}

func (r *reader) handOn(c *channel, a arrival) {
	if a.message == nil {
		r.emit(a.event)
		return
	}
	costsWrite := r.deliver(c, a.message, a.kind == editedMessage)
	if a.kind == liveMessage && !c.missed { // the cursor must not move past missed messages
		r.advance(c, a.at, costsWrite)
	}
}

// deliver reports whether the core has to store the message, so that saving a cursor costs no further write.
func (r *reader) deliver(c *channel, m *message, edited bool) (costsWrite bool) {
	s := r.setting(c)
	forLull := m.isFor(s.me)
	c.talked = c.talked || forLull || m.Author.ID == r.me.ID
	switch event := m.event(s, edited).(type) {
	case nil:
		return false
	case bot.Message:
		if forLull {
			known, _ := r.openings.get(c.ChannelID)
			event.Opening, event.OpeningAuthor, event.OpeningForwarded = known.text, known.author, known.forwarded
		}
		r.emit(event)
		return forLull
	default:
		r.emit(event)
		return true
	}
}
