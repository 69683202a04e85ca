package background

import (
	"context"
	"sync"
	"time"

	"lull/internal/crash"
)

// linger is how long a goroutine of a Crew waits for more work.
const linger = 100 * time.Millisecond

// Crew runs each job at once, on a goroutine that has just finished another if there is one.
// A new goroutine would have to grow its stack again, and SQLite needs a deep one.
type Crew struct {
	life       context.Context
	handOver   chan func()
	goroutines sync.WaitGroup
}

// NewCrew returns one whose goroutines wait for no more work once life has ended.
func NewCrew(life context.Context) *Crew { return &Crew{life: life, handOver: make(chan func())} }

// Go starts a job.
func (c *Crew) Go(job func()) {
	select {
	case c.handOver <- job:
	default:
		c.goroutines.Go(func() { c.work(job) })
	}
}

// Wait returns when all jobs have ended.
func (c *Crew) Wait() { c.goroutines.Wait() }

func (c *Crew) work(job func()) {
	defer crash.Guard()
	for {
		job()
		select {
		case job = <-c.handOver:
		case <-time.After(linger):
			return
		case <-c.life.Done():
			return
		}
	}
}
