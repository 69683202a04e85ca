package tell

import (
	"lull/internal/command"
	"lull/internal/notice"
	"lull/internal/tool/builtin"
)

// Undo is the button that takes back what the model has done, if that can be done.
func Undo(undo builtin.Undo) []Button {
	if undo.ID == 0 {
		return nil
	}
	return []Button{{notice.UndoButton, command.Naming(undo.Command, undo.ID)}}
}
