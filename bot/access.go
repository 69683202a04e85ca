package bot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lull/internal/access"
	"lull/internal/clip"
	"lull/internal/command"
	"lull/internal/notice"
	"lull/store"
)

const (
	// maxRefusals bounds the refusals that wait to be sent, so that a crowd of strangers cannot fill the outbox.
	maxRefusals  = 30
	refusalPause = 24 * time.Hour
	nameChars    = 100
)

func (a *account) access(s *setup) access.Rules {
	rules := a.rules(s)
	return access.Rules{Account: a.id, Access: store.Access{Allow: rules.Allow, Owners: rules.Owners}}
}

func (a *account) ownerIDs(tx *store.Tx, s *setup) []string {
	owners := slices.Clone(a.rules(s).Owners)
	for _, member := range tx.Members.List(a.id) {
		if member.Owner {
			owners = append(owners, member.Person)
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// noteOwners keeps the owners at hand for knownOwners, and the lists for whoever replays a letter.
func (a *account) noteOwners(tx *store.Tx, s *setup) {
	tx.Accounts.SaveAccess(a.id, a.access(s).Access)
	var owners []store.Person
	for _, id := range a.ownerIDs(tx, s) {
		owners = append(owners, tx.People.Get(a.id, id))
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.owners = owners
}

// knownOwners needs no database. It is as old as the last change of access.
func (a *account) knownOwners() []store.Person {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.owners
}

func (a *account) isOwner(tx *store.Tx, s *setup, person string) bool {
	return a.access(s).IsOwner(tx, person)
}

func (a *account) allows(tx *store.Tx, s *setup, m Message) bool {
	return a.access(s).Allows(tx, access.Who{Person: m.Author, Chat: store.Chat(m.Chat), Parent: m.Parent, Scopes: m.Scopes})
}

// stillAllows is allows for a message that was stored.
func (a *account) stillAllows(tx *store.Tx, conversation int64, m store.Message) bool {
	place := tx.Conversations.Place(conversation)
	return a.allows(tx, a.bot.setup(), Message{Chat: Chat(place.Chat), Parent: place.Parent, Author: m.Author, Scopes: strings.Fields(m.Scopes)})
}

// forfeitedQuestions are those whose asker has lost access since, by a command or by the configuration.
func (a *account) forfeitedQuestions(tx *store.Tx) []store.OpenQuestion {
	return slices.DeleteFunc(tx.Questions.Open(a.id), func(q store.OpenQuestion) bool { return a.stillAllows(tx, q.Conversation, q.Last) })
}

// pairingCode returns the code for the first owner while nobody is allowed, and otherwise "".
func (a *account) pairingCode(tx *store.Tx, s *setup) string {
	if len(a.rules(s).Allow) > 0 || len(a.ownerIDs(tx, s)) > 0 {
		tx.Members.EndPairing(a.id)
		return ""
	}
	return tx.Members.PairingCode(a.id)
}

// meetStranger lets in whoever has a code, and turns others away once a day.
func (in *intake) meetStranger(m Message) {
	tx, a := in.tx, in.account
	key, refusal := "stranger ", notice.Private
	if named, code := command.Parse(m.Text); named != nil && named.Name == "start" && code != "" {
		if welcome := command.Redeem(tx, a.id, m.stored(), code); welcome != nil {
			conversation := in.meet(m)
			tx.Messages.KeepKey(conversation, m.stored())
			a.audience(tx, conversation, m.Author).tell(tx, welcome)
			in.obeyed = true
			return
		}
		key, refusal = "code ", notice.WrongCode
	}
	if m.Chat.Group {
		tx.Members.Knock(a.id, store.Knock{ID: cmp.Or(m.Parent, m.Chat.ID), Name: clip.Line(m.Title, nameChars), Group: true})
		return
	}
	tx.Members.Knock(a.id, store.Knock{ID: m.Author, Name: clip.Line(m.AuthorName, nameChars)})
	if tx.Outbox.Refusals(a.id) >= maxRefusals {
		return
	}
	if tx.Accounts.Once(a.id, key+m.Author, tx.Now().Add(refusalPause)) {
		to := audience{conversation: in.open(m.Chat), language: in.setup.languageOf(store.Person{Hint: m.Language})}
		part := to.part(refusal.With(m.Author))
		part.Role = store.Refusal
		to.queue(tx, part)
	}
}

// startLink words a code as a link, where the platform has such links.
func (a *account) startLink(code string) string {
	if linker, ok := a.Platform.(Linker); ok {
		return linker.StartLink(code)
	}
	return ""
}
