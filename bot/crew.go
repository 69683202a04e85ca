package bot

import (
	"sync"

	"lull/internal/crash"
	"lull/store"
)

// job is a conversation that has something to do.
type job struct {
	store.Work
	account *account
	send    *store.Send // a part that is claimed already
}

// crew works on a bounded number of conversations at a time, each only once.
// All other waiting work stays in the database and costs no memory.
type crew struct {
	limit int
	work  func(job)
	idle  func() // a worker found nothing more to do
	group sync.WaitGroup

	mu      sync.Mutex
	workers int
	busy    map[int64]int // workers by conversation
	backlog []job
}

func newCrew(limit int, work func(job), idle func()) *crew {
	return &crew{limit: limit, work: work, idle: idle, busy: map[int64]int{}}
}

// offer takes jobs that may be out of date by the time they are reached: a claim decides.
func (c *crew) offer(jobs []job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range jobs {
		switch {
		case c.busy[j.Conversation] > 0:
		case c.workers < c.limit:
			c.start(j)
		default:
			c.backlog = append(c.backlog, j)
		}
	}
}

// force starts a job at once. The caller has seen hasRoom.
func (c *crew) force(j job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.start(j)
}

func (c *crew) start(j job) {
	c.workers++
	c.busy[j.Conversation]++
	c.group.Go(func() {
		defer crash.Guard()
		for more := true; more; j, more = c.next(j) {
			c.work(j)
		}
		c.idle()
	})
}

func (c *crew) next(done job) (job, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.busy[done.Conversation]--; c.busy[done.Conversation] == 0 {
		delete(c.busy, done.Conversation)
	}
	for len(c.backlog) > 0 {
		j := c.backlog[0]
		if c.backlog = c.backlog[1:]; c.busy[j.Conversation] == 0 {
			c.busy[j.Conversation]++
			return j, true
		}
	}
	c.backlog = nil
	c.workers--
	return job{}, false
}

// hasRoom reports whether a job would start at once.
func (c *crew) hasRoom() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.workers < c.limit
}

func (c *crew) isIdle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.workers == 0
}

func (c *crew) wait() { c.group.Wait() }
