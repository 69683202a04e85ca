package bot_test

import (
	"slices"
	"strings"
	"time"

	"lull/bot"
)

// runRecord is all that the invariants go by. None of it comes from the log.
type runRecord struct {
	said      map[int]bot.Message // by ID, as first written
	stored    []storedEvent
	typed     []storedEvent
	calls     []*simCall // for people
	runCalls  []*simCall // for the runs of tasks
	allCalls  []*simCall // both, in their order
	toolRuns  []toolRun
	sightings []*sighting
	changes   int // to the chats so far
	troubles  []simTrouble
	frozen    []*process
	jumps     []simJump

	tasks     []*simTask
	hookCalls map[hookCall]bool
	uploads   []simFile

	grants      []grants
	roleReports []roleReport

	failedSends    map[string]bool // by text
	slowSends      []slowSend
	failedRemovals map[string]failedRemoval
	deletedByHand  map[string]bool // by the post's ID
	replayed       bool

	burials map[int64]time.Time // by dead letter
}

func newRunRecord() runRecord {
	return runRecord{
		said: map[int]bot.Message{}, failedSends: map[string]bool{}, failedRemovals: map[string]failedRemoval{},
		deletedByHand: map[string]bool{}, burials: map[int64]time.Time{}, hookCalls: map[hookCall]bool{},
	}
}

// storedEvent is a message, an edit or a command of someone with access, when lull first acknowledged it.
type storedEvent struct {
	bot.Message
	word    simWord // zero for a command
	at      time.Time
	byOwner bool
}

// isAside holds for a line in a group without a mention, which may or may not be for lull.
func (e storedEvent) isAside() bool { return e.Chat.Group && !e.Addressed }

// sighting is one text in one post, for as long as the chat showed it.
type sighting struct {
	post
	answer      answerPart // zero if it is none
	from, until int        // in the count of changes; until is 0 while it shows
	since       time.Time
	removedAt   time.Time // if it ended with its post
	overwritten bool      // by a process that woke from a stall
}

// simTrouble is a span in which work may be lost or repeated for a good reason.
type simTrouble struct {
	what        string
	from, until time.Time
}

// simJump is the clock being set, at a true time.
type simJump struct{ at, to time.Time }

// slowSend is a part of an answer, or a report, whose verdict took longer than a lease.
type slowSend struct {
	bot.Outgoing
	from, until time.Time
}

type failedRemoval struct {
	since   time.Time
	refused bool
}

func (sim *simulation) note(write func()) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	write()
}

// noteTrouble adds the time that a lease needs to expire.
func (sim *simulation) noteTrouble(what string, lasting time.Duration) {
	now := time.Now()
	sim.note(func() { sim.troubles = append(sim.troubles, simTrouble{what, now, now.Add(lasting + leaseTTL)}) })
}

func (r *runRecord) troubled(from, until time.Time) bool {
	return slices.ContainsFunc(r.troubles, func(t simTrouble) bool { return !t.until.Before(from) && !t.from.After(until) })
}

const clockJump = "a jump of the clock"

func (r *runRecord) clockJumped(from, until time.Time) bool {
	return slices.ContainsFunc(r.troubles, func(t simTrouble) bool {
		return t.what == clockJump && !t.from.Before(from) && !t.from.After(until)
	})
}

func (sim *simulation) noteStored(event bot.Event) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	switch e := event.(type) {
	case bot.Typing:
		sim.typed = append(sim.typed, storedEvent{Message: bot.Message{Chat: e.Chat, Author: e.Author}, at: time.Now()})
	case bot.Message:
		sim.noteMessage(e)
	}
}

func (r *runRecord) noteMessage(m bot.Message) {
	r.roleReports = append(r.roleReports, roleReport{simAsker: askerOf(m), at: time.Now(), hasRole: slices.Contains(m.Scopes, keyRole)})
	g := r.grants[len(r.grants)-1]
	isRepeat := slices.ContainsFunc(r.stored, func(earlier storedEvent) bool { return earlier.ID == m.ID && earlier.Text == m.Text })
	if isRepeat || !g.letsIn(m.Author, m.Chat) {
		return
	}
	stored := storedEvent{Message: m, at: time.Now(), byOwner: slices.Contains(g.owners, m.Author)}
	if !strings.HasPrefix(m.Text, "/") {
		stored.word = wordIn(m.Text)
	}
	r.stored = append(r.stored, stored)
	r.noteMembers(m)
}

// noteChange compares what a chat shows with what it showed before.
func (sim *simulation) noteChange(chat string, shown []post) {
	sim.mu.Lock()
	defer sim.mu.Unlock()
	now := time.Now()
	sim.changes++
	late := slices.ContainsFunc(sim.frozen, func(p *process) bool { return p.thawedAt.Load() == now.UnixNano() })
	for _, seen := range sim.sightings {
		if seen.Chat.ID != chat || seen.until != 0 {
			continue
		}
		i := slices.IndexFunc(shown, func(p post) bool { return p.id == seen.id })
		switch {
		case i < 0:
			seen.until, seen.removedAt = sim.changes, now
		case shown[i].Text != seen.Text:
			seen.until, seen.overwritten = sim.changes, late
		default:
			shown = slices.Delete(shown, i, i+1)
		}
	}
	for _, p := range shown {
		p.late = late
		answer, _ := parsePart(p.Text)
		sim.sightings = append(sim.sightings, &sighting{post: p, answer: answer, from: sim.changes, since: now})
	}
}

// storedBy lists an asker's messages, edits and commands.
func (r *runRecord) storedBy(asker simAsker) []storedEvent {
	return slices.DeleteFunc(slices.Clone(r.stored), func(e storedEvent) bool { return askerOf(e.Message) != asker })
}

// storedAt returns when the first and the last version of any of the words were stored, up to those versions.
func (r *runRecord) storedAt(words []simWord) (first, last time.Time) {
	for _, e := range r.stored {
		if first.IsZero() && hasMessage(words, e.word.id) {
			first = e.at
		}
		if slices.Contains(words, e.word) {
			last = e.at
		}
	}
	return first, last
}

func (r *runRecord) askerOfWord(w simWord) simAsker { return askerOf(r.said[w.id]) }

// stopsOf lists when a /stop reached an asker's work: their own, or an owner's in the same conversation.
func (r *runRecord) stopsOf(asker simAsker) (times []time.Time) {
	for _, e := range r.stored {
		if e.Text == "/stop" && e.Chat == asker.chat && (e.Author == asker.person || e.byOwner) {
			times = append(times, e.at)
		}
	}
	return times
}

// stoppedSince reports whether an asker's work may have been stopped at that time or later, which a loss of access can do too.
func (r *runRecord) stoppedSince(asker simAsker, since time.Time) bool {
	return r.shutOutSince(asker, since) || slices.ContainsFunc(r.stopsOf(asker), func(at time.Time) bool { return !at.Before(since) })
}

// told reports whether a chat was shown these words at that time or later.
func (r *runRecord) told(chat, words string, since time.Time) bool {
	return slices.ContainsFunc(r.sightings, func(seen *sighting) bool {
		return seen.Chat.ID == chat && strings.Contains(seen.Text, words) && !seen.since.Before(since)
	})
}
