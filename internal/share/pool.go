package share

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"
)

// Pool hands out parts of a fixed amount to whoever the context names, in its Order and as its Holdings allow.
type Pool struct {
	size int64

	mu      sync.Mutex
	order   Order
	held    Holdings
	waiting []*part
}

type part struct {
	Claim
	amount  int64
	isHeld  bool
	granted chan struct{}
}

// NewPool returns a pool of so many bytes, or other units.
func NewPool(size int64) *Pool { return &Pool{size: size} }

// Take waits for an amount, or for the whole pool if that is less. Calling release again does nothing.
// If it has to wait, it first calls each of beforeWaiting.
func (p *Pool) Take(ctx context.Context, amount int64, beforeWaiting ...func()) (release func(), err error) {
	if amount <= 0 {
		return func() {}, nil
	}
	mine := &part{Claim: Claim{whoIn(ctx), time.Now()}, amount: min(amount, p.size), granted: make(chan struct{})}
	release = func() { p.release(mine) }
	if granted := p.join(mine); granted {
		return release, nil
	}
	for _, prepare := range beforeWaiting {
		prepare()
	}
	resume := stopClocks(ctx)
	defer resume()
	select {
	case <-mine.granted:
		return release, nil
	case <-ctx.Done():
		release()
		return nil, ctx.Err()
	}
}

func (p *Pool) join(mine *part) (granted bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = append(p.waiting, mine)
	p.fill()
	return mine.isHeld
}

// release gives a part back, or ends the wait for it.
func (p *Pool) release(mine *part) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if mine.isHeld {
		mine.isHeld = false
		p.held.Add(mine.Who, -mine.amount)
		p.order.Served(mine.Who, time.Now())
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(other *part) bool { return other == mine })
	p.fill()
}

// fill grants parts until the next does not fit. Nobody overtakes that one, or a large part might wait for ever.
func (p *Pool) fill() {
	for {
		i := p.order.Next(p.claims(func(w *part) bool { return p.held.Allow(w.Who, w.amount, p.size) }))
		if i < 0 || p.held.Total()+p.waiting[i].amount > p.size {
			break
		}
		next := p.waiting[i]
		p.waiting = slices.Delete(p.waiting, i, i+1)
		next.isHeld = true
		p.held.Add(next.Who, next.amount)
		p.order.Served(next.Who, time.Now())
		close(next.granted)
	}
	p.order.KeepOnly(p.claims(func(*part) bool { return true }))
}

func (p *Pool) claims(counts func(*part) bool) iter.Seq2[int, Claim] {
	return func(yield func(int, Claim) bool) {
		for i, waiting := range p.waiting {
			if counts(waiting) && !yield(i, waiting.Claim) {
				return
			}
		}
	}
}
