package store

import "time"

// Outage is a model that has failed or stayed silent, and has not worked since.
type Outage struct {
	Server, Model string
	Cause         string // quotes no chat; empty if the model has only been silent
	Since, Seen   time.Time
	PausedUntil   time.Time // Retry-After
}

// Save adds a model's outage, or replaces it.
func (tx Outages) Save(o Outage) {
	tx.exec(`REPLACE INTO outages (server, model, cause, since, seen, paused_until) VALUES (?, ?, ?, ?, ?, ?)`,
		o.Server, o.Model, o.Cause, o.Since.UnixMilli(), o.Seen.UnixMilli(), o.PausedUntil.UnixMilli())
}

// End records that a model works.
func (tx Outages) End(server, model string) {
	tx.exec(`DELETE FROM outages WHERE server = ? AND model = ?`, server, model)
}

// List lists the outages that have not ended.
func (tx Outages) List() (all []Outage) {
	var o Outage
	var since, seen, pausedUntil int64
	for range tx.query(`SELECT server, model, cause, since, seen, paused_until FROM outages`).
		each(&o.Server, &o.Model, &o.Cause, &since, &seen, &pausedUntil) {
		o.Since, o.Seen, o.PausedUntil = tx.moment(since), tx.moment(seen), tx.moment(pausedUntil)
		all = append(all, o)
	}
	return all
}
