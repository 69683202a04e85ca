package discord

import (
	"slices"
	"time"
)

const (
	maxReads           = 8 // at once
	maxBackgroundReads = 4 // of those, in channels where nobody waits for lull

	patience       = 4 // failed reads in a row, after which a channel's live events wait no longer
	firstBackoff   = time.Second / 4
	longestBackoff = 10 * time.Second
)

// backlog is the state of a channel whose live events wait for something to be read.
type backlog struct {
	queued    bool
	missed    bool // it has history to read, and not only a thread's opening
	wanted    bool // a message for lull has been seen
	outdated  bool // more messages may have come since the running read began
	failures  int
	notBefore time.Time
	ahead     page            // read early, to look for lull's replies
	askers    map[string]bool // whose roles are worth looking up
	held      []arrival
}

// rank orders the queue, lowest first.
type rank int

const (
	wantedNow rank = iota
	talkedBefore
	neverTalked
)

func (c *channel) rank() rank {
	switch {
	case c.wanted:
		return wantedNow
	case c.talked || c.isDM():
		return talkedBefore
	default:
		return neverTalked
	}
}

// queue holds the channels that have a backlog. Those of one rank take turns, a page each.
type queue struct {
	waiting    []*channel
	reading    map[*channel]bool
	background map[*channel]bool // those of reading in which nobody waited when the read began
	restUntil  time.Time         // for background reads, after a failure
}

func (q *queue) add(c *channel) {
	if !c.queued {
		c.queued = true
		q.waiting = append(q.waiting, c)
	}
}

func (q *queue) remove(c *channel) {
	c.queued = false
	q.waiting = slices.DeleteFunc(q.waiting, func(other *channel) bool { return other == c })
}

// next takes the channel to read now. If there is none, it says when to ask
// again, which is the zero time if only an event or a finished read can change that.
func (q *queue) next(now time.Time) (best *channel, retry time.Time) {
	if len(q.reading) == maxReads {
		return nil, retry
	}
	for _, c := range q.waiting {
		due := c.notBefore
		if !c.wanted && q.restUntil.After(due) {
			due = q.restUntil
		}
		switch {
		case q.reading[c] || !c.wanted && len(q.background) == maxBackgroundReads:
		case due.After(now):
			if retry.IsZero() || due.Before(retry) {
				retry = due
			}
		case best == nil || c.rank() < best.rank():
			best = c
		}
	}
	return best, retry
}

func (q *queue) began(c *channel) {
	q.reading[c] = true
	if !c.wanted {
		q.background[c] = true
	}
}

func (q *queue) ended(c *channel) {
	delete(q.reading, c)
	delete(q.background, c)
	if c.queued { // to the back
		q.remove(c)
		q.add(c)
	}
}

// abandonReads forgets the running reads, because the end of a connection has cancelled them.
func (q *queue) abandonReads() {
	clear(q.reading)
	clear(q.background)
}

// backOff puts a channel's next read off, by at least the pause that Discord asked for.
func (q *queue) backOff(c *channel, asked time.Duration) {
	c.failures++
	if asked > 0 { // Discord asked for a long pause, so live events stop waiting
		c.failures = max(c.failures, patience)
	}
	const enoughDoublings = 8
	backoff := min(firstBackoff<<min(c.failures-1, enoughDoublings), longestBackoff)
	c.notBefore = time.Now().Add(max(backoff, asked))
	q.restUntil = time.Now().Add(firstBackoff)
}

// behind counts the channels with missed messages in which lull is wanted or has talked.
func (q *queue) behind() (n int) {
	for _, c := range q.waiting {
		if c.missed && c.rank() != neverTalked {
			n++
		}
	}
	return n
}
