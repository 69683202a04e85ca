package admin

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"lull/store"
)

const (
	maxHookBytes = 16 << 10
	maxKeyBytes  = 255
)

// callHook answers 202 once the run is on disk. The body is taken as text whatever
// its content type says, because curl calls everything a form.
func (s *server) callHook(w http.ResponseWriter, r *http.Request) {
	const tooLarge = "The body may have at most 16 KiB."
	if r.ContentLength > maxHookBytes { // a client that waits for 100 Continue need not send it
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxHookBytes+1))
	text, key := strings.TrimPrefix(string(body), "\uFEFF"), r.Header.Get("Idempotency-Key")
	switch {
	case len(body) > maxHookBytes:
		http.Error(w, tooLarge, http.StatusRequestEntityTooLarge)
	case err != nil:
		http.Error(w, "The body did not arrive whole.", http.StatusBadRequest)
	case !isText(text):
		http.Error(w, "The body must be text in UTF-8, and not compressed.", http.StatusBadRequest)
	case len(key) > maxKeyBytes || !isText(key):
		http.Error(w, fmt.Sprintf("Idempotency-Key must be text of at most %d bytes.", maxKeyBytes), http.StatusBadRequest)
	default:
		s.openRun(w, r.PathValue("id"), key, text)
	}
}

// isText refuses NUL too, since English in UTF-16 is otherwise valid UTF-8.
func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func (s *server) openRun(w http.ResponseWriter, task, key, text string) {
	id, _ := strconv.ParseInt(task, 10, 64) // what is no number names no task
	var refusal error
	err := s.Store.Update(func(tx *store.Tx) { refusal = tx.Tasks.Call(id, key, text) })
	switch {
	case err != nil:
		databaseFailed(w, err)
	case refusal == nil:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprintln(w, "Accepted.")
	case errors.Is(refusal, store.ErrTaskPaused):
		http.Error(w, fmt.Sprintf("Task %d is paused. Resume it on the status page, or send /reminders resume %[1]d in its chat.", id), http.StatusConflict)
	case errors.Is(refusal, store.ErrTooSoon):
		w.Header().Set("Retry-After", "1")
		http.Error(w, "A hook takes one call a second.", http.StatusTooManyRequests)
	case errors.Is(refusal, store.ErrTooManyRuns):
		w.Header().Set("Retry-After", "30")
		http.Error(w, "Too many calls of this hook are still waiting for their runs.", http.StatusTooManyRequests)
	default:
		http.Error(w, "No task with this ID has the time hook. Make one with /task hook in a chat.", http.StatusNotFound)
	}
}
