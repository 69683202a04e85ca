package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Naming returns a command for a button. It names its call, dead letter or reminder, and so acts once.
func Naming(command string, id int64) string { return fmt.Sprintf("/%s #%d", command, id) }

// named returns the ID in an argument that Naming made, or 0.
func (r Request) named() int64 {
	digits, ok := strings.CutPrefix(r.Argument, "#")
	id, err := strconv.ParseInt(digits, 10, 64)
	if !ok || err != nil {
		return 0
	}
	return id
}

// IsButton accepts only what lull puts on buttons, such as "/retry" or "/yes #7".
// A client can claim to have pressed anything.
func IsButton(text string) bool {
	command, number, numbered := strings.Cut(text, " #")
	_, err := strconv.ParseUint(number, 10, 63)
	if numbered && err != nil {
		return false
	}
	return slices.Contains([]string{"/yes", "/no", "/retry", "/resend"}, command) || numbered && slices.Contains([]string{"/reminders", "/reminders snooze", "/reminders done", "/lists"}, command)
}
