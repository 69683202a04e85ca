package bot

import (
	"fmt"

	"lull/internal/notice"
	"lull/internal/observer"
	"lull/store"
)

// intake takes a batch of events in, and notes what is to happen once they are on disk.
type intake struct {
	bot     *Bot
	account *account
	setup   *setup
	tx      *store.Tx

	changedTurns         []turnChange
	unfinished           []unfinishedCommand
	arrived, undecodable int64
	obeyed               bool // a command has run, which may have erased words or changed who is allowed
}

// turnChange is a turn of this process whose answer is no longer wanted.
type turnChange struct {
	lease    *lease
	standing store.Standing
}

func (in *intake) take(event Event, before observer.Prelude) {
	tx, a := in.tx, in.account
	switch e := event.(type) {
	case Message:
		if e.Edited {
			tx.Conversations.EraseOpening(a.id, e.ID) // the thread's next message brings the new one
		}
		in.takeMessage(e, before)
	case Deletion:
		conversation := in.find(e.Chat)
		a.held.drop(func(m Message) bool { return m.Chat.ID == e.Chat.ID && m.ID == e.ID })
		tx.Messages.Delete(conversation, e.ID)
		tx.Conversations.EraseOpening(a.id, e.ID)
		in.checkTurn(conversation)
	case Reaction:
		in.takeReaction(e)
	case Typing:
		tx.Bursts.Hold(in.find(e.Chat), e.Author, e.Lasts)
	case Move:
		tx.Conversations.Move(a.id, e.From, e.To)
		in.checkTurn(in.find(Chat{ID: e.From}))
		in.checkTurn(in.find(Chat{ID: e.To}))
	case Cursor:
		tx.Accounts.SaveCursor(a.id, e.Name, e.Position)
	case Undecodable:
		in.takeUndecodable(e)
	}
}

func (in *intake) find(chat Chat) int64 {
	return in.tx.Conversations.Find(in.account.id, chat)
}
func (in *intake) open(chat Chat) int64 {
	return in.tx.Conversations.Open(in.account.id, chat)
}

// checkTurn notes this process's turn in a conversation if its answer is no longer wanted.
func (in *intake) checkTurn(conversation int64) {
	t := in.bot.turns.turnIn(conversation)
	if t == nil || t.lease.Lease == nil {
		return
	}
	if standing, _ := in.tx.Leases.Check(t.lease.Lease); !standing.IsWanted() {
		in.changedTurns = append(in.changedTurns, turnChange{t.lease, standing})
	}
}

func (in *intake) tell(conversation int64, person string, text notice.Text) {
	in.account.teller().Audience(in.tx, conversation, person).Tell(in.tx, text)
}

// takeUndecodable makes a dead letter of an event, unless it is a stranger's. One that names nobody may be from anyone, so it is kept.
func (in *intake) takeUndecodable(e Undecodable) {
	tx, a := in.tx, in.account
	conversation := in.find(e.Chat)
	anonymous := e.Chat.ID == "" && e.Author == ""
	allowed := in.allows(Message{Chat: e.Chat, Author: e.Author})
	servedGroup := e.Chat.Group && conversation != 0 // it may be allowed by a scope, which the event does not show
	if !allowed && !anonymous && !servedGroup {
		return
	}
	if !tx.Accounts.Once(a.id, "event "+e.Key, tx.Now().Add(store.KeyLifetime)) {
		return
	}
	if allowed && e.Chat.ID != "" {
		conversation = in.open(e.Chat) // so that /forget reaches the letter
	}
	if allowed && e.Chat.ID != "" && !e.Chat.Group {
		in.tell(conversation, e.Author, notice.Undecodable.Text())
	}
	tx.Letters.AddEvent(a.id, conversation, e.Payload, fmt.Sprint(e.Err))
	in.undecodable++
}
