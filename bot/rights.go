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
	r.refreshScopes(ctx, r.last.Author)
	s := b.setup()
	var scope builtin.Scope
	if !b.view(func(tx *store.Tx) {
		scope = r.account.scope(tx, s, r.where, tx.Conversations.Place(r.where.Conversation), tx.People.Get(r.account.id, r.last.Author), r.last)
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
func (r rights) refreshScopes(ctx context.Context, person string) {
	const patience = 5 * time.Second
	scoper, ok := r.account.Platform.(Scoper)
	if !ok || !r.where.Chat.Group || person == contract.Someone {
		return
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if scopes, err := scoper.Scopes(asking, r.where.Chat, person); err == nil {
		r.account.bot.persist(ctx, func(tx *store.Tx) { tx.People.SaveScopes(r.where.Conversation, person, scopes) })
	}
}

// MayUse asks the platform before it says no, since lull has not seen the roles of someone who was only quoted.
func (r rights) MayUse(ctx context.Context, person string, t tool.Tool) (may bool) {
	look := func(tx *store.Tx) { may = r.mayUse(tx, person, t) }
	if r.account.bot.view(look) && may {
		return true
	}
	r.refreshScopes(ctx, person)
	return r.account.bot.view(look) && may
}

func (r rights) mayUse(tx *store.Tx, person string, t tool.Tool) bool {
	return r.account.access(r.account.bot.setup()).MayUse(tx, r.where.Conversation, person, t)
}

// reaches reports whether a person may use a group's lists and facts from elsewhere. In doubt they may not.
func (a *account) reaches(ctx context.Context, person string, group int64) (may bool) {
	const patience = 5 * time.Second
	doorkeeper, knows := a.Platform.(Doorkeeper)
	where := store.Work{Conversation: group}
	if !knows || !a.bot.view(func(tx *store.Tx) { where.Chat = tx.Conversations.Place(group).Chat }) {
		return false
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if isMember, err := doorkeeper.IsMember(asking, where.Chat, person); err != nil || !isMember {
		return false
	}
	rights{account: a, where: where}.refreshScopes(ctx, person)
	return a.bot.view(func(tx *store.Tx) { may = a.access(a.bot.setup()).StillAllows(tx, group, person) }) && may
}
