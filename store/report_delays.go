package store

import "time"

// In these conditions ?1 is the present.
const (
	// isPostponed holds for a burst b that has not failed, but waits for a budget that other bursts have reserved.
	isPostponed = `(retry_at != 0 AND attempts = '[]' AND not_before = 0)`

	// awaitsLull holds for a burst b unless it waits for its asker's yes, be that to its own question or to another burst's.
	awaitsLull = `((question = 0 OR due <= ?1) AND NOT (` + isPostponed + ` AND EXISTS (SELECT 1 FROM bursts AS other CROSS JOIN calls ON calls.id = other.question
		WHERE other.account = b.account AND other.question != 0 AND state = 'asked'
			AND calls.person = iif(b.asker != '', b.asker, (SELECT person FROM conversations WHERE id = b.conversation)))))`

	// heldUp holds for an unsent part that has failed, or that has waited or is set to wait for 30 s.
	// Nobody waits for a refusal, or for a voice note whose text has arrived.
	heldUp = `(role NOT IN ('refusal', 'speech') AND (attempts != '[]' OR max(?1, iif(state = 'waiting', due, 0)) - at >= 30000))`
)

// Delays is what keeps people waiting, as far as the database shows it.
type Delays struct {
	Retrying  int       // bursts whose last try failed
	Late      int       // bursts that are late
	LateSince time.Time // when the oldest of those began to wait
	Queued    int       // those of them that are due, and wait for their turn to begin

	RetryingRuns int // nobody waits for the run of a task, so runs are in none of the counts above

	Held      int       // conversations in which sending is held up
	HeldSince time.Time // when the oldest of those parts was queued
	HeldUntil time.Time // the latest of their next tries; zero if all are due

	DeadLetters int
	Replaying   bool // the work of a replayed letter is not done yet
}

// Delays takes a burst to be late once its chat has been told so, or else after lateAfter.
// It leaves out the platform named by except.
func (tx Reports) Delays(lateAfter time.Duration, except string) (d Delays) {
	const counted = `account IN (SELECT id FROM accounts WHERE platform != ?2)`
	var lateSince, heldSince, heldUntil int64
	tx.query(`WITH waits AS MATERIALIZED (
			SELECT retry_at != 0 AND NOT `+isPostponed+` AS retrying, `+isRun+` AS is_run, told_late, due <= ?1 AND fence = 0 AS queued,
				iif(question != 0 OR `+isRun+`, due, (SELECT min(at)`+ofBurst+`)) AS since
			FROM bursts AS b WHERE `+awaitsLull+` AND `+counted+`)
		SELECT count(*) FILTER (WHERE retrying AND NOT is_run), count(*) FILTER (WHERE late), count(*) FILTER (WHERE late AND queued),
			coalesce(min(since) FILTER (WHERE late), 0), count(*) FILTER (WHERE retrying AND is_run)
		FROM (SELECT *, NOT is_run AND (told_late OR since < ?3) AS late FROM waits WHERE since IS NOT NULL)`, tx.now, except, tx.after(-lateAfter)).
		one(&d.Retrying, &d.Late, &d.Queued, &lateSince, &d.RetryingRuns)
	tx.query(`SELECT count(DISTINCT conversation), coalesce(min(at), 0), coalesce(max(due) FILTER (WHERE state = 'waiting' AND due > ?1), 0)
		FROM outbox INDEXED BY outbox_queue WHERE `+unsent+` AND `+heldUp+` AND `+counted, tx.now, except).one(&d.Held, &heldSince, &heldUntil)
	d.DeadLetters, d.Replaying = Letters(tx).count(), tx.isReplaying(except)
	d.LateSince, d.HeldSince, d.HeldUntil = tx.moment(lateSince), tx.moment(heldSince), tx.moment(heldUntil)
	return d
}

func (tx Reports) isReplaying(except string) bool {
	return tx.query(`SELECT 1 FROM dead_letters AS d WHERE is_replayed AND `+stillWaits+` AND account IN (SELECT id FROM accounts WHERE platform != ?1)
		UNION ALL SELECT 1 FROM receipts CROSS JOIN outbox ON key = part WHERE `+unsent+` AND account IN (SELECT id FROM accounts WHERE platform != ?1)`,
		except).exists()
}
