package store

import (
	"encoding/json"
	"strings"

	"lull/bot/contract"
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
		State                   contract.CallState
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

// LetterHead is what decides whether a dead letter may be replayed. It holds none of its words.
type LetterHead struct {
	ID           int64
	Kind         Kind
	Platform     string
	Account      int64
	Conversation int64
	Chat         contract.Chat
	Parent       string
	Unsure       bool  // a send may have arrived
	Sealed       bool  // a turn has had an effect or is a run, so it joins no other burst
	Task         int64 // whose run a turn is, or 0

	Person      string   // whom it is for; empty if that is not known
	Scopes      []string // their newest
	ScopesKnown bool
}

// Heads lists the dead letters of a conversation, or with 0 of all, in the order written.
func (tx Letters) Heads(conversation int64) (all []LetterHead) {
	// Format 1 stored neither a letter's person nor any scopes. One of the letter's messages shows the person.
	const witness = `coalesce((SELECT max(id) FROM messages WHERE state = 'dead' AND letter = d.id),
		(SELECT id FROM messages WHERE conversation = d.conversation AND state = 'history' AND origin = 'person' AND author = d.person ORDER BY exchange DESC))`
	var h LetterHead
	var scopes string
	for range tx.query(`SELECT d.id, kind, platform, d.account, coalesce(c.id, 0), coalesce(chat, ''), coalesce(topic, ''), coalesce(is_group, 0),
			coalesce(parent, ''), coalesce(o.unsure, 0), EXISTS (SELECT 1 FROM calls WHERE burst = d.burst AND `+mayHaveActed+`) OR coalesce(w.task, 0), coalesce(w.task, 0),
			coalesce(nullif(d.person, ''), w.author, ''), coalesce(s.ids, ''), coalesce(s.ids, w.id) IS NOT NULL AND d.person != ''
		FROM dead_letters AS d JOIN accounts AS a ON a.id = d.account LEFT JOIN conversations AS c ON c.id = d.conversation
			LEFT JOIN scopes AS s ON s.conversation = d.conversation AND s.person = d.person
			LEFT JOIN messages AS w ON w.id = `+witness+joinBeginnings+`
		WHERE `+isDead+` AND ? IN (0, d.conversation)`+asWritten, conversation).
		each(&h.ID, &h.Kind, &h.Platform, &h.Account, &h.Conversation, &h.Chat.ID, &h.Chat.Topic, &h.Chat.Group,
			&h.Parent, &h.Unsure, &h.Sealed, &h.Task, &h.Person, &scopes, &h.ScopesKnown) {
		h.Scopes = strings.Fields(scopes)
		all = append(all, h)
	}
	return all
}
