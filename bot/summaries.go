package bot

import (
	"context"

	"lull/bot/contract"
	"lull/bot/stats"
	"lull/internal/answer"
	"lull/store"
)

// summariseSoon has a conversation's old exchanges summed up when the model is free. Until then, they are simply left out
// of the prompt. Last is the message just answered: with its author's tools, the server can reuse what it has read.
func (a *account) summariseSoon(where store.Work, last contract.Message) {
	const maxCalls = 4
	a.bot.summaries.Add(func(ctx context.Context) {
		for range maxCalls {
			if saved := a.summarise(ctx, where, last); !saved {
				return
			}
		}
	})
}

func (a *account) summarise(ctx context.Context, where store.Work, last contract.Message) (saved bool) {
	b, s := a.bot, a.bot.setup()
	var job answer.Job
	var older []contract.Message // the oldest of the exchanges that have left the prompt without a summary
	var revision int64
	read := b.view(func(tx *store.Tx) {
		revision = tx.History.Revision(where.Conversation)
		job, _ = a.readJob(tx, s, where, last)
		if memory := job.Memory; memory.Trimmed && len(memory.History) > 0 {
			size := s.answerer.Capacity(s.answerer.Models.Chosen(job.Model)).Bytes / 2
			older = tx.History.Oldest(where.Conversation, memory.SummaryThrough, memory.History[0].Exchange, size)
		}
	})
	if !read {
		return false
	}
	meter := a.meter(s, "", false)
	summary, err := s.answerer.Summarise(ctx, job, older, spareSlot{&slot{scheduler: b.turns}}, meter)
	if err != nil && ctx.Err() == nil && !meter.Refusal.Refuses() {
		b.warn("cannot summarise a history, so it is trimmed", "conversation", where.Conversation, "error", err)
	}
	b.stats.Add(func(s *stats.Snapshot) { s.Tokens += summary.Tokens })
	stored := b.persist(b.working, func(tx *store.Tx) {
		meter.ChargeRest(tx.Spending, 0)
		saved = summary.Text != "" && tx.History.Revision(where.Conversation) == revision &&
			tx.History.SaveSummary(where.Conversation, job.Memory.SummaryThrough, summary.Through, summary.Text, summary.Authors)
	})
	return stored && saved
}
