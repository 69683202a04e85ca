package admin

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"lull/store"
)

// changeLetter redirects to the page, so that reloading that repeats nothing.
func (s server) changeLetter(change func(*store.Tx, int64) error, done string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, err := strconv.ParseInt(r.PathValue("id"), 10, 64)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		var refusal error
		if err := s.Store.Update(func(tx *store.Tx) { refusal = change(tx, id) }); err != nil {
			databaseFailed(w, err)
			return
		}
		outcome := done
		switch {
		case errors.Is(refusal, store.ErrNotReplayable):
			outcome = "unreadable"
		case refusal != nil:
			outcome = "gone"
		default:
			s.Log.Info(done+" a dead letter", "id", id)
		}
		http.Redirect(w, r, fmt.Sprintf("/?%s=%d", outcome, id), http.StatusSeeOther)
	}
}

// wordOutcome takes only a number from the address, so a link cannot put its own words on the page.
func wordOutcome(query url.Values) string {
	for outcome, words := range map[string]string{
		"replayed":   "Replayed dead letter %d. Its work is back in the queue.",
		"dropped":    "Dropped dead letter %d.",
		"gone":       "Nothing changed: dead letter %d was already replayed or dropped.",
		"unreadable": "Nothing changed: dead letter %d is an unreadable event, which cannot be replayed.",
	} {
		if id, err := strconv.ParseInt(query.Get(outcome), 10, 64); err == nil {
			return fmt.Sprintf(words, id)
		}
	}
	return ""
}
