package bot

import (
	"maps"
	"sync"
	"time"
	"unicode/utf8"

	"lull/debounce"
	"lull/store"
)

// slowestReplaced is how long a reply may have taken to write and still be replaced, since it must be written again.
const slowestReplaced = 10 * time.Second

// after describes a message as the line that follows a reply.
func (m Message) after(reply store.Reply, typing time.Duration) debounce.Line {
	return debounce.Line{After: reply.Age, Chars: utf8.RuneCountInString(m.Text) - m.Untyped, Typing: typing, Reacts: m.Edited || m.RepliesToBot}
}

// crossesInGroup reports whether a line goes on with what its author has just asked. With a quote, it answers someone else.
func (in *intake) crossesInGroup(conversation int64, m Message, typing time.Duration) bool {
	if in.setup.Crossed == IgnoreCrossed || m.Quote != "" {
		return false
	}
	reply, found := in.tx.LastReply(conversation, m.stored())
	return found && debounce.Crosses(m.after(reply, typing))
}

// arrive stores a message that is owed an answer, and reports whether it is new.
func (in *intake) arrive(conversation int64, m Message, typing time.Duration) bool {
	if m.Chat.Group || in.setup.Crossed != ReplaceCrossed {
		return in.tx.Arrive(conversation, m.stored())
	}
	reply, found := in.tx.LastReply(conversation, m.stored())
	crosses := found && debounce.Crosses(m.after(reply, typing))
	if crosses && reply.Replaceable {
		return in.tx.ArriveCrossing(conversation, m.stored(), reply)
	}
	isNew := in.tx.Arrive(conversation, m.stored())
	switch {
	case !isNew:
	case m.RepliesToBot: // an answer that someone has reacted to stays
		in.tx.KeepReply(conversation)
	case found && !crosses: // nor can a later line have been begun before it
		in.tx.EndCrossing(conversation)
	}
	return isNew
}

// takeReaction keeps a reply that its person has reacted to.
func (in *intake) takeReaction(e Reaction) {
	conversation := in.find(e.Chat)
	if !e.Chat.Group && in.tx.IsLastReply(conversation, e.Author, e.ID) {
		in.tx.KeepReply(conversation)
		in.checkTurn(conversation)
	}
}

// typists knows who is typing, and since when. It is in memory because typing
// must cost no write, and after a restart the rule does without it.
type typists struct {
	mu     sync.Mutex
	spells map[typist]spell
	swept  time.Time
}

type typist struct {
	chat   Chat
	person string
}

// spell is typing without a break.
type spell struct{ from, until time.Time }

// observe returns, for each message among the events, how long its author had been typing.
func (t *typists) observe(events []Event) []time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	t.sweep(now)
	typing := make([]time.Duration, len(events))
	for i, event := range events {
		switch e := event.(type) {
		case Typing:
			who := typist{e.Chat, e.Author}
			t.spells[who] = spell{from: now.Add(-t.lasted(who, now)), until: now.Add(e.Lasts)}
		case Message:
			who := typist{e.Chat, e.Author}
			typing[i] = t.lasted(who, now)
			delete(t.spells, who)
		}
	}
	return typing
}

func (t *typists) lasted(who typist, now time.Time) time.Duration {
	if s := t.spells[who]; now.Before(s.until) {
		return now.Sub(s.from)
	}
	return 0
}

func (t *typists) sweep(now time.Time) {
	if t.spells == nil {
		t.spells = map[typist]spell{}
	}
	if now.Sub(t.swept) > time.Minute {
		maps.DeleteFunc(t.spells, func(_ typist, s spell) bool { return now.After(s.until) })
		t.swept = now
	}
}
