package bot

import (
	"encoding/json"

	"lull/internal/command"
	"lull/internal/notice"
	"lull/store"
)

// audience is whom one of lull's own sentences is for.
type audience struct {
	conversation int64
	person       string
	language     string
	replyTo      string // in a group, the message that shows whom it is for
}

// audience looks a person's language up. Without a person it takes whoever spoke there last.
func (a *account) audience(tx *store.Tx, conversation int64, person string) audience {
	if person == "" {
		person = tx.Conversations.Place(conversation).Person
	}
	return audience{conversation: conversation, person: person, language: a.bot.setup().languageOf(tx.People.Get(a.id, person))}
}

func (a *account) inPrivate(tx *store.Tx, person string) audience {
	return a.audience(tx, tx.Conversations.Open(a.id, store.Chat{ID: a.Platform.PrivateChat(person)}), person)
}

// button is a Button whose language is still open.
type button struct {
	label   notice.Sentence
	command string
	id      int64 // of the call or the dead letter
}

// part leaves the rendering to the delivery, since that must not run under the database's lock.
func (to audience) part(text notice.Text, buttons ...button) store.Part {
	part := store.Part{Text: text.In(to.language), Notice: true, Unrendered: true, Person: to.person, ReplyTo: to.replyTo}
	var worded []Button
	for _, b := range buttons {
		worded = append(worded, Button{Label: b.label.Text().In(to.language), Command: command.Naming(b.command, b.id)})
	}
	if len(worded) > 0 {
		encoded, _ := json.Marshal(worded) // strings cannot fail
		part.Buttons = string(encoded)
	}
	return part
}

// tell queues a notice, unless there is nothing to say.
func (to audience) tell(tx *store.Tx, text notice.Text, buttons ...button) {
	if text != nil {
		to.queue(tx, to.part(text, buttons...))
	}
}

// tellLate queues a notice that the answer is late, which is withdrawn if the answer overtakes it.
func (to audience) tellLate(tx *store.Tx, cause notice.Text) {
	part := to.part(cause)
	part.Role = store.Late
	to.queue(tx, part)
}

// queue drops a notice if the same one is still waiting.
func (to audience) queue(tx *store.Tx, part store.Part) {
	if !tx.Outbox.IsWaiting(to.conversation, part) {
		tx.Outbox.Queue(to.conversation, part)
	}
}

func retryButton(letter int64) button  { return button{notice.RetryButton, "retry", letter} }
func resendButton(letter int64) button { return button{notice.ResendButton, "resend", letter} }

// newestLetter returns the dead letter that this transaction has just made.
func newestLetter(tx *store.Tx) (id int64) {
	for _, letter := range tx.Letters.Newest(1) {
		id = letter.ID
	}
	return id
}
