// Package outage remembers which models have failed or stayed silent, until a call to each works.
// The record outlives a call, a reload and a restart, so that the verdict improves only when a model does.
package outage

import (
	"slices"
	"sync"
	"time"

	"lull/bot/failure"
	"lull/internal/retry"
	"lull/store"
)

const (
	// othersStand is how long another model's outage counts while the default model works.
	// It must expire, because that model may never be called again.
	othersStand = 15 * time.Minute

	// renewAfter is how often a known outage is saved again, so that not every failure costs a write.
	renewAfter = 30 * time.Second
)

// Outage is a model that is not working.
type Outage struct {
	store.Outage
	Total bool // the default model and every fallback have failed, and this is one of them
}

// Record follows the calls to the models. It is safe for concurrent use.
type Record struct {
	db *store.Store

	mu      sync.Mutex
	outages map[key]store.Outage
	heard   map[key]time.Time // when each model last gave a sign of life
	inUse   []*Model          // the default model and its fallbacks, and then all others
	chain   int               // how many of inUse are the default model and its fallbacks

	saving sync.Mutex // keeps the writes in order

	probing    sync.Mutex
	stopProbes func() // ends the test calls of the last Probe
}

type key struct{ server, model string }

// Load returns the record as the last run left it.
func Load(db *store.Store) (*Record, error) {
	r := &Record{db: db, outages: map[key]store.Outage{}, heard: map[key]time.Time{}, stopProbes: func() {}}
	return r, db.View(func(tx *store.Tx) {
		for _, o := range tx.Outages.List() {
			r.outages[key{o.Server, o.Model}] = o
		}
	})
}

// Outages lists the outages of the models in use, with the default model's first.
func (r *Record) Outages() (all []Outage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	chain := r.inUse[:r.chain]
	total := !slices.ContainsFunc(chain, func(m *Model) bool { return r.outages[m.key].Cause == "" })
	for _, m := range r.troubled() {
		all = append(all, Outage{Outage: r.outages[m.key], Total: total && slices.Contains(chain, m)})
	}
	return all
}

// troubled returns the models whose outage stands. The caller holds mu.
func (r *Record) troubled() (models []*Model) {
	var defaultIsOut bool
	for i, m := range r.inUse {
		o, isOut := r.outages[m.key]
		defaultIsOut = defaultIsOut || i == 0 && isOut
		stands := defaultIsOut && i < r.chain || r.db.Now().Sub(o.Seen) < othersStand
		if isOut && stands && !slices.ContainsFunc(models, m.is) {
			models = append(models, m)
		}
	}
	return models
}

// NoteSilence records that an answer has been waiting for a model since a moment, unless the model has spoken meanwhile.
func (r *Record) NoteSilence(name string, since time.Time) {
	r.mu.Lock()
	inUse := r.inUse
	r.mu.Unlock()
	i := slices.IndexFunc(inUse, func(m *Model) bool { return m.Name() == name })
	if i < 0 {
		return
	}
	r.change(inUse[i].key, func(o *store.Outage) {
		if !r.heard[inUse[i].key].After(since) {
			r.renew(o, since)
		}
	})
}

// Stalled reports whether no model of this name has given a sign of life lately.
func (r *Record) Stalled(name string) bool {
	const lately = 10 * time.Second
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, at := range r.heard {
		if id.model == name && time.Since(at) < lately {
			return false
		}
	}
	return true
}

// hear ends a silence. It does not end a failure, because the model may fail again before its answer is whole.
func (r *Record) hear(id key) {
	r.change(id, func(o *store.Outage) {
		r.heard[id] = time.Now()
		if o.Cause == "" {
			*o = store.Outage{}
		}
	})
}

func (r *Record) succeed(id key) {
	r.change(id, func(o *store.Outage) {
		r.heard[id] = time.Now()
		*o = store.Outage{}
	})
}

func (r *Record) fail(id key, cause *failure.Error) {
	r.change(id, func(o *store.Outage) {
		now := r.db.Now()
		r.renew(o, now)
		o.Cause = cause.Summary // the detail may quote a chat
		if cause.RetryAfter > 0 {
			o.PausedUntil = now.Add(min(cause.RetryAfter, retry.MaxRetryAfter))
		}
	})
}

func (r *Record) renew(o *store.Outage, since time.Time) {
	if o.Since.IsZero() {
		o.Since = since
	}
	if now := r.db.Now(); now.Sub(o.Seen).Abs() >= renewAfter {
		o.Seen = now
	}
}

// change runs update under the lock. A model that is not out has the zero outage.
func (r *Record) change(id key, update func(*store.Outage)) {
	r.mu.Lock()
	before := r.outages[id]
	after := before
	update(&after)
	if after != (store.Outage{}) {
		after.Server, after.Model = id.server, id.model
		r.outages[id] = after
	} else {
		delete(r.outages, id)
	}
	r.mu.Unlock()
	if after != before {
		r.save(id)
	}
}

func (r *Record) save(id key) {
	r.saving.Lock()
	defer r.saving.Unlock()
	r.mu.Lock()
	o, isOut := r.outages[id]
	r.mu.Unlock()
	_ = r.db.Update(func(tx *store.Tx) { // if that fails, the record in memory serves until a restart
		if isOut {
			tx.Outages.Save(o)
		} else {
			tx.Outages.End(id.server, id.model)
		}
	})
}
