package access

import (
	"context"
	"time"

	"lull/bot/contract"
	"lull/internal/pause"
	"lull/store"
)

// longestAnswer is the highest cap, in tokens, that lull gives a model by itself.
const longestAnswer = 32768

// Meter charges one piece of work for its model calls, and is its models.Meter.
// Only a limit on the month's tokens makes it write to the database around each call.
type Meter struct {
	Budget
	NewestLimits func() contract.Limits     // so that a reload holds from the next call on
	Persist      func(func(*store.Tx)) bool // commits, and reports whether it succeeded
	RenewEvery   time.Duration

	// Refusal is what keeps the next call from starting, or the zero value.
	Refusal Spent

	reservation  store.Reservation
	stopRenewing func() // nil unless there is a reservation
	unstored     int64  // tokens that ChargeRest has to charge
}

// Reserve implements models.Meter.
func (m *Meter) Reserve(estimate int64) bool {
	m.Limits = m.NewestLimits()
	if m.Refusal.Refuses() || m.Limits.TokensPerMonth <= 0 {
		return !m.Refusal.Refuses()
	}
	// At worst, each byte of the prompt is a token.
	wanted := store.Reservation{Account: m.Account, Person: m.Person, Estimate: estimate, Ceiling: estimate*contract.BytesPerToken + longestAnswer}
	stored := m.Persist(func(tx *store.Tx) {
		m.Refusal = m.tokensSpent(tx.Spending)
		if !m.Refusal.Refuses() {
			m.reservation = tx.Spending.Reserve(wanted)
		}
	})
	if !stored {
		m.Refusal = Spent{Reserved: true}
	}
	if m.Refusal.Refuses() {
		return false
	}
	m.stopRenewing = pause.Repeat(context.Background(), m.RenewEvery, func(context.Context) (time.Duration, bool) {
		return m.RenewEvery, m.Persist(func(tx *store.Tx) { tx.Spending.Renew(m.reservation) })
	})
	return true
}

// Charge implements models.Meter. Without a reservation, the last call's tokens wait for the commit that ends the work.
func (m *Meter) Charge(tokens int64, goesOn bool) {
	if m.stopRenewing != nil {
		m.stopRenewing()
		m.stopRenewing = nil
		m.Persist(func(tx *store.Tx) { tx.Spending.Settle(m.reservation, tokens) }) // failing that, the estimate stands
		return
	}
	m.unstored += tokens
	if goesOn && m.Persist(func(tx *store.Tx) { m.ChargeRest(tx.Spending, 0) }) {
		m.unstored = 0
	}
}

// ChargeRest belongs in the transaction that ends the work, whatever became of that.
func (m *Meter) ChargeRest(tx store.Spending, replies int64) {
	tx.Charge(m.Account, m.Person, store.Usage{Replies: replies, Tokens: m.unstored})
}
