package tell

import (
	"lull/internal/command"
	"lull/internal/notice"
)

// Undo is the button that cancels a reminder which the model has set. For reminder 0 there is none.
func Undo(reminder int64) []Button {
	if reminder == 0 {
		return nil
	}
	return []Button{{notice.UndoButton, command.Naming("reminders", reminder)}}
}
