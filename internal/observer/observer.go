// Package observer remembers who is typing, and when each group last talked. It keeps that in
// memory, because neither is worth a write to disk. A restart forgets it.
package observer

import (
	"cmp"
	"maps"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/store"
)

// Observer follows one platform. It is safe for concurrent use.
type Observer struct {
	mu     sync.Mutex
	began  time.Time
	swept  time.Time
	spells map[typist]spell
	talked map[contract.Chat]time.Time
}

// New returns one that has seen nothing yet.
func New() *Observer {
	return &Observer{began: time.Now(), spells: map[typist]spell{}, talked: map[contract.Chat]time.Time{}}
}

type typist struct {
	chat   contract.Chat
	person string
}

// spell is typing without a break.
type spell struct{ from, until time.Time }

// Typing notes that a person is writing.
func (o *Observer) Typing(chat contract.Chat, person string, lasts time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now, who := time.Now(), typist{chat, person}
	o.sweep(now)
	s := o.spells[who]
	if !now.Before(s.until) {
		s.from = now
	}
	s.until = now.Add(lasts)
	o.spells[who] = s
}

// Prelude is what was seen before a message.
type Prelude struct {
	Typing debounce.Typing // of its author
	Quiet  time.Duration   // in a group, for how long nobody is known to have written
}

// Message notes that a message or an edit has come, which ends its author's typing.
func (o *Observer) Message(chat contract.Chat, person string, edited bool) (before Prelude) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now, who := time.Now(), typist{chat, person}
	o.sweep(now)
	if s, typed := o.spells[who]; typed {
		before.Typing = debounce.Typing{Since: max(now.Sub(s.from), time.Nanosecond), Lapsed: !now.Before(s.until)}
		delete(o.spells, who)
	}
	if chat.Group && !edited {
		before.Quiet = now.Sub(cmp.Or(o.talked[chat], o.began))
		o.talked[chat] = now
	}
	return before
}

// sweep forgets what is too old for any rule to ask about.
func (o *Observer) sweep(now time.Time) {
	if now.Sub(o.swept) < time.Minute {
		return
	}
	maps.DeleteFunc(o.spells, func(_ typist, s spell) bool { return now.Sub(s.until) > time.Minute })
	maps.DeleteFunc(o.talked, func(_ contract.Chat, at time.Time) bool { return now.Sub(at) > store.QuestionLifetime })
	o.swept = now
}
