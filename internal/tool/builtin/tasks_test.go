package builtin

import (
	"strings"
	"testing"
	"time"

	"lull/internal/tool"
)

func TestTheQuestionAboutATaskShowsAllThatIsThenStored(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"prompt":"news","when":"hook"}`: "It runs whenever another program calls it.\n“news”",
		`{"prompt":"news","when":"2027-01-05T07:00","repeat":"weekdays","until":"2027-01-08T07:00"}`: "It first runs on Tuesday 2027-01-05 07:00 (UTC).\n" +
			"It repeats from Monday to Friday.\nIt does not come after 2027-01-08 07:00 (UTC).\n“news”",
		`{"prompt":"price","when":"every 6h","watch":"webcal://example.org/a"}`: "It first runs on Monday 2027-01-04 18:00 (UTC).\n" +
			"It repeats every 6 hours.\nIt watches https://example.org/a and speaks only of a change.\n“price”",
	} {
		s := newScene(t)
		ann := s.scope("ann", "ann")
		ann.CanWatch = true
		scheduling := s.tool(ann, "schedule_task")
		question, err := scheduling.Ask(tool.Call{Arguments: arguments})
		equal(t, "the error", err, nil)
		equal(t, "when it asks", scheduling.Confirm, tool.Always)
		equal(t, "the question", question.String(), "Shall I set this task, and run it by myself?\n"+want)
		s.succeeds(ann, "list_reminders", `{}`, "There are none.")
		equal(t, "the confirmation's repeating it", strings.HasPrefix(s.call(ann, "schedule_task", arguments).Told.String(), "Task 1 is set.\n"+want), true)
	}
}

func TestATaskThatCannotBeSetIsNotAskedAbout(t *testing.T) {
	s := newScene(t)
	ann := s.scope("ann", "ann")
	ann.TaskInterval = time.Hour
	for arguments, why := range map[string]string{
		`{"when":"20m"}`:                                         "what to do",
		`{"prompt":"news"}`:                                      "the time must be",
		`{"prompt":"news","when":"every 30m"}`:                   "at least 1h ",
		`{"prompt":"news","when":"daily","watch":"example.org"}`: "reading of pages off",
	} {
		asking := s.tool(ann, "schedule_task")
		if _, err := asking.Ask(tool.Call{Arguments: arguments}); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: got %v, want %q", arguments, err, why)
		}
		s.fails(ann, "schedule_task", arguments, why)
	}
	s.succeeds(ann, "list_reminders", `{}`, "There are none.")
}
