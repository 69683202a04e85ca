// Package access says who may use lull, by the configuration and by the members that owners have let in.
package access

import (
	"slices"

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
	Chat   store.Chat
	Parent string   // the chat that a thread belongs to
	Scopes []string // other IDs that an allow list may name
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
	ids := append([]string{who.Person, who.Chat.ID, who.Parent}, who.Scopes...)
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
