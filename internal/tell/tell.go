// Package tell puts lull's own sentences into the outbox, each in its reader's language.
package tell

import (
	"lull/bot/contract"
	"lull/internal/command"
	"lull/internal/notice"
	"lull/store"
)

// Account is a bot on a platform, as the sender of notices.
type Account struct {
	ID          int64
	Language    string // for people whose own is unknown, or has no catalogue
	PrivateChat func(person string) string
}

// LanguageOf returns the language in which lull speaks to a person.
func (a Account) LanguageOf(p store.Person) string {
	if spoken, ok := notice.Match(p.Speaks()); ok {
		return spoken.Code
	}
	return a.Language
}

// Audience is whom a notice is for.
type Audience struct {
	Conversation int64
	Person       string
	Language     string
	ReplyTo      string // in a group, the message that shows whom it is for
}

// Audience looks a person's language up. Without a person it takes whoever spoke there last.
func (a Account) Audience(tx *store.Tx, conversation int64, person string) Audience {
	if person == "" {
		person = tx.Conversations.Place(conversation).Person
	}
	return Audience{Conversation: conversation, Person: person, Language: a.LanguageOf(tx.People.Get(a.ID, person))}
}

// InPrivate is a person in their private chat.
func (a Account) InPrivate(tx *store.Tx, person string) Audience {
	return a.Audience(tx, tx.Conversations.Open(a.ID, contract.Chat{ID: a.PrivateChat(person)}), person)
}

// Button is a button whose label is not translated yet.
type Button struct {
	label   notice.Text
	command string
}

// Retry is the button that replays the dead letter of a turn.
func Retry(letter int64) Button {
	return Button{notice.RetryButton.Text(), command.Naming("retry", letter)}
}

// Resend is the button that replays the dead letter of a send.
func Resend(letter int64) Button {
	return Button{notice.ResendButton.Text(), command.Naming("resend", letter)}
}

// YesOrNo are the buttons that decide a call.
func YesOrNo(call int64) []Button {
	return []Button{{notice.YesButton.Text(), command.Naming("yes", call)}, {notice.NoButton.Text(), command.Naming("no", call)}}
}

// Part words a text for the outbox. The delivery renders it later, since that must not run under the database's lock.
func (to Audience) Part(role store.Role, text notice.Text, buttons ...Button) store.Part {
	part := store.Part{Role: role, Text: text.In(to.Language), Unrendered: true, Person: to.Person, ReplyTo: to.ReplyTo}
	for _, b := range buttons {
		part.Buttons = append(part.Buttons, contract.Button{Label: b.label.In(to.Language), Command: b.command})
	}
	return part
}

// Tell queues a plain notice, unless there is nothing to say.
func (to Audience) Tell(tx *store.Tx, text notice.Text, buttons ...Button) {
	if text != nil {
		to.Queue(tx, to.Part(store.Notice, text, buttons...))
	}
}

// Confirm tells what the model has stored, unless there is nothing to say.
func (to Audience) Confirm(tx *store.Tx, text notice.Text, buttons ...Button) {
	if text != nil {
		tx.Outbox.Confirm(to.Conversation, to.Part(store.Confirmation, text, buttons...))
	}
}

// Queue queues a notice, unless the same one is still waiting.
func (to Audience) Queue(tx *store.Tx, part store.Part) {
	if !tx.Outbox.IsWaiting(to.Conversation, part) {
		tx.Outbox.Queue(to.Conversation, part)
	}
}

// Apologise says that a part of an answer has become a dead letter. Unsure means that it may have arrived.
func (to Audience) Apologise(tx *store.Tx, letter int64, unsure bool) {
	apology := notice.FailedSend
	if unsure {
		apology = notice.UnsureSend
	}
	tx.Outbox.Queue(to.Conversation, to.Part(store.Apology, apology.Text(), Resend(letter)))
}
