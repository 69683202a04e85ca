package admin

import (
	"context"
	"time"

	"lull/internal/crash"
	"lull/internal/pause"
	"lull/store"
)

const scrubPatience = 2 * time.Second

// Scrub takes erased text out of the write-ahead log. That fails while another
// process reads, so it tries for a while.
func Scrub(ctx context.Context, db *store.Store, patience time.Duration) error {
	const between = 50 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := db.Scrub()
	for err != nil && pause.Sleep(ctx, between) {
		err = db.Scrub()
	}
	return err
}

// scrub goes on in the background if another process is slow to finish reading.
func (s *server) scrub() {
	s.scrubbing.Lock()
	defer s.scrubbing.Unlock()
	if s.unscrubbed.Load() || Scrub(s.life, s.Store, scrubPatience) == nil {
		return
	}
	s.unscrubbed.Store(true)
	s.running.Go(crash.Guarded(func() {
		for done := false; !done && pause.Sleep(s.life, time.Second); {
			s.scrubbing.Lock()
			done = s.Store.Scrub() == nil
			s.unscrubbed.Store(!done)
			s.scrubbing.Unlock()
		}
	}))
}
