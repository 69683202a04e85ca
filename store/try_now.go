package store

// EndBackoffs makes the bursts that wait for another try due, and returns their number.
// A Retry-After still holds. The try comes before its time, so it does not count against the schedule.
func (tx Bursts) EndBackoffs() int {
	return int(tx.exec(`UPDATE bursts SET due = ?1, due_set = ?1 WHERE started AND question = 0 AND retry_at > ?1 AND due > ?1 AND not_before <= ?1`, tx.now))
}

// EndBackoffs makes the parts that wait for another try due, and returns their number. The last failure no longer counts.
func (tx Outbox) EndBackoffs() int {
	// A platform's Retry-After must still hold. It records no attempt, so this finds only lull's own backoffs.
	const setByAttempt = `round(unixepoch(attempts ->> '$[#-1].at', 'subsec') * 1000) = due_set`
	return int(tx.exec(`UPDATE outbox SET due = ?1, due_set = ?1, failures = failures - 1
		WHERE `+unsent+` AND state = 'waiting' AND due > ?1 AND failures > 0 AND `+setByAttempt, tx.now))
}
