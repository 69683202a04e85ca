package bot

import (
	"errors"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/bot/stats"
	"lull/debounce"
	"lull/internal/access"
	"lull/internal/answer"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/pause"
	"lull/internal/presence"
	"lull/internal/tell"
	"lull/internal/tool/builtin"
	"lull/store"
)

// turn is one try at answering a burst.
type turn struct {
	bot      *Bot
	account  *account
	setup    *setup
	lease    *lease
	began    time.Time
	timeline presence.Timeline

	// The claim sets these.
	job      answer.Job
	scope    builtin.Scope
	replier  replier
	presence presence.Turn
	meter    *access.Meter
	task     taskRun // the zero value unless the burst is a task's
}

func newTurn(a *account, slot *slot) *turn {
	return &turn{bot: a.bot, account: a, setup: a.bot.setup(), lease: newLease(a.bot, slot), began: time.Now()}
}

func (t *turn) run(conversation int64) {
	b := t.bot
	defer t.lease.lose(nil)
	if t.account.serving.Err() != nil {
		return
	}
	var unknown []contract.Call
	var goOn bool
	if !b.update(func(tx *store.Tx) { unknown, goOn = t.claim(tx, conversation) }) {
		pause.Sleep(b.serving, debounce.Interval) // or the dispatcher would offer it again at once
		return
	}
	defer t.countRun()
	for range unknown {
		b.stats.Called(contract.CallUnknown)
	}
	switch {
	case goOn && t.task.mustLook:
		t.look()
	case goOn:
		t.answer()
	}
}

// claim takes the lease and reads all that the answer needs. It returns the effects that an
// earlier turn left without a result, and reports whether there is anything left to do.
func (t *turn) claim(tx *store.Tx, conversation int64) (unknown []contract.Call, goOn bool) {
	t.task = taskRun{} // the transaction may have run before, and claimed another burst
	claimed := t.lease.claim(tx, conversation)
	if claimed == nil {
		return nil, false
	}
	unknown = tx.Journal.GiveUpEffects(claimed)
	t.job, t.scope = t.account.readJob(tx, t.setup, claimed.Work, claimed.Last())
	t.job.Messages, t.job.Crossed, t.job.Aside = claimed.Messages, claimed.CrossedExchange, claimed.IsAside()
	t.job.Readings, t.job.Calls = tx.Journal.Readings(claimed), tx.Journal.Calls(claimed)
	if claimed.IsRun() {
		t.readRun(tx)
	} else {
		t.job.Shelf = shelf{t.scope, claimed}
	}
	t.job.LastTry = claimed.Failures >= len(t.setup.RetrySchedule)
	if t.job.Overhears {
		t.job.Overheard = tx.Messages.Overheard(conversation)
	}
	t.lease.takeOn(t.job)

	to := tell.Audience{Conversation: conversation, Person: claimed.Asker(), Language: t.job.Language, ReplyTo: t.scope.ReplyTo}
	t.replier = replier{Audience: to, platform: t.account.Platform, lease: claimed, speaks: t.job.Speaks && wantsVoice(tx, claimed)}
	t.startPresence(tx.Now())
	for _, call := range unknown {
		to.Tell(tx, notice.OutcomeUnknown.With(call.Tool))
	}
	t.meter = t.account.meter(t.setup, claimed.Asker(), t.job.Owner)
	return unknown, t.mayRun(tx) && t.takeOver(tx) && (t.task.mustLook || t.fitsBudget(tx))
}

func (t *turn) startPresence(now time.Time) {
	b, a := t.bot, t.account
	t.timeline.Start(t.lease.Lease, now, t.setup.answerer.Models.Chosen(t.job.Model).Name())
	t.presence = presence.Turn{
		Lease: t.lease.Lease, Audience: t.replier.Audience, Timeline: &t.timeline,
		Typing: a.typing(), Draft: presence.Draft{Began: t.began}, Now: b.db.Now, Update: b.updateAndSend,
		WhileSilent: b.summaries.GiveWay, // a server with one slot may be busy with a summary
	}
	if _, edits := a.Platform.(draftEditor); edits && a.attachment(t.setup).EditDrafts {
		t.presence.Draft.Render = t.replier.parts
	} else if drafter, drafts := a.Platform.(Drafter); drafts {
		t.presence.Draft.Preview = drafter.Draft
	}
}

// answer has the reply written, and ends the turn.
func (t *turn) answer() {
	b, l := t.bot, t.lease
	stopRenewing := pause.Repeat(l.held, b.renewalInterval(), l.renew)
	defer stopRenewing()
	stopShowing := t.presence.Show(l.wanted)
	defer stopShowing()

	reply, err := t.setup.answerer.Answer(l.wanted, &t.job, t.host())
	// The slot is kept until the commit is done, so that turns cannot pile up behind a slow disk.
	t.end(reply, err, stopShowing)
}

func (t *turn) host() answer.Host {
	return answer.Host{Slot: t.timeline.Timed(t.lease.slot), Meter: t.meter, Journal: t.journal(), Watcher: &t.timeline}
}

// end goes by what came of the answer.
func (t *turn) end(reply answer.Reply, err error, stopShowing func()) {
	b, l := t.bot, t.lease
	b.stats.Add(func(s *stats.Snapshot) { s.Tokens += reply.Tokens })
	t.chargeTask(reply.Tokens)
	switch {
	case errors.Is(err, answer.ErrAsked):
		b.ticker.Wake()
	case errors.Is(err, models.ErrNoBudget):
		t.endWithoutReply(func(tx *store.Tx) { t.refuse(tx, t.meter.Refusal) })
	case err == nil && reply.Silent && l.IsRun():
		t.endWithoutReply(func(tx *store.Tx) { t.endRunQuietly(tx, contract.RunSilent) })
	case err == nil && reply.Silent:
		t.endWithoutReply(func(tx *store.Tx) {
			tx.Leases.Dismiss(l.Lease, t.account.talkKept(tx, t.setup, l.Conversation, tx.Conversations.Place(l.Conversation).Parent))
		})
	case err == nil:
		t.commit(reply, stopShowing)
	case l.wanted.Err() == nil:
		t.fail(failure.From(err, failure.Retryable), reply)
	default:
		stopShowing()
		t.giveUp()
	}
}
