// Package access says who may use lull, by the configuration and by the members that owners have let in, and how much they may spend.
package access

import (
	"slices"

	"lull/bot/contract"
	"lull/internal/tool"
	"lull/store"
)

const everyone = "everyone"

// Rules are one account's.
type Rules struct {
	Account int64
	store.Access
}

// Who is a person in a place.
type Who struct {
	Person string
	Chat   contract.Chat
	Parent string   // the chat that a thread belongs to
	Scopes []string // other IDs that an allow list may name
}

func (who Who) ids() []string {
	return append([]string{who.Person, who.Chat.ID, who.Parent}, who.Scopes...)
}

// IsOwner reports whether a person is one, by the configuration or by a code.
func (r Rules) IsOwner(tx *store.Tx, person string) bool {
	if slices.Contains(r.Owners, person) {
		return true
	}
	member, _ := tx.Members.Get(r.Account, person)
	return member.Owner
}

// Allows reports whether lull answers someone.
func (r Rules) Allows(tx *store.Tx, who Who) bool {
	ids := who.ids()
	listed := func(id string) bool { return id != "" && slices.Contains(r.Allow, id) }
	admitted := func(id string) bool {
		_, isMember := tx.Members.Get(r.Account, id)
		return isMember
	}
	if listed(everyone) || slices.ContainsFunc(ids, listed) || slices.Contains(r.Owners, who.Person) || slices.ContainsFunc(ids, admitted) {
		return true
	}
	if !who.Chat.Group {
		return false
	}
	former := tx.Conversations.FormerChat(r.Account, who.Chat.ID)
	return listed(former) || admitted(former)
}

// StillAllows is Allows for the author of a stored message or reminder.
func (r Rules) StillAllows(tx *store.Tx, conversation int64, person string) bool {
	return r.Allows(tx, whoNow(tx, conversation, person))
}

// MayUse reports whether a person has access to a conversation, and a right to a tool there.
// For contract.Someone, that must hold for all whose words the conversation may have.
func (r Rules) MayUse(tx *store.Tx, conversation int64, person string, t tool.Tool) bool {
	people := []string{person}
	if person == contract.Someone {
		people = tx.People.In(conversation)
	}
	return !slices.ContainsFunc(people, func(person string) bool {
		who := whoNow(tx, conversation, person)
		return !r.Allows(tx, who) || !t.Permits(r.Asker(tx, who))
	})
}

// Asker is someone as tools see them.
func (r Rules) Asker(tx *store.Tx, who Who) tool.Asker {
	return tool.Asker{IDs: who.ids(), Owner: r.IsOwner(tx, who.Person)}
}

func whoNow(tx *store.Tx, conversation int64, person string) Who {
	place := tx.Conversations.Place(conversation)
	return Who{Person: person, Chat: place.Chat, Parent: place.Parent, Scopes: tx.People.Scopes(conversation, person)}
}

// AllOwners lists the owners, both by the configuration and by a code.
func (r Rules) AllOwners(tx *store.Tx) []string {
	owners := slices.Clone(r.Owners)
	for _, member := range tx.Members.List(r.Account) {
		if member.Owner {
			owners = append(owners, member.Person)
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// Enforce stores the lists, so that another process can check them when it replays a letter. It also
// stops the bursts that wait for the yes of someone who has lost access.
func (r Rules) Enforce(tx *store.Tx) {
	tx.Accounts.SaveAccess(r.Account, r.Access)
	for _, q := range tx.Questions.Open(r.Account) {
		if !r.StillAllows(tx, q.Conversation, q.Person) {
			tx.Bursts.Stop(q.Conversation, q.Person)
		}
	}
}
