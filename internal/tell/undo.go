package tell

import (
	"strconv"

	"lull/internal/command"
	"lull/internal/notice"
	"lull/internal/tool/builtin"
)

// Undo is the button that takes back what the model has done, if that can be done.
func Undo(undo builtin.Undo) []Button {
	if undo.ID == 0 {
		return nil
	}
	label := notice.UndoButton.Text()
	if undo.Command == "reminders" { // one message may confirm several
		label = notice.Join(" ", label, notice.Verbatim(strconv.FormatInt(undo.ID, 10)))
	}
	return []Button{{label, command.Naming(undo.Command, undo.ID)}}
}

// SnoozeOrDone are the buttons under a reminder that has come.
func SnoozeOrDone(reminder int64) []Button {
	return []Button{
		{notice.SnoozeButton.Text(), command.Naming("reminders snooze", reminder)},
		{notice.DoneButton.Text(), command.Naming("reminders done", reminder)},
	}
}
