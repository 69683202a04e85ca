package admin

import (
	"net/http"
	"strconv"

	"lull/internal/replay"
	"lull/store"
)

// redirect leads back to the page, which then says what the press did. Reloading that page repeats no action.
func redirect(w http.ResponseWriter, r *http.Request, about subject, err error) {
	if err != nil {
		databaseFailed(w, err)
		return
	}
	to := address{pages: readAddress(r.URL.Query()).pages, subject: about}
	http.Redirect(w, r, to.String(), http.StatusSeeOther)
}

// change runs what a button does, and adds the receipts of that to its subject.
func (s *server) change(about subject, apply func(*store.Tx)) (subject, error) {
	err := s.Store.Update(func(tx *store.Tx) {
		about.first = tx.Receipts.Newest() + 1
		apply(tx)
		about.last = tx.Receipts.Newest()
	})
	if about.last < about.first {
		about.first, about.last = 0, 0
	}
	return about, err
}

func forID(change func(id int64) (subject, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		about, err := change(id)
		redirect(w, r, about, err)
	}
}

func (s *server) replay(id int64) (subject, error) {
	rules := s.Facts().Rules
	about, err := s.change(subject{letter: id}, func(tx *store.Tx) { rules.Replay(tx, replay.Between(tx, id, id)) })
	if err == nil && about.changed() {
		s.Log.Info("replayed a dead letter", "id", id)
	}
	return about, err
}

// replayAll replays only the letters that the page showed, so a second press does not replay those that failed again.
func (s *server) replayAll(w http.ResponseWriter, r *http.Request) {
	through := readAddress(r.URL.Query()).through
	if through == 0 {
		http.Error(w, "Give the ID of the newest letter to replay, as in ?through=30.", http.StatusBadRequest)
		return
	}
	rules := s.Facts().Rules
	var plan replay.Plan
	about, err := s.change(subject{through: through}, func(tx *store.Tx) { plan = rules.Replay(tx, replay.Between(tx, 1, through)) })
	if err == nil {
		s.Log.Info("replayed dead letters", "count", len(plan.Replayed))
	}
	redirect(w, r, about, err)
}

func (s *server) drop(id int64) (subject, error) {
	about, err := s.change(subject{letter: id}, func(tx *store.Tx) { _ = tx.Letters.Drop(id) }) // a missing letter leaves no receipt, which is how the page learns of it
	if err == nil && about.changed() {
		s.Log.Info("dropped a dead letter", "id", id)
		_ = s.Store.Scrub() // if it fails it stays due, and the bot tries again
	}
	return about, err
}
