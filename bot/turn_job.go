package bot

import (
	"context"
	"strings"

	"lull/internal/answer"
	"lull/internal/tool"
	"lull/store"
)

// newJob reads what surrounds a person's burst in a conversation.
func (a *account) newJob(tx *store.Tx, s *setup, where store.Work, person, model string) (answer.Job, tool.Scope) {
	job := answer.Job{
		Platform: a.identity.Platform, Conversation: where.Conversation, Chat: where.Chat, Model: model,
		Place: tx.Conversations.Place(where.Conversation), Person: tx.People.Get(a.id, person), Memory: tx.History.Recall(where.Conversation, s.promptBytes),
	}
	scope := a.scope(tx, s, where, job.Place.Parent, job.Person)
	job.Owner = scope.Owner
	job.Overhears = where.Chat.Group && s.GroupContext > 0
	job.Language = s.languageOf(job.Person)
	job.Now = tx.Now().In(scope.Zone)
	return job, scope
}

func offering(kit *tool.Kit, scope tool.Scope) func(context.Context) []tool.Tool {
	return func(ctx context.Context) []tool.Tool { return kit.Offer(ctx, scope) }
}

func (t *turn) readJob(tx *store.Tx) {
	a, s := t.account, t.setup
	t.job, t.scope = a.newJob(tx, s, store.Work{Conversation: t.Conversation, Chat: t.Chat}, t.Asker(), t.Settings.Model)
	t.scope.IDs = append(t.scope.IDs, strings.Fields(t.lastMessage().Scopes)...)
	t.scope.ReplyTo = attachTo(t.Chat, t.lastMessage().PlatformID)
	t.audience = audience{conversation: t.Conversation, person: t.Asker(), language: t.job.Language, replyTo: t.scope.ReplyTo}

	t.job.Messages, t.job.Readings, t.job.Calls = t.Messages, tx.Journal.Readings(t.Lease), tx.Journal.Calls(t.Lease)
	t.job.Tools = offering(s.Tools, t.scope)
	if streamer, ok := a.Platform.(Streamer); ok {
		t.job.Fetch = streamer.Stream
	}
	t.job.LastTry = t.Failures >= len(s.RetrySchedule)
	t.job.Crossed, t.job.Aside = t.CrossedExchange, t.IsAside()
	if t.job.Overhears {
		t.job.Overheard = tx.Messages.Overheard(t.Conversation)
	}
}

func (t *turn) lastMessage() store.Message { return t.Messages[len(t.Messages)-1] }

// attachTo returns the message that shows whom something is for, which only a group needs.
func attachTo(chat store.Chat, message string) string {
	if chat.Group {
		return message
	}
	return ""
}
