package bot

import (
	"context"
	"slices"
	"time"

	"lull/bot/contract"
	"lull/internal/tool"
	"lull/internal/tool/builtin"
	"lull/store"
)

// rights is the answer.Rights of a job.
type rights struct {
	account *account
	where   store.Work
	last    contract.Message // the asker's
}

func (r rights) Tool(ctx context.Context, name string) (_ tool.Tool, offered bool) {
	b := r.account.bot
	r.refreshScopes(ctx)
	s := b.setup()
	var scope builtin.Scope
	if !b.view(func(tx *store.Tx) {
		scope = r.account.scope(tx, s, r.where, tx.Conversations.Place(r.where.Conversation).Parent, store.Person{ID: r.last.Author}, r.last)
	}) {
		return tool.Tool{}, false
	}
	scope.Awaits = name
	tools := scope.Offer(ctx, s.Tools)
	i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return tool.Tool{}, false
	}
	return tools[i], true
}

// refreshScopes keeps the newest that are known if the platform does not answer.
func (r rights) refreshScopes(ctx context.Context) {
	const patience = 5 * time.Second
	scoper, ok := r.account.Platform.(Scoper)
	if !ok || !r.where.Chat.Group {
		return
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if scopes, err := scoper.Scopes(asking, r.where.Chat, r.last.Author); err == nil {
		r.account.bot.persist(ctx, func(tx *store.Tx) { tx.People.UpdateScopes(r.where.Conversation, r.last.Author, scopes) })
	}
}

func (r rights) MayUse(person string, t tool.Tool) (may bool) {
	return r.account.bot.view(func(tx *store.Tx) { may = r.mayUse(tx, person, t) }) && may
}

func (r rights) mayUse(tx *store.Tx, person string, t tool.Tool) bool {
	return r.account.access(r.account.bot.setup()).MayUse(tx, r.where.Conversation, person, t)
}
