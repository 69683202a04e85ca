package admin

import (
	"net/http"
	"strconv"
	"time"

	"lull/internal/crash"
	"lull/internal/pause"
	"lull/store"
)

const scrubPatience = 2 * time.Second

// changeLetter redirects to the page, which says what has become of the letter.
// So a reload repeats nothing, and a second press reads like the first.
func (s *server) changeLetter(change func(id int64) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		if err := change(id); err != nil {
			databaseFailed(w, err)
			return
		}
		redirect(w, r, subject{letter: id})
	}
}

func redirect(w http.ResponseWriter, r *http.Request, about subject) {
	to := address{page: readAddress(r.URL.Query()).page, subject: about}
	http.Redirect(w, r, to.String(), http.StatusSeeOther)
}

func (s *server) replay(id int64) error {
	rules := s.Facts().Rules
	s.acting.Lock()
	defer s.acting.Unlock()
	var trail store.Trail
	var refusal error
	err := s.Store.Update(func(tx *store.Tx) { trail, refusal = Replay(tx, rules, id) })
	if err == nil && refusal == nil {
		s.Log.Info("replayed a dead letter", "id", id)
		s.keep(receipt{subject: subject{letter: id}, replayed: []store.Trail{trail}})
	}
	return err
}

// replayAll keeps to the letters that the page had shown, so a second press does not reach those that failed again.
func (s *server) replayAll(w http.ResponseWriter, r *http.Request) {
	about := subject{through: readAddress(r.URL.Query()).through}
	if about.through == 0 {
		http.Error(w, "Give the ID of the newest letter to replay, as in ?through=30.", http.StatusBadRequest)
		return
	}
	rules := s.Facts().Rules
	s.acting.Lock()
	defer s.acting.Unlock()
	done := receipt{subject: about}
	if err := s.Store.Update(func(tx *store.Tx) { done.replayed, done.left = ReplayAll(tx, rules, about.through) }); err != nil {
		databaseFailed(w, err)
		return
	}
	if _, repeated := s.find(about); !repeated || len(done.replayed) > 0 {
		s.Log.Info("replayed dead letters", "count", len(done.replayed))
		s.keep(done)
	}
	redirect(w, r, about)
}

func (s *server) drop(id int64) error {
	s.acting.Lock()
	defer s.acting.Unlock()
	var refusal error
	err := s.Store.Update(func(tx *store.Tx) { refusal = tx.Drop(id) })
	if err == nil && refusal == nil {
		s.Log.Info("dropped a dead letter", "id", id)
		s.keep(receipt{subject: subject{letter: id}, dropped: true})
		s.scrub()
	}
	return err
}

// scrub goes on in the background if another process is slow to finish reading. The caller holds s.acting.
func (s *server) scrub() {
	if s.unscrubbed || Scrub(s.life, s.Store, scrubPatience) == nil {
		return
	}
	s.unscrubbed = true
	s.running.Go(crash.Guarded(func() {
		for done := false; !done && pause.Sleep(s.life, time.Second); {
			s.acting.Lock()
			done = s.Store.Scrub() == nil
			s.unscrubbed = !done
			s.acting.Unlock()
		}
	}))
}
