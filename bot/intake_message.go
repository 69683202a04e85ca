package bot

import (
	"strings"
	"time"

	"lull/bot/contract"
	"lull/debounce"
	"lull/internal/access"
	"lull/internal/clip"
	"lull/internal/command"
	"lull/internal/notice"
	"lull/internal/observer"
	"lull/internal/tell"
	"lull/store"
)

// maxEditAge is how old an unknown message may be when an edit brings it in. A reaction to an old message can arrive as an edit.
const maxEditAge = 24 * time.Hour

const nameChars = 100

func (in *intake) takeMessage(m Message, before observer.Prelude) {
	in.updateScopes(&m)
	if m.RepliesToBot && m.Chat.Group {
		m.QuoteAuthor = in.tx.Outbox.SentFor(in.find(m.Chat), m.QuoteID) // lull may have repeated that person's words
	}
	if m.Chat.Group && !m.Addressed && in.listening(m) == store.ToAll {
		m.Addressed = in.allows(m) // so that strangers are not turned away for each line
	}
	named, argument := command.Parse(m.Text)
	if yes, isEither := notice.YesOrNo(m.Text); named == nil && isEither && !m.Edited && m.Untyped == 0 && len(m.Files) == 0 {
		named = command.Bare{Message: m.stored(), Conversation: in.find(m.Chat), Quiet: before.Quiet}.Decision(in.tx.Questions, yes)
	}
	if m.Edited {
		in.account.held.edit(m)
		known := in.takeEdit(m)
		if known || named != nil || in.tx.Now().Sub(m.Sent) > maxEditAge {
			return
		}
	}
	if m.Chat.Group && m.Addressed && named == nil {
		in.takeHeldFiles(m)
	}
	switch {
	case strings.TrimSpace(m.Text) == "" && len(m.Files) == 0:
	case named == nil && !in.isForBot(m, before.Typing):
		in.overhear(m)
	case !in.allows(m):
		in.meetStranger(m)
	case named != nil:
		in.obey(named, argument, m)
	default:
		in.takeQuestion(m, before.Typing)
	}
}

// updateScopes keeps up with the roles of those whose words a group's conversation holds, whomever they write to.
func (in *intake) updateScopes(m *Message) {
	if !m.Chat.Group && len(m.Scopes) == 0 {
		return
	}
	conversation := in.find(m.Chat)
	if !m.Edited && in.tx.Messages.Has(conversation, m.ID) { // a repeat must not bring its old roles back
		m.Scopes = in.tx.People.Scopes(conversation, m.Author)
	}
	in.tx.People.UpdateScopes(conversation, m.Author, m.Scopes)
}

// isForBot holds in a group for a mention, a reply, and the further lines of someone who has asked.
func (in *intake) isForBot(m Message, typing debounce.Typing) bool {
	if !m.Chat.Group || m.Addressed {
		return true
	}
	conversation := in.find(m.Chat)
	return in.tx.Messages.Awaits(conversation, m.Author, m.Sent) || in.crossesInGroup(conversation, m, typing)
}

func (in *intake) takeQuestion(m Message, typing debounce.Typing) {
	conversation := in.meet(m)
	if fits, why := in.room(conversation).Takes(in.tx, m.stored()); !fits {
		in.tellAbout(conversation, m, why)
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
	if !in.allows(m) { // or an edit would get them a new answer
		in.tx.Bursts.Stop(conversation, m.Author)
	}
	if fits, why := in.room(conversation).TakesEdit(in.tx, m.stored()); !fits {
		in.tellAbout(conversation, m, why)
		return true
	}
	known = in.tx.Messages.Edit(conversation, m.stored())
	in.checkTurn(conversation)
	return known
}

// meet opens a message's conversation, and notes what it shows of the place and the author.
func (in *intake) meet(m Message) (conversation int64) {
	const titleChars, openingChars = 200, 1000
	name := clip.Line(m.AuthorName, nameChars)
	place := store.Place{
		Title: name, TitleAuthor: m.TitleAuthor, Parent: m.Parent, Person: m.Author,
		Opening: clip.Line(m.Opening, openingChars), OpeningAuthor: m.OpeningAuthor, OpeningForwarded: m.OpeningForwarded,
	}
	if m.Chat.Group || m.Title != "" {
		place.Title = clip.Line(m.Title, titleChars)
	}
	in.tx.People.Meet(in.account.id, store.Person{ID: m.Author, Name: name, Hint: m.Language})
	conversation = in.tx.Conversations.Visit(in.account.id, m.Chat, place)
	if m.Chat.Group || len(m.Scopes) > 0 {
		in.tx.People.NoteTalk(conversation, m.Author, m.Scopes)
	}
	return conversation
}

// meetStranger lets in whoever has a code, and turns others away.
func (in *intake) meetStranger(m Message) {
	tx, a := in.tx, in.account
	reason, refusal := "stranger", notice.Private
	if named, code := command.Parse(m.Text); named != nil && named.Name == "start" && code != "" {
		if welcome := command.Redeem(tx, a.id, m.stored(), code); welcome != nil {
			conversation := in.meet(m)
			tx.Messages.KeepKey(conversation, m.stored())
			in.tell(conversation, m.Author, welcome)
			in.obeyed = true
			return
		}
		reason, refusal = "code", notice.WrongCode
	}
	name := m.AuthorName
	if m.Chat.Group {
		name = m.Title
	}
	if a.access(in.setup).TurnAway(tx, m.who(), clip.Line(name, nameChars), reason) {
		to := tell.Audience{Conversation: in.open(m.Chat), Language: a.teller().LanguageOf(store.Person{Hint: m.Language})}
		to.Queue(tx, to.Part(store.Refusal, refusal.With(m.Author)))
	}
}

func (in *intake) allows(m Message) bool { return in.account.access(in.setup).Allows(in.tx, m.who()) }

// tellAbout attaches a notice to a message, so that a group sees whom it is for.
func (in *intake) tellAbout(conversation int64, m Message, text notice.Text) {
	to := in.account.teller().Audience(in.tx, conversation, m.Author)
	to.ReplyTo = m.Chat.Attach(m.ID)
	to.Tell(in.tx, text)
}

func (in *intake) room(conversation int64) access.Room {
	return access.Room{Account: in.account.id, Conversation: conversation, Chars: in.setup.Limits.WaitingChars}
}

func (m Message) who() access.Who {
	return access.Who{Person: m.Author, Chat: m.Chat, Parent: m.Parent, Scopes: m.Scopes}
}

func (m Message) stored() contract.Message {
	return contract.Message{
		Content: contract.Content{Text: m.Text, Files: m.Files}, Origin: contract.FromPerson, PlatformID: m.ID,
		Author: m.Author, AuthorName: m.AuthorName, Sent: m.Sent, Aside: m.Chat.Group && !m.Addressed, Forwarded: m.Forwarded,
		Quote: m.Quote, QuoteID: m.QuoteID, QuoteAuthor: m.QuoteAuthor, QuoteForwarded: m.QuoteForwarded,
	}
}
