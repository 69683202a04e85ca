package bot

import (
	"time"

	"lull/debounce"
	"lull/store"
)

// after describes a message as the line that follows a reply.
func (m Message) after(reply store.Reply, typing debounce.Typing) debounce.Line {
	if typing.Since > 0 { // the observer counted up to the message's arrival, not its sending
		typing.Since = max(typing.Since-reply.Delay, time.Nanosecond)
	}
	return debounce.Line{
		After: reply.Age, Text: m.Text, Untyped: m.Untyped, Typing: typing, Reacts: m.Edited || m.RepliesToBot, Reply: reply.Ending,
	}
}

// crossesInGroup reports whether a line goes on with what its author has just asked. A line with a quote answers someone else.
func (in *intake) crossesInGroup(conversation int64, m Message, typing debounce.Typing) bool {
	if m.Quote != "" {
		return false
	}
	reply, found := in.tx.Replies.Last(conversation, m.stored())
	return found && debounce.Crosses(m.after(reply, typing))
}

// arrive stores a message that is owed an answer, and reports whether it is new.
func (in *intake) arrive(conversation int64, m Message, typing debounce.Typing) bool {
	if m.Chat.Group || in.setup.Crossed != ReplaceCrossed {
		return in.tx.Messages.Arrive(conversation, m.stored())
	}
	reply, found := in.tx.Replies.Last(conversation, m.stored())
	crosses := found && debounce.Crosses(m.after(reply, typing))
	if crosses && reply.Replaceable {
		return in.tx.Messages.ArriveCrossing(conversation, m.stored(), reply)
	}
	isNew := in.tx.Messages.Arrive(conversation, m.stored())
	switch {
	case !isNew:
	case m.RepliesToBot: // an answer that someone has reacted to stays
		in.tx.Replies.Keep(conversation)
	case found && !crosses: // this line came after the reply, so later ones do too
		in.tx.Replies.EndCrossing(conversation)
	}
	return isNew
}

// takeReaction keeps a reply that its person has reacted to.
func (in *intake) takeReaction(e Reaction) {
	conversation := in.tx.Replies.Find(in.account.id, e.Chat.ID, e.Author, e.ID)
	if conversation != 0 && !e.Chat.Group {
		in.tx.Replies.Keep(conversation)
		in.checkTurn(conversation)
	}
}
