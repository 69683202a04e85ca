package command

import (
	"cmp"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"lull/internal/notice"
	"lull/internal/schedule"
	"lull/internal/tool/builtin"
	"lull/store"
)

func task(r Request) Outcome {
	times, prompt, refusal := r.leadingTimes(notice.TaskUsage)
	if refusal != nil {
		return say(refusal)
	}
	return r.setTask(times, prompt, "")
}

func watch(r Request) Outcome {
	times, rest, refusal := r.leadingTimes(notice.WatchUsage)
	address, prompt := cutWord(rest)
	switch {
	case refusal != nil:
		return say(refusal)
	case address == "":
		return say(notice.WatchUsage.Text())
	}
	return r.setTask(times, cmp.Or(prompt, notice.TellTheChange.Text().In(r.Language)), address)
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// leadingTimes reads the time at the start of the argument, and returns what follows it.
func (r Request) leadingTimes(usage notice.Sentence) (times builtin.Times, rest string, refusal notice.Text) {
	first, rest := cutWord(r.Argument)
	switch {
	case !r.Tools.Tasks:
		return times, "", notice.NoTasks.Text()
	case utf8.RuneCountInString(r.Argument) > 2*builtin.MaxTaskChars: // parsing it would hold the database up
		return times, "", notice.TaskTooLong.With(builtin.MaxTaskChars)
	case strings.EqualFold(first, store.Hook):
		return builtin.HookTimes, rest, nil
	}
	var err error
	times.Schedule, times.First, rest, err = schedule.ParseLeading(r.Argument, r.Tx.Now(), r.Zone)
	named, namesWords := errors.AsType[*schedule.WordsError](err)
	switch {
	case err == nil:
		return times, rest, nil
	case errors.Is(err, schedule.ErrPast), errors.Is(err, schedule.ErrTooFar), errors.Is(err, schedule.ErrEndsEarly), errors.Is(err, schedule.ErrAmbiguous):
		return times, "", timeRefused(err)
	case namesWords:
		return times, "", notice.TaskTimeUnclear.With(shownWords(named)).Then(usage.Text())
	}
	return times, "", usage.Text()
}

func (r Request) setTask(times builtin.Times, prompt, address string) Outcome {
	task, refusal := r.NewTask(times, prompt, address)
	if refusal != nil {
		return say(refusal)
	}
	return say(r.SetTask(r.Tx.Reminders, r.Tx.Tasks, task).Told)
}
