package share

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Pool hands out parts of a fixed amount in its Order, to whoever the context names. Beyond their first part,
// a person holds at most a third and a group two thirds, so that those who never let go leave room for the others.
type Pool struct {
	size int64

	mu      sync.Mutex
	order   Order
	held    []*part
	waiting []*part
}

type part struct {
	Claim
	amount  int64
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
	return slices.Contains(p.held, mine)
}

// release gives a part back, or ends the wait for it.
func (p *Pool) release(mine *part) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if slices.Contains(p.held, mine) {
		p.order.Served(mine.Who, time.Now())
	}
	p.held, p.waiting = without(p.held, mine), without(p.waiting, mine)
	p.fill()
}

// fill grants parts until the next does not fit. Nobody overtakes that one, or a large part might wait for ever.
func (p *Pool) fill() {
	for {
		i := p.order.Next(p.claims(p.isWithinShare))
		if i < 0 || p.waiting[i].amount > p.free() {
			break
		}
		next := p.waiting[i]
		p.held, p.waiting = append(p.held, next), without(p.waiting, next)
		p.order.Served(next.Who, time.Now())
		close(next.granted)
	}
	p.order.KeepOnly(p.claims(func(*part) bool { return true }))
}

func (p *Pool) claims(counts func(*part) bool) func(yield func(int, Claim) bool) {
	return func(yield func(int, Claim) bool) {
		for i, waiting := range p.waiting {
			if counts(waiting) && !yield(i, waiting.Claim) {
				return
			}
		}
	}
}

// isWithinShare counts what a person holds in all their chats, since anyone can start more groups.
func (p *Pool) isWithinShare(wanted *part) bool {
	var byPerson, byChat int64
	for _, held := range p.held {
		if held.Account == wanted.Account && held.Person == wanted.Person {
			byPerson += held.amount
		}
		if held.Everyone() == wanted.Everyone() {
			byChat += held.amount
		}
	}
	fits := func(held, share int64) bool { return held == 0 || held+wanted.amount <= share }
	return fits(byPerson, p.size/3) && fits(byChat, p.size*2/3)
}

func (p *Pool) free() int64 {
	free := p.size
	for _, held := range p.held {
		free -= held.amount
	}
	return free
}

func without(parts []*part, one *part) []*part {
	return slices.DeleteFunc(parts, func(other *part) bool { return other == one })
}
