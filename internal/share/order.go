// Package share hands out what is scarce in turn: by group or private chat first, and by person within a group.
// A Pool makes its takers wait. Its Order and its Holdings also serve alone, for work that waits in the database.
package share

import (
	"cmp"
	"context"
	"iter"
	"time"
)

// Who is the one for whom work is done. The zero value is lull itself.
type Who struct {
	Account int64
	Chat    string // a private chat, or a group with all its topics and threads
	Person  string
}

// Everyone stands for all the people of the chat together.
func (w Who) Everyone() Who { return Who{Account: w.Account, Chat: w.Chat} }

type whoKey struct{}

// For returns a context whose work is done for who.
func For(ctx context.Context, who Who) context.Context { return context.WithValue(ctx, whoKey{}, who) }

func whoIn(ctx context.Context) Who {
	who, _ := ctx.Value(whoKey{}).(Who)
	return who
}

// Claim is one piece of work that waits.
type Claim struct {
	Who
	Since time.Time
}

// Order says whose turn it is. Whoever has waited longest goes first, but a chat that is served goes
// behind all that wait by then, and so does a person, in all their chats.
// The zero value is ready. It is not safe for concurrent use.
type Order struct {
	chats, people map[Who]place
	servings      uint64
}

// place is a position in the queue. The serving tells apart those that share an instant.
type place struct {
	since   time.Time
	serving uint64
}

func (p place) isBefore(other place) bool {
	return cmp.Or(p.since.Compare(other.since), cmp.Compare(p.serving, other.serving)) < 0
}

// Next returns the number of the claim whose turn it is, or -1 if there is none. Of equals it takes the first.
func (o *Order) Next(claims iter.Seq2[int, Claim]) int {
	var chat Who
	var first leader
	for _, c := range claims {
		if first.mayYieldTo(c) && first.yieldsTo(c, o.chats[c.Everyone()], o.people[c.anywhere()]) {
			chat = c.Everyone()
		}
	}
	number, first := -1, leader{}
	for i, c := range claims {
		if c.Everyone() == chat && first.yieldsTo(c, o.people[c.anywhere()]) {
			number = i
		}
	}
	return number
}

// leader is the place of the foremost of the claims seen so far.
type leader struct {
	place
	found bool
}

// mayYieldTo is false for most claims, which saves looking up when they were served.
func (l *leader) mayYieldTo(c Claim) bool { return !l.found || place{since: c.Since}.isBefore(l.place) }

// yieldsTo takes over the place of a claim that is further ahead. A claim stands behind each of the servings.
func (l *leader) yieldsTo(c Claim, servings ...place) bool {
	p := place{since: c.Since}
	for _, served := range servings {
		if p.isBefore(served) {
			p = served
		}
	}
	if l.found && !p.isBefore(l.place) {
		return false
	}
	l.place, l.found = p, true
	return true
}

// Served sends a person and their chat to the back. For what is held a while, call it at both the start and the end.
func (o *Order) Served(who Who, now time.Time) {
	if o.chats == nil {
		o.chats, o.people = map[Who]place{}, map[Who]place{}
	}
	o.servings++
	back := place{now, o.servings}
	o.chats[who.Everyone()], o.people[who.anywhere()] = back, back
}

// KeepOnly forgets all but those who still wait, so that an idle chat costs no memory.
func (o *Order) KeepOnly(claims iter.Seq2[int, Claim]) {
	if o.chats == nil {
		return
	}
	chats, people := map[Who]place{}, map[Who]place{}
	for _, c := range claims {
		if last, wasServed := o.chats[c.Everyone()]; wasServed {
			chats[c.Everyone()] = last
		}
		if last, wasServed := o.people[c.anywhere()]; wasServed {
			people[c.anywhere()] = last
		}
	}
	o.chats, o.people = chats, people
	if len(chats)+len(people) == 0 {
		o.chats, o.people = nil, nil
	}
}
