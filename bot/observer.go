package bot

import (
	"maps"
	"sync"
	"time"

	"lull/debounce"
	"lull/store"
)

// observer knows who is typing, and when each group last talked. It is in memory,
// because neither may cost a write. After a restart the rules do without it.
type observer struct {
	mu     sync.Mutex
	began  time.Time
	swept  time.Time
	spells map[typist]spell
	talked map[Chat]time.Time
}

func newObserver() *observer {
	return &observer{began: time.Now(), spells: map[typist]spell{}, talked: map[Chat]time.Time{}}
}

type typist struct {
	chat   Chat
	person string
}

// spell is typing without a break.
type spell struct{ from, until time.Time }

// prelude is what was seen before a message.
type prelude struct {
	typing debounce.Typing
	quiet  time.Duration // in a group, for how long nobody is known to have written
}

// observe returns the prelude of each message among the events.
func (o *observer) observe(events []Event) []prelude {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	o.sweep(now)
	preludes := make([]prelude, len(events))
	for i, event := range events {
		switch e := event.(type) {
		case Typing:
			o.noteTyping(typist{e.Chat, e.Author}, now, e.Lasts)
		case Message:
			preludes[i].typing = o.endTyping(typist{e.Chat, e.Author}, now)
			if e.Chat.Group && !e.Edited {
				preludes[i].quiet = o.noteTalk(e.Chat, now)
			}
		}
	}
	return preludes
}

func (o *observer) noteTyping(who typist, now time.Time, lasts time.Duration) {
	s := o.spells[who]
	if !now.Before(s.until) {
		s.from = now
	}
	s.until = now.Add(lasts)
	o.spells[who] = s
}

func (o *observer) endTyping(who typist, now time.Time) debounce.Typing {
	s, typed := o.spells[who]
	if !typed {
		return debounce.Typing{}
	}
	delete(o.spells, who)
	return debounce.Typing{Since: max(now.Sub(s.from), time.Nanosecond), Lapsed: !now.Before(s.until)}
}

func (o *observer) noteTalk(group Chat, now time.Time) (quiet time.Duration) {
	last, known := o.talked[group]
	if !known {
		last = o.began
	}
	o.talked[group] = now
	return now.Sub(last)
}

// sweep forgets what is too old for any rule to ask about.
func (o *observer) sweep(now time.Time) {
	if now.Sub(o.swept) < time.Minute {
		return
	}
	maps.DeleteFunc(o.spells, func(_ typist, s spell) bool { return now.Sub(s.until) > time.Minute })
	maps.DeleteFunc(o.talked, func(_ Chat, at time.Time) bool { return now.Sub(at) > store.QuestionLifetime })
	o.swept = now
}
