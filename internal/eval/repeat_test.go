//go:build eval

package eval

import (
	"fmt"
	"strings"
	"time"
)

// repeatsAs takes "2 weeks tue" for "2 weeks" if the first time is a Tuesday, since both give the same times.
func (r reminder) repeatsAs(repeat string) bool {
	ownDay := " " + strings.ToLower(r.due.Format("Mon"))
	return strings.TrimSuffix(r.repeat, ownDay) == repeat
}

// lasts allows a day either way, because people differ on whether the first day counts. Zero means that there is no end.
func (r reminder) lasts(length time.Duration) bool {
	if length == 0 {
		return r.until.IsZero()
	}
	return r.until.Sub(r.due.Add(length)).Abs() < 24*time.Hour
}

// call is the one that stores what is wanted.
func (want expectedReminder) call(when string) (tool, arguments string) {
	tool, text, until := "set_reminder", "text", ""
	if want.Task {
		tool, text = "schedule_task", "prompt"
	}
	if want.Lasts > 0 {
		until = fmt.Sprintf("for %.0f days", want.Lasts.Hours()/24)
	}
	return tool, fmt.Sprintf(`{%q:"it","when":%q,"repeat":%q,"until":%q}`, text, when, want.Repeat, until)
}
