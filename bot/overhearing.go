package bot

import (
	"cmp"
	"context"

	"lull/debounce"
	"lull/store"
)

// usualTalkKept is how many messages /listen context keeps, unless the configuration has a number.
const usualTalkKept = 200

// listening is what an owner has set for a group, or else what the configuration implies.
func (a *account) listening(tx *store.Tx, s *setup, conversation int64, parent string) store.Listening {
	usual := store.ToMentions
	if s.GroupContext > 0 {
		usual = store.ToContext
	}
	return cmp.Or(tx.Conversations.Listening(a.id, conversation, parent), usual)
}

// talkKept is how many messages of a group's other talk are kept.
func (a *account) talkKept(tx *store.Tx, s *setup, conversation int64, parent string) int {
	if a.listening(tx, s, conversation, parent) != store.ToContext {
		return 0
	}
	return cmp.Or(s.GroupContext, usualTalkKept)
}

func (a *account) hearsAll(ctx context.Context, chat Chat) bool {
	listener, knows := a.Platform.(Listener)
	return !knows || listener.HearsAll(ctx, chat)
}

func (in *intake) listening(m Message) store.Listening {
	return in.account.listening(in.tx, in.setup, in.find(m.Chat), m.Parent)
}

// overhear takes a group's message that is not for lull.
func (in *intake) overhear(m Message) {
	conversation := in.find(m.Chat)
	if len(m.Files) > 0 && !in.tx.Messages.Has(conversation, m.ID) && in.allows(m) {
		in.account.held.add(m)
	}
	keep := in.account.talkKept(in.tx, in.setup, conversation, m.Parent)
	if keep > 0 && (conversation != 0 || in.allows(m)) {
		conversation = in.open(m.Chat)
		in.tx.Conversations.NoteParent(conversation, m.Parent)
		in.tx.People.SaveScopes(conversation, m.Author, m.Scopes)
		in.tx.Messages.Overhear(conversation, m.stored(), keep)
	}
}

// takeHeldFiles begins a mention's burst with the files that its author has just sent.
func (in *intake) takeHeldFiles(mention Message) {
	for _, m := range in.account.held.before(mention) {
		m.Addressed, m.Scopes = true, mention.Scopes
		if m.ID == mention.QuoteID && len(mention.Files) > 0 { // the mention has that file already
			in.account.held.drop(func(held Message) bool { return held.Chat == m.Chat && held.ID == m.ID })
		} else if in.allows(m) && !in.tx.Messages.Edit(in.find(m.Chat), m.stored()) {
			in.takeQuestion(m, debounce.Typing{})
		}
	}
}
