package discord

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"lull/bot"
	"lull/internal/crash"
)

const batchSize = 100

// connection is one call of Listen, from the dial on. Its loop is the only
// place that feeds the inbox, and it never waits for the network.
type connection struct {
	*Platform
	inbox bot.Inbox
	tasks sync.WaitGroup
	reads chan *readJob // that have ended

	openingDM bool
	openedDMs chan openedDM

	accepted  bool // by the gateway
	announced bool // to the inbox
}

func (p *Platform) serve(ctx context.Context, inbox bot.Inbox) error {
	ctx, cancel := context.WithCancel(ctx)
	c := &connection{Platform: p, inbox: inbox, reads: make(chan *readJob, maxReads), openedDMs: make(chan openedDM, 1)}
	err := c.loop(ctx)
	cancel()
	c.tasks.Wait()
	p.reader.queue.abandonReads()
	if !c.announced {
		p.dropSession()
	}
	return err
}

func (c *connection) loop(ctx context.Context) error {
	handshake := time.After(c.handshakeLimit)
	ended := c.session.connect(ctx)
	for {
		var lost error
		retry := c.startReads(ctx)
		select {
		case e := <-c.session.events:
			c.dispatch(e)
			c.drain(batchSize)
		case job := <-c.reads:
			c.drain(eventBuffer) // a waiting slash command may belong in the middle of the page
			if err := c.reader.absorb(job); err != nil {
				return err
			}
		case <-retry:
		case <-c.seekingDue():
			c.seekDMs(ctx)
		case opened := <-c.openedDMs:
			c.openingDM = false
			c.reader.absorbDM(opened)
		case lost = <-ended:
			c.drain(eventBuffer)
		case <-handshake:
			if !c.announced {
				lost = errors.New("the gateway did not finish its handshake")
			}
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := c.commit(ctx); err != nil {
			return err
		}
		if lost != nil {
			return c.explain(lost)
		}
	}
}

func (c *connection) start(task func()) { c.tasks.Go(crash.Guarded(task)) }

func (c *connection) dispatch(e *discordgo.Event) {
	switch e.Type {
	case "READY":
		c.session.noteReady(e.RawData)
		c.accepted = true
	case "RESUMED":
		c.accepted = true
	}
	c.reader.dispatch(e.Type, e.RawData)
}

// drain takes up to limit events that have arrived already, so that they share one write.
func (c *connection) drain(limit int) {
	for range min(limit, len(c.session.events)) {
		c.dispatch(<-c.session.events)
	}
}

// startReads starts all that may run now, and returns a channel that fires when more may.
func (c *connection) startReads(ctx context.Context) (retry <-chan time.Time) {
	for c.announced {
		channel, retryAt := c.reader.queue.next(time.Now())
		if channel == nil && retryAt.IsZero() {
			break
		}
		if channel == nil {
			return time.After(time.Until(retryAt))
		}
		job := c.reader.newJob(channel)
		c.start(func() {
			job.run(ctx)
			c.reads <- job
		})
	}
	return nil
}

// commit stores what has been read, and only then acknowledges anything.
func (c *connection) commit(ctx context.Context) error {
	r := c.reader
	c.behind.Store(int64(r.queue.behind()))
	if err := r.flush(c.inbox); err != nil {
		return err
	}
	for _, i := range r.unacknowledged {
		c.start(func() { c.acknowledge(ctx, i) })
	}
	r.unacknowledged = nil
	if c.accepted && !c.announced {
		c.announce(ctx)
	}
	return nil
}

func (c *connection) announce(ctx context.Context) {
	c.announced = true
	me := c.reader.me
	c.me.Store(&me)
	c.inbox.Connected()
	if !c.registered {
		applicationID := c.session.app.ID
		c.start(func() { c.register(ctx, applicationID) })
	}
}
