package discord

import (
	"context"
	"slices"
	"time"
)

// A database that was restored from a backup does not know what lull answered since,
// but the channel's history shows it. This file reads that history. In doubt it takes
// a message for unanswered, because a second answer is better than none.

const (
	// Lines this close together, over no longer than this, are certainly one burst.
	burstGap  = 1500 * time.Millisecond
	burstSpan = 10 * time.Second

	// After a silence this long, any answer that is still owed comes together with the next one.
	longSilence = 10 * time.Minute

	// A post of partLength characters may have a further part, which then follows within partGap.
	partLength = 1000
	partGap    = time.Minute
)

// findAnswered fills in which messages of the page have been answered already.
func (job *readJob) findAnswered(ctx context.Context) (err error) {
	first := slices.IndexFunc(job.page.messages, func(m *message) bool {
		return m.id() > job.from && m.id() < job.trustedTo && m.isFor(job.me)
	})
	if first < 0 {
		return nil
	}
	if job.page.more { // the answer may be on the next page
		job.ahead, err = job.readFrom(ctx, job.page.last)
	}
	if err != nil {
		return err
	}
	since := slices.Concat(job.page.messages[first:], job.ahead.messages)
	since = slices.CompactFunc(since, func(a, b *message) bool { return a.ID == b.ID })
	since = slices.DeleteFunc(since, func(m *message) bool { return m.id() >= job.trustedTo })
	if !slices.ContainsFunc(since, job.me.wrote) {
		return nil
	}
	e := evidence{me: job.me, isNotice: job.recognizer(), answered: map[string]bool{}}
	if job.GuildID != "" {
		e.readChannel(since)
	} else {
		unknown := since[0].id()
		earlier, err := job.readBefore(ctx, unknown) // to see what lull still owed
		if err != nil {
			return err
		}
		e.readDM(slices.Concat(earlier, since), unknown)
	}
	job.answered = map[string]bool{}
	for _, m := range job.page.messages[first:] {
		if e.answered[m.ID] {
			job.answered[m.ID] = true
		}
	}
	return nil
}

func (me self) wrote(m *message) bool { return m.Author.ID == me.ID }

// evidence works out from a stretch of history which messages were answered.
type evidence struct {
	me       self
	isNotice func(text string) bool
	answered map[string]bool
}

func (e *evidence) isAnswer(m *message) bool {
	saidByModel := len(m.Components) == 0 && m.text() != "" && !e.isNotice(m.text())
	return e.me.wrote(m) && (m.Type == plainMessage || m.Type == replyMessage) && saidByModel
}

// asksModel reports whether a message needs the model's answer. Other commands never
// count as answered: their effect was lost with the database, so they must run again.
func (e *evidence) asksModel(m *message) bool {
	return m.fromPerson() && slices.Contains([]string{"", "retry", "resend", "yes", "no"}, m.command(e.me))
}

func (e *evidence) settle(burst []*message) {
	for _, m := range burst {
		e.answered[m.ID] = true
	}
}

// readChannel relies on an answer in a server being attached to the last
// message of its burst. A notice may have ended an earlier burst without one.
func (e *evidence) readChannel(messages []*message) {
	bursts := map[string][]*message{} // by the ID of their last message
	open := map[string][]*message{}   // by author
	for _, m := range messages {
		switch author := m.Author.ID; {
		case e.asksModel(m):
			if m.isFor(e.me) || open[author] != nil {
				open[author] = append(open[author], m)
			}
			bursts[m.ID] = open[author]
		case e.isAnswer(m):
			e.settle(bursts[m.Reference.MessageID])
		case e.me.wrote(m) && len(m.Attachments) > 0: // a file can come long after its answer, and ends no burst
		case e.me.wrote(m) || m.isFor(e.me): // a notice, or a command such as /stop
			clear(open)
		}
	}
}

// readDM goes by the order of the messages, because an answer in a DM is attached to none.
// Each answer settles the oldest unanswered burst, and the other waiting lines become one burst.
// The parameter unknown is the first message that the database does not have.
func (e *evidence) readDM(messages []*message, unknown snowflake) {
	var owed [][]*message
	var previous, lastAnswer *message
	for _, m := range messages {
		switch {
		case e.asksModel(m):
			last := len(owed) - 1
			if last >= 0 && joins(m, owed[last], previous, lastAnswer, unknown) {
				owed[last] = append(owed[last], m)
			} else {
				owed = append(owed, []*message{m})
			}
		case e.isAnswer(m):
			if len(owed) > 0 && !mayContinue(m, lastAnswer, unknown) {
				e.settle(owed[0])
				owed = asOneBurst(owed[1:])
			}
			lastAnswer = m
		default:
			continue
		}
		previous = m
	}
}

// joins reports whether m is certain to be answered no later than the burst before it.
func joins(m *message, burst []*message, previous, lastAnswer *message, unknown snowflake) bool {
	if previous == lastAnswer {
		// lull may have been off before the first unknown message, so that silence proves nothing.
		return between(previous, m) > longSilence && m.id() != unknown
	}
	// Known lines may have reached lull further apart than they were written.
	return burst[0].id() >= unknown && between(previous, m) <= burstGap && between(burst[0], m) <= burstSpan
}

// mayContinue reports whether m may be only a further part of the answer before it.
func mayContinue(m, lastAnswer *message, unknown snowflake) bool {
	if lastAnswer == nil || characters(lastAnswer.text()) < partLength {
		return false
	}
	interrupted := lastAnswer.id() < unknown && unknown < m.id()
	return interrupted || between(lastAnswer, m) < partGap
}

func asOneBurst(bursts [][]*message) [][]*message {
	if len(bursts) == 0 {
		return nil
	}
	return [][]*message{slices.Concat(bursts...)}
}

func between(earlier, later *message) time.Duration {
	return later.id().time().Sub(earlier.id().time())
}
