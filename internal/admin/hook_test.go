package admin

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/store"
)

// addTask gives a private chat a task, which is due in an hour unless it is a hook.
func addTask(tx *store.Tx, chat, prompt, repeat string) int64 {
	task := store.Reminder{Conversation: conversation(tx, chat), Person: chat, Text: prompt, Repeat: repeat, Task: store.Task{IsTask: true}}
	if repeat != store.Hook {
		task.Due = tx.Now().Add(time.Hour)
	}
	return tx.Reminders.Add(task)
}

// newHookSite has a hook with the ID 1, a daily task with 2 and a reminder with 3.
func newHookSite(t *testing.T, token string) *site {
	s := newSite(t, token)
	s.update(func(tx *store.Tx) {
		addTask(tx, "100", "tell me about it", store.Hook)
		addTask(tx, "100", "the weather", "daily")
		tx.Reminders.Add(store.Reminder{Conversation: conversation(tx, "100"), Person: "100", Text: "pills", Due: tx.Now().Add(time.Hour)})
	})
	return s
}

func (s *site) call(body string, headers ...string) reply {
	s.t.Helper()
	return s.send("POST /tasks/1/run", strings.NewReader(body), headers...)
}

// endRuns ends the open runs of chat 100 in silence, and returns what each came with.
func (s *site) endRuns() (bodies []string) {
	s.update(func(tx *store.Tx) {
		for run := s.ask(tx, "100"); run != nil; run = s.ask(tx, "100") {
			bodies = append(bodies, run.Last().Quote)
			tx.Leases.Abandon(run)
			tx.Tasks.Settle(run.Last().Task, contract.RunSilent)
		}
	})
	return bodies
}

func (r reply) is(t *testing.T, code int, says, retryAfter string) {
	t.Helper()
	if r.code != code || !strings.Contains(r.body, says) || r.header.Get("Retry-After") != retryAfter {
		t.Errorf("got %+v, want %d with %q and Retry-After %q", r, code, says, retryAfter)
	}
}

func TestAHookTakesAnyText(t *testing.T) {
	s := newHookSite(t, "")
	full := strings.Repeat("é", maxHookBytes/2)
	for _, c := range []struct{ kind, sent, want string }{
		{"", "", ""},
		{"application/octet-stream", "the washing is done", "the washing is done"},
		{"application/x-www-form-urlencoded", "50% & a+b=%zz", "50% & a+b=%zz"},
		{"application/json", "\uFEFF{\"door\": \"öffnen\"}", `{"door": "öffnen"}`},
		{"text/plain", full, full},
	} {
		s.pass(time.Second)
		s.call(c.sent, "Content-Type: "+c.kind).is(t, http.StatusAccepted, "Accepted", "")
		if got := s.endRuns(); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%s: the runs came with %q", c.kind, got)
		}
	}
}

func TestAHookRefusesClearly(t *testing.T) {
	s := newHookSite(t, "")
	large := strings.Repeat("a", maxHookBytes+1)
	s.call(large).is(t, 413, "16 KiB", "")
	s.send("POST /tasks/1/run", io.MultiReader(strings.NewReader(large))).is(t, 413, "16 KiB", "") // its length is not announced
	s.call("caf\xe9").is(t, 400, "UTF-8", "")
	s.call("h\x00i\x00").is(t, 400, "UTF-8", "")
	s.call("", "Idempotency-Key: "+strings.Repeat("k", maxKeyBytes+1)).is(t, 400, "255 bytes", "")
	for _, id := range []string{"2", "3", "4", "0", "-1", "one", "99999999999999999999"} {
		s.request("POST /tasks/"+id+"/run").is(t, 404, "/task hook", "")
	}
	s.request("GET /tasks/1/run").is(t, 405, "", "")
	for _, header := range []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site", "Origin: https://other.example", "Origin: null", "Host: other.example"} {
		s.call("hello", header).is(t, 403, "", "")
	}
	s.request("POST /tasks/1/pause")
	s.call("hello").is(t, 409, "/reminders resume 1", "")
	if runs := s.endRuns(); runs != nil {
		t.Errorf("refused calls left the runs %q", runs)
	}
	check(t, s.db.Close())
	s.call("hello").is(t, 500, "database", "")
}

func TestTasksNeedTheToken(t *testing.T) {
	s := newHookSite(t, "sesame")
	for _, action := range []string{"run", "run-now", "pause", "resume", "delete"} {
		s.request("POST /tasks/1/"+action, "Authorization: Bearer wrong").is(t, 401, "admin.token", "")
	}
	s.request("POST /tasks/9/run").is(t, 401, "admin.token", "")
	s.call("hello", "Authorization: Bearer sesame", "Host: pi.example").is(t, 202, "", "")
	if runs := s.endRuns(); len(runs) != 1 {
		t.Errorf("the runs came with %q", runs)
	}
}

func TestAHookHasAPace(t *testing.T) {
	s := newHookSite(t, "")
	var accepted []string
	for i := range 20 {
		accepted = append(accepted, fmt.Sprint("call ", i))
		s.call(accepted[i]).is(t, 202, "", "")
		s.call("too soon").is(t, 429, "one call a second", "1")
		s.pass(time.Second)
	}
	s.call("too many", "Idempotency-Key: last").is(t, 429, "still waiting", "30")
	if got := s.endRuns(); !slices.Equal(got, accepted) {
		t.Errorf("the runs came with %q", got)
	}
	s.call("again", "Idempotency-Key: last").is(t, 202, "", "")
	if got := s.endRuns(); !slices.Equal(got, []string{"again"}) {
		t.Errorf("a refusal used its key up: %q", got)
	}
}

func TestARepeatedKeyDoesNothingMore(t *testing.T) {
	s := newHookSite(t, "")
	key := "Idempotency-Key: " + strings.Repeat("k", maxKeyBytes)
	s.call("first", key).is(t, 202, "", "")
	s.call("at once", key).is(t, 202, "", "")
	runs := s.endRuns()
	s.pass(time.Hour)
	s.call("after its run", key).is(t, 202, "", "")
	if runs = append(runs, s.endRuns()...); !slices.Equal(runs, []string{"first"}) {
		t.Errorf("the runs came with %q", runs)
	}
}

func TestCurlCallsAHook(t *testing.T) {
	s := newHookSite(t, "sesame")
	output, err := exec.Command(needTool(t, "curl"), "-q", "-fsS", "--noproxy", "*", "-u", "any:sesame", "-d", "it's 100% done", s.URL+"/tasks/1/run").CombinedOutput()
	if runs := s.endRuns(); err != nil || !slices.Equal(runs, []string{"it's 100% done"}) {
		t.Errorf("%v: %s, and the runs came with %q", err, output, runs)
	}
}
