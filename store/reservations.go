package store

import "math/rand/v2"

// Reservation is a model call that is under way. Its estimate is charged from
// the start, so it stays charged if the process dies before it can Settle.
type Reservation struct {
	Account  int64
	Person   string
	Estimate int64
	Ceiling  int64 // the most that the call is taken to cost

	id  int64
	day string
}

// isOpen holds for a reservation whose process still renews it. One that ends after ?2 was made before the clock went back.
const isOpen = `expires > ?1 AND expires <= ?2`

func (tx Spending) latestExpiry() int64 { return tx.after(tx.store.options.LeaseTTL) + clockSlack }

// Reserve opens a reservation, which lasts as long as a lease unless it is renewed.
func (tx Spending) Reserve(r Reservation) Reservation {
	r.id, r.day = rand.Int64(), tx.today()
	tx.exec(`DELETE FROM reservations WHERE NOT (`+isOpen+`)`, tx.now, tx.latestExpiry())
	tx.chargeOn(r.day, r.Account, r.Person, Usage{Tokens: r.Estimate})
	tx.Renew(r)
	return r
}

// Renew extends a reservation, or opens it again if it has expired.
func (tx Spending) Renew(r Reservation) {
	tx.exec(`REPLACE INTO reservations (id, day, estimate, ceiling, expires) VALUES (?, ?, ?, ?, ?)`,
		r.id, r.day, r.Estimate, r.Ceiling, tx.after(tx.store.options.LeaseTTL))
}

// Settle ends a reservation, even one that has expired, and puts the true cost in the place of its estimate.
func (tx Spending) Settle(r Reservation, tokens int64) {
	tx.exec(`DELETE FROM reservations WHERE id = ?`, r.id)
	tx.chargeOn(r.day, r.Account, r.Person, Usage{Tokens: tokens - r.Estimate})
}

// TokensReserved returns the most that the calls under way are taken to cost this month.
func (tx Spending) TokensReserved() int64 {
	_, ceilings := tx.reserved()
	return ceilings
}

func (tx Spending) reserved() (estimates, ceilings int64) {
	first, last := tx.thisMonth()
	tx.query(`SELECT coalesce(sum(estimate), 0), coalesce(sum(ceiling), 0) FROM reservations WHERE `+isOpen+` AND day BETWEEN ?3 AND ?4`,
		tx.now, tx.latestExpiry(), first, last).one(&estimates, &ceilings)
	return estimates, ceilings
}

// RepliesReserved counts the other bursts of a turn's asker that come before it for a reply. A burst holds one
// while a turn has it, and from its first tool call on. Two that have calls give way only
// to each other's turns, since otherwise both might wait for ever.
func (tx Spending) RepliesReserved(account int64, lease *Lease) (n int64) {
	tx.query(`SELECT count(*) FROM bursts AS b WHERE account = ?1 AND asker IN (?2, '') AND burst != ?3
		AND (fence != 0 OR EXISTS (SELECT 1 FROM calls WHERE burst = b.burst) AND NOT EXISTS (SELECT 1 FROM calls WHERE burst = ?3) AND `+isNext+`)
		AND (asker != '' OR (SELECT person FROM conversations WHERE id = b.conversation) = ?2)`, account, lease.Asker(), lease.burst).one(&n)
	return n
}

// chargeStopped counts a reply for a burst that is stopped after it has acted, or has shown a part of its answer.
func (tx Spending) chargeStopped(b burst) {
	var account int64
	var person string
	if tx.query(`SELECT account, calls.person FROM calls CROSS JOIN conversations AS c ON c.id = conversation
		WHERE burst = ? AND (is_shown AND said != '' OR `+mayHaveActed+`)`, b.id).one(&account, &person) {
		tx.Charge(account, person, Usage{Replies: 1})
	}
}
