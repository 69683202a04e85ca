package builtin

import (
	"errors"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"lull/bot/contract"
	"lull/internal/notice"
	"lull/internal/tool"
	"lull/store"
)

const (
	// MaxTaskChars is the length of the longest prompt.
	MaxTaskChars = 2000

	maxTasks = 20 // for each person
)

func (s Scope) taskTool() tool.Tool {
	return tool.Tool{
		ToolSpec: contract.ToolSpec{
			Name: "schedule_task", Description: "Run a prompt later. when: a time or hook. watch: a URL to check for changes.",
			Parameters: `{"type":"object","properties":{"prompt":{"type":"string"},` + timeParameters + `,"watch":{"type":"string"}},"required":["prompt","when"]}`,
		},
		Effect: true, Local: true, Confirm: tool.Always, UndoneBy: removedBy("cancel_reminder"), Question: s.askToSchedule,
	}
}

func (s Scope) taskOf(a arguments, now time.Time) (store.Reminder, error) {
	times, err := HookTimes, error(nil)
	if !strings.EqualFold(strings.TrimSpace(a.When), store.Hook) {
		times, err = s.timesOf(a, now)
	}
	if err != nil {
		return store.Reminder{}, err
	}
	task, refusal := s.NewTask(times, a.Prompt, strings.TrimSpace(a.Watch))
	if refusal != nil {
		return task, errors.New(refusal.String())
	}
	return task, nil
}

func (s Scope) askToSchedule(call tool.Call) (notice.Text, error) {
	a, err := decode(call.Arguments)
	if err != nil {
		return nil, err
	}
	task, err := s.taskOf(a, s.Store.Now())
	return notice.AskToSchedule.Text().Then(s.describeTask(task)), err
}

func (s Scope) scheduleTask(reminders store.Reminders, tasks store.Tasks, a arguments) Outcome {
	task, err := s.taskOf(a, reminders.Now())
	if err != nil {
		return failed(err.Error())
	}
	return s.SetTask(reminders, tasks, task)
}

// NewTask returns a task that has yet to be set, or else why it cannot be. The address is empty unless it is a watch.
func (s Scope) NewTask(times Times, prompt, address string) (_ store.Reminder, refusal notice.Text) {
	task := s.stored(times, strings.TrimSpace(prompt))
	task.IsTask = true
	switch {
	case task.Text == "":
		return task, notice.TaskUsage.Text()
	case utf8.RuneCountInString(task.Text) > MaxTaskChars:
		return task, notice.TaskTooLong.With(MaxTaskChars)
	case s.isTooOften(times):
		return task, notice.TaskTooOften.With(s.shortestRepeat())
	case address == "":
		return task, nil
	case !s.CanWatch:
		return task, notice.NoWatches.Text()
	}
	task.Watch = webAddress(address)
	if task.Watch == "" || !times.repeats() {
		return task, notice.WatchUsage.Text()
	}
	return task, nil
}

// webAddress returns "" for a word that is none.
func webAddress(word string) string {
	word = strings.Trim(word, "<>")
	if !strings.Contains(word, "://") && strings.Contains(strings.Trim(word, "."), ".") {
		word = "https://" + word
	}
	address, err := url.Parse(strings.Replace(word, "webcal://", "https://", 1))
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return address.String()
}

// SetTask stores a new task, and confirms what it has stored. A watch takes its first look at once, so that its first time can find a change.
func (s Scope) SetTask(reminders store.Reminders, tasks store.Tasks, task store.Reminder) Outcome {
	if s.count(reminders, true) >= maxTasks {
		return refused(notice.TooManyTasks.With(maxTasks))
	}
	task.ID = reminders.Add(task)
	confirmation := notice.TaskSet.With(task.ID).Then(s.describeTask(task))
	if task.Repeat == store.Hook {
		confirmation = confirmation.Then(notice.HookRoute.With(task.ID))
	}
	if task.Watch != "" {
		tasks.Open(task, reminders.Now())
	}
	return Outcome{Result: confirmation.String(), Told: confirmation, Undo: Undo{"reminders", task.ID}}
}

func (s Scope) describeTask(task store.Reminder) notice.Text {
	text := notice.TaskRunsWhenCalled.Text()
	if task.Repeat != store.Hook {
		text = notice.TaskFirstRuns.With(notice.DayAndTime(task.Due.In(s.Zone))).Then(s.repeats(task))
	}
	if task.Watch != "" {
		text = text.Then(notice.TaskWatches.With(tool.Visible(task.Watch)))
	}
	var lines []string
	for line := range strings.Lines(task.Text) {
		lines = append(lines, tool.Visible(strings.TrimRight(line, "\r\n")))
	}
	return text.Then(notice.Verbatim("“" + strings.Join(lines, "\n") + "”"))
}
