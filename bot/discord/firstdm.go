package discord

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"lull/bot"
	"lull/bot/failure"
)

// A bot cannot list its DMs, so someone's first DM is missed if it comes during a gap. This
// file looks for it among the people whom lull knows. Each DM is opened once, and remembered.

const (
	maxSought = 100         // people without a DM so far, after one gap
	seekAfter = time.Second // by then Discord has named the servers, whose IDs are no people's

	// Discord punishes a bot that opens many DMs quickly.
	openBurst    = 4
	openInterval = 10 * time.Second
	longestPause = time.Hour

	refusalLasts = 7 * 24 * time.Hour // a person may join the server, or unblock the bot
	refusedMark  = "refused "         // with the time, in place of a DM's ID
)

// firstDMs is the state of that search.
type firstDMs struct {
	roster bot.Roster        // nil if the inbox is none
	people map[string]string // the positions of their cursors

	planAt   time.Time // zero unless a gap has yet to be looked into
	unopened []string
	openAt   time.Time
	pace     *rate.Limiter
	pause    time.Duration // after the latest failure in a row
}

func newFirstDMs() firstDMs {
	return firstDMs{people: map[string]string{}, pace: rate.NewLimiter(rate.Every(openInterval), openBurst)}
}

// openedDM is the result of one try at opening a DM.
type openedDM struct {
	person, channelID string
	err               error
}

// seekingDue returns a channel that fires when seekDMs has something to do.
func (c *connection) seekingDue() <-chan time.Time {
	switch f := &c.reader.first; {
	case !c.announced || c.openingDM:
	case !f.planAt.IsZero():
		return time.After(time.Until(f.planAt))
	case len(f.unopened) > 0:
		return time.After(time.Until(f.openAt))
	}
	return nil
}

func (c *connection) seekDMs(ctx context.Context) {
	if !c.reader.first.planAt.IsZero() {
		c.reader.planSearch()
		return
	}
	person := c.reader.first.unopened[0]
	c.openingDM = true
	c.start(func() {
		id, err := c.channelID(ctx, bot.Chat{ID: c.PrivateChat(person)})
		c.openedDMs <- openedDM{person: person, channelID: id, err: err}
	})
}

// planSearch starts on the DMs that are open but have been empty so far, and lists those that are to be opened.
func (r *reader) planSearch() {
	f := &r.first
	known, err := f.roster.Known()
	if err != nil {
		f.planAt = time.Now().Add(openInterval)
		return
	}
	f.planAt, f.unopened = time.Time{}, nil
	for person := range f.people {
		if !slices.Contains(known, person) {
			r.notePerson(person, "")
		}
	}
	sought := slices.DeleteFunc(known, func(id string) bool { return !r.mayHaveFirstDM(id) })
	for _, person := range sought[:min(len(sought), maxSought)] {
		if dm := f.people[person]; parseID(dm) != 0 {
			r.readFirstDM(person, dm)
		} else {
			f.unopened = append(f.unopened, person)
		}
	}
}

// mayHaveFirstDM is false for what is no person, for whom Discord has lately refused, and for a DM that has its own cursor.
func (r *reader) mayHaveFirstDM(id string) bool {
	position := r.first.people[id]
	if at, refused := strings.CutPrefix(position, refusedMark); refused {
		return r.api.now().Sub(parseID(at).time()) > refusalLasts
	}
	if dm := r.channels[position]; dm != nil && dm.saved != 0 {
		return false
	}
	return parseID(id) != 0 && !r.isInDirectory(id)
}

func (r *reader) absorbDM(opened openedDM) {
	f := &r.first
	switch {
	case opened.err == nil:
		r.notePerson(opened.person, opened.channelID)
		r.readFirstDM(opened.person, opened.channelID)
	case hasClass(opened.err, failure.Permanent):
		r.notePerson(opened.person, refusedMark+firstIDAt(r.api.now()).String())
	default:
		f.pause = min(max(2*f.pause, openInterval), longestPause)
		f.openAt = time.Now().Add(max(f.pause, askedPause(opened.err)))
		f.drop(opened.person)
		f.unopened = append(f.unopened, opened.person)
		return
	}
	f.pause = 0
	f.openAt = time.Now().Add(f.pace.Reserve().Delay())
}

func (f *firstDMs) drop(person string) {
	f.unopened = slices.DeleteFunc(f.unopened, func(other string) bool { return other == person })
}

// notePerson records what has come of opening a person's DM. An empty position forgets them.
func (r *reader) notePerson(person, position string) {
	r.first.drop(person)
	r.first.people[person] = position
	if position == "" {
		delete(r.first.people, person)
	}
	r.emit(bot.Cursor{Name: personCursor + person, Position: position})
}

// readFirstDM catches up on a DM. That gets a cursor only if it has messages, so empty ones do not pile up.
func (r *reader) readFirstDM(person, channelID string) {
	c := r.channel(place{ChannelID: channelID})
	if c.saved == 0 {
		c.read = max(c.read, r.letIn(person))
		r.fallBehind(c)
	}
}

// meetDM gives a cursor to a DM in which a person has just written. It is saved at once, so that a crash cannot hide the DM again.
func (r *reader) meetDM(c *channel, person string, written snowflake) {
	from := r.letIn(person)
	if from == 0 {
		from = firstIDAt(written.time().Add(-min(dmLookBack, r.maxAge)))
	} else {
		r.notePerson(person, c.ChannelID)
	}
	r.advance(c, max(r.oldest, min(from, written-1)), true)
}

// letIn returns the first ID from the time at which lull began to answer a person in private, or else zero.
func (r *reader) letIn(person string) snowflake {
	if r.first.roster == nil {
		return 0
	}
	since := r.first.roster.LetIn(person)
	if since.IsZero() {
		return 0
	}
	return firstIDAt(since.Add(r.api.skew()))
}
