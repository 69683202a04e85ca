package bot

import (
	"slices"
	"strings"
	"time"

	"lull/store"
)

const everyone = "everyone"

func (a *account) owners(tx *store.Tx) []string {
	owners := slices.Clone(a.Owners)
	for _, member := range tx.Members(a.id) {
		if member.Owner {
			owners = append(owners, member.Person)
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

func (a *account) isOwner(tx *store.Tx, person string) bool {
	member, _ := tx.Member(a.id, person)
	return member.Owner || slices.Contains(a.Owners, person)
}

func (a *account) allows(tx *store.Tx, m Message) bool {
	listed := func(id string) bool { return id != "" && slices.Contains(a.Allow, id) }
	if listed(everyone) || listed(m.Author) || listed(m.Chat.ID) || slices.ContainsFunc(m.Scopes, listed) || slices.Contains(a.Owners, m.Author) {
		return true
	}
	_, isMember := tx.Member(a.id, m.Author)
	return isMember || m.Chat.Group && listed(tx.FormerChat(a.id, m.Chat.ID))
}

// pairingCode returns the code for the first owner while nobody is allowed, and otherwise "".
func (a *account) pairingCode(tx *store.Tx) string {
	if len(a.Allow) > 0 || len(a.owners(tx)) > 0 {
		tx.EndPairing(a.id)
		return ""
	}
	return tx.PairingCode(a.id)
}

// meetStranger lets in whoever has a code, and turns others away once a day.
func (a *account) meetStranger(tx *store.Tx, m Message) {
	key, refusal := "stranger ", "This bot is private. To be let in, give its owner your ID: "
	if command, code := parseCommand(m.Text); command != nil && command.Name == "start" && code != "" {
		if welcome := a.redeem(tx, m, code); welcome != "" {
			conversation := tx.OpenConversation(a.id, store.Chat(m.Chat))
			tx.Remember(conversation, m.stored())
			a.notify(tx, conversation, welcome+greeting)
			return
		}
		key, refusal = "code ", "That code is wrong, used or expired. Ask the bot's owner for another, or give them your ID: "
	}
	if !m.Chat.Group && tx.Once(a.id, key+m.Author, tx.Now().Add(24*time.Hour)) {
		a.notify(tx, tx.OpenConversation(a.id, store.Chat(m.Chat)), refusal+m.Author)
	}
}

// redeem returns a welcome, or "" if the code is not valid.
func (a *account) redeem(tx *store.Tx, m Message, code string) string {
	member, ok := tx.Redeem(a.id, strings.ToUpper(code), m.Author, m.AuthorName)
	switch {
	case !ok:
		return ""
	case member.Owner:
		return "You're now my owner, and /invite lets others in. "
	}
	return "You're in. "
}

// startLink words a code as a link, where the platform has such links.
func (a *account) startLink(code string) string {
	if linker, ok := a.Platform.(Linker); ok {
		return linker.StartLink(code)
	}
	return ""
}
