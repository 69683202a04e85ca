package bot

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"lull/debounce"
	"lull/internal/clip"
	"lull/internal/command"
	"lull/internal/notice"
	"lull/store"
)

// maxEditAge keeps a reaction to an old message, which arrives as an edit, from making it new.
const maxEditAge = 24 * time.Hour

// intake takes a batch of events in, and notes what is to happen once they are on disk.
type intake struct {
	bot     *Bot
	account *account
	setup   *setup
	tx      *store.Tx

	changedTurns         []turnChange
	unfinished           []unfinishedCommand
	erased               []audience
	arrived, undecodable int64
	obeyed               bool // a command, which may have changed who is allowed
}

// turnChange is a turn of this process whose answer is no longer wanted.
type turnChange struct {
	turn     *turn
	standing store.Standing
}

func (in *intake) take(event Event, before prelude) {
	tx, a := in.tx, in.account
	switch e := event.(type) {
	case Message:
		in.takeMessage(e, before)
	case Deletion:
		conversation := in.find(e.Chat)
		tx.Messages.Delete(conversation, e.ID)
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
	return in.tx.Conversations.Find(in.account.id, store.Chat(chat))
}
func (in *intake) open(chat Chat) int64 {
	return in.tx.Conversations.Open(in.account.id, store.Chat(chat))
}

// meet opens a message's conversation, and notes what it shows of the place and the author.
func (in *intake) meet(m Message) (conversation int64) {
	const titleChars, openingChars = 200, 1000
	name := clip.Line(m.AuthorName, nameChars)
	place := store.Place{Title: name, Opening: clip.Line(m.Opening, openingChars), Parent: m.Parent, Person: m.Author}
	if m.Chat.Group || m.Title != "" {
		place.Title = clip.Line(m.Title, titleChars)
	}
	in.tx.People.Meet(in.account.id, store.Person{ID: m.Author, Name: name, Hint: m.Language})
	return in.tx.Conversations.Visit(in.account.id, store.Chat(m.Chat), place)
}

// checkTurn notes this process's turn in a conversation if its answer is no longer wanted.
func (in *intake) checkTurn(conversation int64) {
	t := in.bot.runningTurn(conversation)
	if t == nil || t.Lease == nil {
		return
	}
	if standing, _ := in.tx.Leases.Check(t.Lease); !isWanted(standing) {
		in.changedTurns = append(in.changedTurns, turnChange{t, standing})
	}
}

func (in *intake) takeMessage(m Message, before prelude) {
	named, argument := command.Parse(m.Text)
	if named == nil {
		named = in.readAsDecision(m, before.quiet)
	}
	if m.Edited {
		known := in.takeEdit(m)
		if known || named != nil || in.tx.Now().Sub(m.Sent) > maxEditAge {
			return
		}
	}
	switch {
	case strings.TrimSpace(m.Text) == "" && len(m.Files) == 0:
	case named == nil && !in.isForBot(m, before.typing):
		in.overhear(m)
	case !in.account.allows(in.tx, in.setup, m):
		in.meetStranger(m)
	case named != nil:
		in.obey(named, argument, m)
	default:
		in.takeQuestion(m, before.typing)
	}
}

// isForBot holds in a group for a mention, a reply, and the further lines of someone who has asked.
func (in *intake) isForBot(m Message, typing debounce.Typing) bool {
	if !m.Chat.Group || m.Addressed {
		return true
	}
	conversation := in.find(m.Chat)
	return in.tx.Messages.Awaits(conversation, m.Author, m.Sent) || in.crossesInGroup(conversation, m, typing)
}

func (in *intake) overhear(m Message) {
	keep := in.setup.GroupContext
	if keep > 0 && (in.find(m.Chat) != 0 || in.account.allows(in.tx, in.setup, m)) {
		in.tx.Messages.Overhear(in.open(m.Chat), m.stored(), keep)
	}
}

func (in *intake) takeQuestion(m Message, typing debounce.Typing) {
	conversation := in.meet(m)
	if !in.hasRoomFor(conversation, m) {
		return
	}
	if in.arrive(conversation, m, typing) {
		in.arrived++
		in.checkTurn(conversation)
	}
}

// takeEdit reports false if the original was never stored.
func (in *intake) takeEdit(m Message) (known bool) {
	conversation := in.find(m.Chat)
	if in.outgrowsLimit(conversation, m) {
		return true
	}
	result := in.tx.Messages.Edit(conversation, m.stored())
	if result == store.BurstChanged {
		in.checkTurn(conversation)
	}
	return result != store.NotStored
}

// takeUndecodable keeps nothing of a stranger's. An event that names nobody may be anyone's, so that is kept.
func (in *intake) takeUndecodable(e Undecodable) {
	tx, a := in.tx, in.account
	conversation := in.find(e.Chat)
	anonymous := e.Chat.ID == "" && e.Author == ""
	allowed := a.allows(tx, in.setup, Message{Chat: e.Chat, Author: e.Author})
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
		a.audience(tx, conversation, e.Author).tell(tx, notice.Undecodable.Text())
	}
	tx.Letters.AddEvent(a.id, conversation, e.Payload, fmt.Sprint(e.Err))
	in.undecodable++
}

func (m Message) stored() store.Message {
	s := store.Message{
		PlatformID: m.ID, Author: m.Author, AuthorName: m.AuthorName, Scopes: strings.Join(m.Scopes, " "),
		Text: m.Text, Quote: m.Quote, Sent: m.Sent, Aside: m.Chat.Group && !m.Addressed,
	}
	if len(m.Files) > 0 {
		files, _ := json.Marshal(m.Files) // strings and numbers cannot fail
		s.Files = string(files)
	}
	return s
}
