package store

import (
	"time"

	"lull/debounce"
)

// applyRule sets a timer to the end of its window.
func (tx *Tx) applyRule(t *timer) {
	due, final := tx.store.options.Window.Due(debounce.Window{
		Opened: time.UnixMilli(t.opened), Latest: time.UnixMilli(t.latest), Held: time.UnixMilli(t.typingUntil),
	})
	t.due, t.final = due.UnixMilli(), final
}

func (tx *Tx) windowHasEnded(t timer) bool {
	tx.applyRule(&t) // its due time may be a backoff's
	return t.due <= tx.now
}

func (tx *Tx) capHasPassed(t timer) bool {
	return t.opened+tx.store.options.Window.MaxWait.Milliseconds() <= tx.now
}

// openBurst returns the timer of the burst that a person's next message would
// join, for the caller to save, and the earlier ones.
func (tx *Tx) openBurst(conversation int64, person string) (open timer, earlier []timer) {
	all := tx.timersOf(conversation, person)
	last := len(all) - 1
	if last < 0 || all[last].sealed {
		return tx.newTimer(conversation, person, all), all
	}
	return all[last], all[:last]
}

// raiseVersion records that what is to be answered has changed, and decides
// what that means for the turn in hand. The caller saves the timer.
func (tx *Tx) raiseVersion(t *timer) {
	tx.dropQuestion(t)
	inHand := t.running && t.started
	if inHand && tx.capHasPassed(*t) {
		t.finalTurn = true
	}
	switch {
	case inHand && t.finalTurn, tx.capHasPassed(*t):
		// This change begins the next burst, or finds no turn that the cap could save.
		t.opened, t.final = tx.now, false
	case inHand && tx.windowHasEnded(*t):
		t.restarts++ // counted here, where it is certain on which side of the window's end it fell
	}
	t.version++
	t.latest, t.started = tx.now, false
}

// restartWindow is what a new message, an edit or a deletion does to its burst.
func (tx *Tx) restartWindow(t timer, author string) {
	if t.version > 0 {
		tx.dropUnshown(t.burst)
	}
	tx.raiseVersion(&t)
	if author == t.typist {
		t.typist, t.typingUntil = "", 0
	}
	tx.applyRule(&t)
	tx.saveTimer(t)
}

// hurry is like a new message whose window has already ended. A Retry-After still holds.
func (tx *Tx) hurry(t timer) {
	tx.raiseVersion(&t)
	t.due = tx.now
	tx.saveTimer(t)
}

// nudge brings forward a sealed burst that a new message has to wait behind.
func (tx *Tx) nudge(t timer) {
	tx.dropQuestion(&t)
	t.due = min(t.due, tx.after(tx.store.options.Window.Quiet))
	tx.saveTimer(t)
}

// RetryNow cuts a conversation's backoffs short, and reports whether it has a burst in hand at all.
func (tx *Tx) RetryNow(conversation int64) bool {
	return tx.endBackoffs(tx.timers(selectTimers+` WHERE conversation = ?`, conversation))
}

// RetryOwn is RetryNow for one person's bursts.
func (tx *Tx) RetryOwn(conversation int64, person string) bool {
	return tx.endBackoffs(tx.timersOf(conversation, person))
}

func (tx *Tx) endBackoffs(timers []timer) bool {
	for _, t := range timers {
		if t.retryAt != 0 && !t.running && t.question == 0 {
			tx.hurry(t)
		}
	}
	return len(timers) > 0
}

// Hold keeps a burst's answer back while its asker types: up to the cap, and never for a final turn.
func (tx *Tx) Hold(conversation int64, author string, lasts time.Duration) {
	t, _ := tx.openBurst(conversation, author)
	backingOff := t.started && !t.running && t.retryAt != 0
	final := t.started && t.running && t.finalTurn
	if backingOff || final || t.question != 0 || tx.capHasPassed(t) {
		return
	}
	if !tx.query(`SELECT 1 FROM messages INDEXED BY messages_waiting
		WHERE conversation = ? AND state = 'waiting' AND burst = ? AND author = ?`, conversation, t.burst, author).exists() {
		return
	}
	t.typist, t.typingUntil = author, tx.after(lasts)
	tx.applyRule(&t)
	tx.saveTimer(t)
}

// resume gives a burst whose messages wait again a timer that is due. It joins
// the person's open burst, unless an effect has made it final.
func (tx *Tx) resume(conversation int64, person string, burst int64) {
	tx.setJournalTurn(burst, 0)
	t, _ := tx.openBurst(conversation, person)
	isNew := t.version == 0
	sealed := tx.query(`SELECT 1 FROM calls WHERE burst = ? AND `+mayHaveActed, burst).exists()
	if sealed && !isNew {
		t = tx.newTimer(conversation, person, []timer{t})
	}
	if sealed || isNew {
		t.burst, t.sealed = burst, sealed
	} else {
		tx.joinBursts(conversation, burst, t.burst)
	}
	tx.hurry(t)
}

// joinBursts moves a burst's waiting messages and its journal into another.
func (tx *Tx) joinBursts(conversation, from, into int64) {
	tx.exec(`UPDATE messages INDEXED BY messages_waiting SET burst = ? WHERE conversation = ? AND state = 'waiting' AND burst = ?`, into, conversation, from)
	tx.moveJournal(from, into)
}
