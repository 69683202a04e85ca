// Package lineup decides which part of an account's outbox leaves next. Chats take turns,
// and so do the people of a group. A chat that must wait for its rate limit is passed over.
package lineup

import (
	"maps"
	"slices"
	"sync"
	"time"

	"lull/bot/contract"
	"lull/internal/share"
	"lull/store"
)

const (
	maxSenders = 64

	// keptForCommits is how many senders Offer leaves free for new replies. If a backlog
	// could take them all, each new reply would join the backlog, and it would never shrink.
	keptForCommits = 16

	// sendersForOneChat keeps a group whose sends hang from taking them all.
	sendersForOneChat = 8

	// sendersForFiles keeps slow uploads from taking them all.
	sendersForFiles = 8

	// sendersForSpeech does that for a slow speech server, and bounds the memory that its recordings take.
	sendersForSpeech = 4

	// maxPaced is how many chats may be told to wait in one round before Offer stops asking.
	// By then it has most likely met the platform's overall limit.
	maxPaced = 64

	// staysTogether is how long an answer that has begun goes ahead of other people's parts in its conversation.
	staysTogether = 5 * time.Second

	// forgetAfter is how many servings are noted before the chats that wait no longer are forgotten.
	forgetAfter = 1000
)

// Lineup is safe for concurrent use.
type Lineup struct {
	pace func(contract.Chat) time.Duration

	mu          sync.Mutex
	senders     map[line]int
	inLane      map[store.Lane]int
	sendersIn   map[string]int       // by whole chat
	pausedUntil map[string]time.Time // by chat ID
	wanted      bool                 // a part is due that waits for a sender to finish
	order       share.Order
	servings    int
	begun       map[int64]answer // by conversation
}

// line is one lane of a conversation. Each has one sender at a time.
type line struct {
	conversation int64
	lane         store.Lane
}

func lineOf(w store.Work) line { return line{w.Conversation, w.Lane} }

// answer is the one that a group was last sent a part of.
type answer struct {
	person, follows string
	began           time.Time
}

func (a answer) has(p store.DuePart) bool {
	return p.Role == store.Answer && p.Person == a.person && p.Follows == a.follows
}

// New takes the platform's Pace, or nil if that has none.
func New(pace func(contract.Chat) time.Duration) *Lineup {
	return &Lineup{pace: pace, senders: map[line]int{}, inLane: map[store.Lane]int{}, sendersIn: map[string]int{}, pausedUntil: map[string]time.Time{}, begun: map[int64]answer{}}
}

// Pace counts one send to a chat and returns zero, or says how long the chat must wait.
func (l *Lineup) Pace(chat contract.Chat) time.Duration {
	if l.pace == nil {
		return 0
	}
	wait := l.pace(chat)
	if wait > 0 {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.pausedUntil[chat.ID] = time.Now().Add(wait)
	}
	return wait
}

// Due lists the parts that a sender might take now, and says when to look again.
// With own, it keeps to this process's parts. It reports whether any part is due at all.
func (l *Lineup) Due(tx store.Outbox, account int64, own bool) (parts []store.DuePart, next time.Duration, anyDue bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(l.pausedUntil, func(_ string, until time.Time) bool { return !now.Before(until) })
	free := l.free()
	if free <= 0 {
		l.wanted = true
		return nil, store.Never, true
	}
	paused := store.Never
	chats := map[string]bool{} // a group counts once, so that its many parts hide no other chat
	next = tx.EachDue(account, own, func(p store.DuePart) bool {
		anyDue = true
		if until, isPaused := l.pausedUntil[p.Chat.ID]; isPaused {
			paused = min(paused, until.Sub(now))
		} else if l.isOpenTo(p) {
			parts, chats[p.Whole()] = append(parts, p), true
		}
		return len(chats) < free+maxPaced
	})
	return parts, min(next, paused), anyDue
}

func (l *Lineup) free() int { return maxSenders - keptForCommits - len(l.senders) }

