package prompt

import (
	"lull/bot/contract"
	"lull/internal/clip"
)

// Run is what the prompt of a task's run has in place of the chat's history.
type Run struct {
	Said  contract.Piece // by the last run that spoke
	Watch string         // the address whose change the run came with
	DueAt string         // the stamp of its due time, if it is late
}

// preface is empty for a nil Run.
func (r *Run) preface() (text string) {
	if r == nil {
		return ""
	}
	if r.Said.Text != "" {
		text += "[The last run of this task said:]\n" + r.Said.Text + "\n[End]\n"
	}
	if r.DueAt != "" {
		text += "[This run is late. It was due at " + r.DueAt + "]\n"
	}
	if r.Watch != "" {
		text += "[This task watches " + r.Watch + " and runs because the page has changed. Lines with - are gone, and lines with + are new.]\n"
	}
	return text
}

// wordTask words the message of a run. The history has only the ends of what it came with.
func wordTask(m contract.Message) string {
	text := "[A task that the person has scheduled is due. Do it now:]\n" + m.Text
	if m.Exchange != 0 {
		m.Quote = clip.Middle(m.Quote, openingBytes)
	}
	if m.Quote != "" {
		text += "\n[It came with this data:]\n" + m.Quote + "\n[End]"
	}
	return text
}
