package store

import (
	"time"

	"lull/debounce"
)

// applyRule sets a burst's timer to the end of its window.
func (tx Bursts) applyRule(b *burst) {
	due, final := tx.store.options.Window.Due(debounce.Window{
		Opened: time.UnixMilli(b.opened), Latest: time.UnixMilli(b.latest), Held: time.UnixMilli(b.typingUntil),
	})
	b.due, b.final = due.UnixMilli(), final
}

func (tx Bursts) windowHasEnded(b burst) bool {
	tx.applyRule(&b) // its due time may be a backoff's
	return b.due <= tx.now
}

func (tx Bursts) capHasPassed(b burst) bool {
	return b.opened+tx.store.options.Window.MaxWait.Milliseconds() <= tx.now
}

// open returns the burst that a person's next message would
// join, for the caller to save, and the earlier ones.
func (tx Bursts) open(conversation int64, person string) (open burst, earlier []burst) {
	all := tx.ofAsker(conversation, person)
	last := len(all) - 1
	if last < 0 || all[last].sealed {
		return tx.begin(conversation, person, all), all
	}
	return all[last], all[:last]
}

// raiseVersion records that what is to be answered has changed, and decides
// what that means for the turn in hand. The caller saves the burst.
func (tx Bursts) raiseVersion(b *burst) {
	Questions(tx).drop(b)
	inHand := b.running && b.started
	if inHand && tx.capHasPassed(*b) {
		b.finalTurn = true
	}
	switch {
	case inHand && b.finalTurn, tx.capHasPassed(*b):
		// The window starts afresh: the change belongs to the next burst, or the cap has passed with no turn running.
		b.opened, b.final = tx.now, false
	case inHand && tx.windowHasEnded(*b):
		b.restarts++ // only a reply that was already due counts as restarted
	}
	b.version++
	b.latest, b.started = tx.now, false
}

// restartWindow is what a new message, an edit or a deletion does to its burst.
func (tx Bursts) restartWindow(b burst, author string) {
	if b.version > 0 {
		Journal(tx).dropUnshown(b.id)
	}
	tx.raiseVersion(&b)
	if author == b.typist {
		b.typist, b.typingUntil = "", 0
	}
	tx.applyRule(&b)
	tx.save(b)
}

// makeDue is like a new message whose window has already ended. A Retry-After still holds.
func (tx Bursts) makeDue(b burst) {
	tx.raiseVersion(&b)
	b.due = tx.now
	tx.save(b)
}

// bringForward shortens the wait of a sealed burst, because a new message is waiting behind it.
func (tx Bursts) bringForward(b burst) {
	Questions(tx).drop(&b)
	b.due = min(b.due, tx.after(tx.store.options.Window.Quiet))
	tx.save(b)
}

// RetryNow cuts the backoffs of a person's bursts short, or with "" everyone's. It reports whether they have any burst.
// The run of a task counts only if it was in a backoff.
func (tx Bursts) RetryNow(conversation int64, person string) (found bool) {
	for _, b := range tx.in(conversation, person) {
		backsOff := b.retryAt != 0 && !b.running && b.question == 0
		if backsOff {
			tx.makeDue(b)
		}
		found = found || backsOff || !b.isRun()
	}
	return found
}

// Hold keeps a burst's answer back while its asker types: up to the cap, and never for a final turn.
func (tx Bursts) Hold(conversation int64, author string, lasts time.Duration) {
	b, _ := tx.open(conversation, author)
	backingOff := b.started && !b.running && b.retryAt != 0
	final := b.started && b.running && b.finalTurn
	if backingOff || final || b.question != 0 || tx.capHasPassed(b) {
		return
	}
	if !tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND burst = ? AND author = ?`, conversation, b.id, author).exists() {
		return
	}
	b.typist, b.typingUntil = author, tx.after(lasts)
	tx.applyRule(&b)
	tx.save(b)
}

// resume makes a burst due whose messages are waiting again. It joins
// the person's open burst, unless an effect has made it final.
func (tx Bursts) resume(conversation int64, person string, id int64) {
	Journal(tx).setExchange(id, 0)
	b, _ := tx.open(conversation, person)
	isNew := b.version == 0
	sealed := b.isRun() || tx.query(`SELECT 1 FROM calls WHERE burst = ? AND `+mayHaveActed, id).exists()
	if sealed && !isNew {
		b = tx.begin(conversation, person, []burst{b})
	}
	if sealed || isNew {
		b.id, b.sealed = id, sealed
	} else {
		Messages(tx).moveWaiting(conversation, id, b.id)
		Journal(tx).move(id, b.id)
	}
	tx.makeDue(b)
}