// isOpenTo reports whether a part's chat may have a further sender. If not, it notes that the part waits for one.
func (l *Lineup) isOpenTo(p store.DuePart) bool {
	isOpen := l.senders[lineOf(p.Work)] == 0 && l.sendersIn[p.Whole()] < sendersForOneChat
	if p.Lane != store.TextLane { // a chat's files leave half of its senders to its text
		most := sendersForFiles
		if p.Lane == store.SpeechLane {
			most = sendersForSpeech
		}
		isOpen = isOpen && l.inLane[p.Lane] < most && l.sendersIn[p.Whole()] < sendersForOneChat/2
	}
	l.wanted = l.wanted || !isOpen
	return isOpen
}

// Offer calls start for those of Due's parts that the pacing allows, each in its turn, and says when to look again.
// Start must call Begin before it returns.
func (l *Lineup) Offer(parts []store.DuePart, start func(store.Work)) (next time.Duration) {
	const lookAgain = 50 * time.Millisecond
	next = store.Never
	waiting := newQueue(parts)
	for paced := 0; paced < maxPaced; {
		p, found, hasSender := l.next(&waiting)
		if !found {
			return next
		}
		if !hasSender {
			break
		}
		if wait := l.Pace(p.Chat); wait > 0 {
			waiting = slices.DeleteFunc(waiting, func(other entry) bool { return other.Chat.ID == p.Chat.ID })
			next = min(next, wait)
			paced++
			continue
		}
		waiting = slices.DeleteFunc(waiting, func(other entry) bool { return lineOf(other.Work) == lineOf(p.Work) })
		l.noteAnswer(p)
		start(p.Work)
	}
	return min(next, lookAgain)
}

// next returns the part whose turn it is, and reports whether a sender is free for it.
func (l *Lineup) next(waiting *queue) (_ store.DuePart, found, hasSender bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.servings >= forgetAfter {
		l.order.KeepOnly(waiting.claims())
		clear(l.begun)
		l.servings = 0
	}
	for len(*waiting) > 0 {
		p := (*waiting)[l.order.Next(waiting.claims())].DuePart
		if !l.isOpenTo(p) {
			*waiting = slices.DeleteFunc(*waiting, func(other entry) bool { return other.Whole() == p.Whole() && !l.isOpenTo(other.DuePart) })
			continue
		}
		l.wanted = l.wanted || l.free() <= 0
		return l.orRestOfAnswer(p, *waiting), true, l.free() > 0
	}
	return store.DuePart{}, false, false
}

// orRestOfAnswer returns p, unless an answer has only just begun in its conversation and has a further part.
func (l *Lineup) orRestOfAnswer(p store.DuePart, waiting queue) store.DuePart {
	begun := l.begun[p.Conversation]
	if time.Since(begun.began) >= staysTogether {
		return p
	}
	for _, other := range waiting {
		if other.Conversation == p.Conversation && begun.has(other.DuePart) {
			return other.DuePart
		}
	}
	return p
}

func (l *Lineup) noteAnswer(p store.DuePart) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p.Chat.Group && p.Role == store.Answer && !l.begun[p.Conversation].has(p) {
		l.begun[p.Conversation] = answer{p.Person, p.Follows, time.Now()}
	}
}

// Begin notes that a sender has taken a conversation.
func (l *Lineup) Begin(w store.Work) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.senders[lineOf(w)]++
	l.inLane[w.Lane]++
	l.sendersIn[w.Whole()]++
	if w.Chat.Group || w.Chat.Topic != "" { // its other conversations may be waiting
		l.sendToBack(w)
	}
}

// End notes that the sender is done, and reports whether a part waits for that.
func (l *Lineup) End(w store.Work, emptied bool) (awaited bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	countDown(l.senders, lineOf(w))
	l.inLane[w.Lane]--
	countDown(l.sendersIn, w.Whole())
	if !emptied {
		l.sendToBack(w)
	}
	awaited, l.wanted = l.wanted || !emptied, false
	return awaited
}

func (l *Lineup) sendToBack(w store.Work) {
	l.order.Served(whose(w), time.Now())
	l.servings++
}

func whose(w store.Work) share.Who { return share.Who{Chat: w.Whole(), Person: w.Person} }

func countDown[K comparable](counts map[K]int, key K) {
	counts[key]--
	if counts[key] == 0 {
		delete(counts, key)
	}
}

// HasRoom reports whether a new reply may have a sender at once.
func (l *Lineup) HasRoom() bool { return l.Senders() < maxSenders }

// Senders counts the lines that have one.
func (l *Lineup) Senders() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.senders)
}
