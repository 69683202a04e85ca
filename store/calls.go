package store

import (
	"strings"

	"lull/bot/contract"
)

// mayHaveActed selects the calls that must never run again.
const mayHaveActed = `(is_effect AND state IN ('started', 'done', 'failed', 'unknown'))`

// Calls returns a turn's tool calls, oldest first.
func (tx Journal) Calls(lease *Lease) []contract.Call {
	if !lease.hasJournal {
		return nil
	}
	return tx.calls(`burst = ?`, lease.burst)
}

func (tx Journal) calls(where string, args ...any) (all []contract.Call) {
	var c contract.Call
	var authors string
	for range tx.query(`SELECT id, exchange, person, round, said, is_shown, model_id, tool, arguments, echo, is_effect, origin, quoted, authors, state, result,
			EXISTS (SELECT 1 FROM messages WHERE conversation = calls.conversation AND state = 'history' AND exchange = calls.exchange AND burst = calls.burst AND origin != 'person')
		FROM calls WHERE `+where+` ORDER BY id`, args...).
		each(&c.ID, &c.Exchange, &c.Person, &c.Round, &c.Said, &c.Shown, &c.ModelID, &c.Tool, &c.Arguments, &c.Echo, &c.Effect,
			&c.Origin, &c.Quoted, &authors, &c.State, &c.Result, &c.Answered) {
		c.Authors = strings.Fields(authors)
		all = append(all, c)
	}
	return all
}

// putCall adds a call to the journal, or updates the one that had waited for a yes.
func (tx Journal) putCall(lease *Lease, b *burst, c contract.Call) (id int64) {
	lease.hasJournal = true
	if c.ID != 0 {
		b.question = 0
		tx.exec(`UPDATE calls SET state = ?, result = ?, is_effect = ?, at = ? WHERE id = ?`, c.State, c.Result, c.Effect, tx.now, c.ID)
		return c.ID
	}
	return tx.insert(`INSERT INTO calls (conversation, burst, person, round, said, model_id, tool, arguments, echo, is_effect, origin, quoted, authors, state, result, at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		lease.Conversation, lease.burst, lease.Asker(), c.Round, c.Said, c.ModelID, c.Tool, c.Arguments, c.Echo, c.Effect,
		c.Origin, c.Quoted, strings.Join(c.Authors, " "), c.State, c.Result, tx.now)
}

// SaveCall adds a finished call that changed nothing to a turn's journal. It
// does that only if the turn is Current or Early.
func (tx Journal) SaveCall(lease *Lease, c contract.Call) Standing {
	standing, b := Leases(tx).check(lease)
	if standing.IsWanted() {
		c.Effect = false
		id := tx.putCall(lease, &b, c)
		Texts(tx).add(lease.Conversation, 0, id, c.Whole)
		for _, file := range c.Files {
			Uploads(tx).add("", id, file)
		}
		Bursts(tx).save(b)
	}
	return standing
}

// mayAct is a stricter check, for a step that cannot be taken back. Once the burst has changed,
// even a final turn is Outdated, because the new message may say "no, don't".
func (tx Leases) mayAct(lease *Lease, c contract.Call) (Standing, burst) {
	standing, b := tx.check(lease)
	changed := b.version != lease.version
	withdrawn := c.ID != 0 && b.question != c.ID
	if standing == Current && (changed || withdrawn) {
		return Outdated, b
	}
	return standing, b
}

// StartEffect records an effect as started and seals its burst, if the turn is
// Current. Only then may the effect run.
func (tx Journal) StartEffect(lease *Lease, c contract.Call) (id int64, _ Standing) {
	standing, b := Leases(tx).mayAct(lease, c)
	if standing != Current {
		return 0, standing
	}
	c.Effect, c.State = true, contract.CallStarted
	id = tx.putCall(lease, &b, c)
	b.sealed, b.finalTurn = true, true
	Bursts(tx).save(b)
	return id, Current
}

// FinishEffect stores what came of an effect, whatever has become of its
// lease. It reports false if the record has been erased.
func (tx Journal) FinishEffect(id int64, state contract.CallState, result string) bool {
	return tx.exec(`UPDATE calls SET state = ?, result = iif(result = ?, result, ?) WHERE id = ?`, state, contract.ErasedResult, result, id) > 0
}

// Attribute records whose words the result of an effect holds.
func (tx Journal) Attribute(id int64, origin contract.Origin, authors []string) {
	tx.exec(`UPDATE calls SET origin = ?, authors = ? WHERE id = ?`, origin, strings.Join(authors, " "), id)
}

// GiveUpEffects marks the effects that an earlier turn of this burst left without a result as unknown, and returns them.
func (tx Journal) GiveUpEffects(lease *Lease) []contract.Call {
	if !lease.hasJournal {
		return nil
	}
	unfinished := tx.calls(`burst = ? AND state = 'started'`, lease.burst)
	for _, c := range unfinished {
		tx.FinishEffect(c.ID, contract.CallUnknown, "")
	}
	return unfinished
}

// MarkShown records that what the model has said before a turn's calls is on its way to the chat.
func (tx Journal) MarkShown(lease *Lease) {
	tx.exec(`UPDATE calls SET is_shown = 1 WHERE burst = ?`, lease.burst)
}

// dropUnshown erases what the model has said before a burst's calls, since the burst has changed. The model then writes it anew.
func (tx Journal) dropUnshown(burst int64) {
	tx.exec(`UPDATE calls SET said = '' WHERE burst = ? AND NOT is_shown`, burst)
}

// keepEffects leaves what a burst has done in the history, although it gets no answer.
func (tx Journal) keepEffects(b burst) {
	tx.exec(`UPDATE calls SET exchange = ? WHERE burst = ? AND `+mayHaveActed, History(tx).nextExchange(b.conversation), b.id)
}
