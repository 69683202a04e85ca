package store

import (
	"encoding/json"
	"strings"
)

// LetterContent is a dead letter's payload. Which fields it has depends on the kind.
type LetterContent struct {
	Raw       string // an event
	Text, Key string // a send

	// A turn.
	Messages []struct {
		ID          string
		Name        string `json:"author_name"`
		Text, Quote string
		Files       []struct{ Kind, Name string }
	}
	Calls []struct {
		Tool, Arguments, Result string
		State                   CallState
	}
}

// Content reads the payload. One that it cannot read comes back as Raw.
func (d DeadLetter) Content() (c LetterContent) {
	if json.Unmarshal(d.Payload, &c) != nil {
		return LetterContent{Raw: string(d.Payload)}
	}
	return c
}

// Text words the payload for a person to read.
func (d DeadLetter) Text() string {
	content := d.Content()
	var lines []string
	for _, m := range content.Messages {
		for _, file := range m.Files {
			m.Text += " [" + strings.TrimSpace(file.Kind+" "+file.Name) + "]"
		}
		if m.Quote != "" {
			lines = append(lines, "> "+strings.ReplaceAll(m.Quote, "\n", "\n> "))
		}
		lines = append(lines, m.Name+": "+strings.TrimSpace(m.Text))
	}
	for _, call := range content.Calls {
		lines = append(lines, "[tool call, "+string(call.State)+"] "+call.Tool+" "+call.Arguments)
	}
	return content.Text + content.Raw + strings.Join(lines, "\n")
}

// Trail finds a dead letter's work again after a replay. It holds none of its words.
type Trail struct {
	conversation int64
	message      string // the platform's ID of a turn's first message
	part         string // a send's key
}

// Trail returns the way to the letter's work.
func (d DeadLetter) Trail() Trail {
	content := d.Content()
	trail := Trail{conversation: d.Conversation, part: content.Key}
	if len(content.Messages) > 0 {
		trail.message = content.Messages[0].ID
	}
	return trail
}

// Fate is what has become of replayed work. The zero value means that it was stopped or erased.
type Fate struct {
	Waiting   bool
	Delivered bool
	Letter    int64  // the dead letter that it has become again
	Error     string // why it has, or else why the last try of waiting work failed
}

// Follow returns what has become of a replayed letter's work, up to the delivery of its answer.
func (tx *Tx) Follow(t Trail) (f Fate) {
	if t.part != "" {
		return tx.fateOfParts(`key = ?`, t.part)
	}
	m, _ := tx.findMessage(t.conversation, t.message)
	switch m.state {
	case "waiting":
		f.Waiting = true
		tx.query(`SELECT coalesce(attempts ->> '$[#-1].error', '') FROM timers WHERE conversation = ? AND burst = ?`, t.conversation, m.burst).one(&f.Error)
	case "dead":
		tx.query(`SELECT id, error FROM dead_letters WHERE id = ?`, m.letter).one(&f.Letter, &f.Error)
	case "history":
		// A sent part is left out, since no index leads to it.
		f = tx.fateOfParts(`id IN (SELECT id FROM outbox WHERE conversation = ?1 AND `+unsent+`
				UNION ALL SELECT outbox.id FROM dead_letters AS d CROSS JOIN outbox ON key = payload ->> 'key' WHERE d.conversation = ?1)
			AND NOT is_notice AND follows IN (SELECT platform_id FROM messages WHERE conversation = ?1 AND state = 'history' AND turn = ?2)`,
			t.conversation, m.turn)
		f.Delivered = f == Fate{}
	}
	return f
}

// fateOfParts goes by the part that has fared worst.
func (tx *Tx) fateOfParts(where string, args ...any) (f Fate) {
	tx.query(`SELECT `+unsent+`, state = 'sent', letter,
			coalesce((SELECT error FROM dead_letters WHERE id = letter), attempts ->> '$[#-1].error', '')
		FROM outbox WHERE `+where+` ORDER BY letter = 0, id`, args...).one(&f.Waiting, &f.Delivered, &f.Letter, &f.Error)
	return f
}
