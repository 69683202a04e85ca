package admin

import (
	"strings"
	"testing"

	"lull/store"
)

func TestTaskButtonsWithoutTheScript(t *testing.T) {
	s := newHookSite(t, "")
	for _, step := range [][2]string{
		{"2/run-now", "Queued a run of task 2."},
		{"2/run-now", "That press changed nothing. Task 2 had a run that had not ended."},
		{"2/pause", "Paused task 2."},
		{"2/resume", "Resumed task 2."},
		{"3/delete", "That press changed nothing. There was no task 3."},
		{"two/delete", "404"},
		{"2/delete", "Deleted task 2."},
		{"2/run-now", "There was no task 2."},
	} {
		wantText(t, s.request("POST /tasks/"+step[0]).body, step[1])
	}
	wantText(t, s.request("GET /").body, "pills")
	if s.status().OpenRuns != 0 || s.diskHolds("the weather") {
		t.Error("the deleted task has left a run or its prompt")
	}
	if got := s.request("GET /?task=1&did=99&tasks=9223372036854775807"); !strings.Contains(got.body, `id="task-1"`) || strings.Contains(got.body, `id="outcome"`) {
		t.Error("numbers that mean nothing changed the page")
	}
}

func TestTheDeadLetterOfARunNamesItsTask(t *testing.T) {
	s := newHookSite(t, "")
	s.request("POST /tasks/2/run-now")
	s.update(func(tx *store.Tx) { tx.Leases.MakeDeadLetter(s.ask(tx, "100"), "HTTP 400") })
	wantText(t, s.request("GET /").body, "A run of task 2 failed")
}

func TestRepeatsAreWorded(t *testing.T) {
	for stored, want := range map[string]string{
		"": "", "daily": "daily", "weekdays": "weekdays", store.Hook: "hook", "1 hours": "every hour", "11 hours": "every 11 hours",
		"tue": "every week on Tue", "mon,thu": "every week on Mon, Thu", "2 weeks tue": "every 2 weeks on Tue",
		"1 months tue 2": "every month on the second Tue", "3 months fri -1": "every 3 months on the last Fri",
	} {
		if got := wordRepeat(stored); got != want {
			t.Errorf("%q: got %q, want %q", stored, got, want)
		}
	}
}
