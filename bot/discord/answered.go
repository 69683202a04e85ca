package discord

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// A database that was restored from a backup has forgotten what lull answered
// since. The channel has not. What follows reads it, and in any doubt takes a
// message for unanswered: a second answer is better than none.

const (
	dmContext = 50 // known messages that are read to see what lull still owed in a DM

	// Lines this close together, over no longer than this, are certainly one burst.
	burstGap  = 1500 * time.Millisecond
	burstSpan = 10 * time.Second

	// An answer that is still owed comes sooner than this, or together with the next.
	longSilence = 10 * time.Minute

	// A post this long may be a part with more to follow, which then comes this soon.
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
	if job.page.more { // the answer may be overleaf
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
		earlier, err := readMessages(ctx, job.api.getPatiently, job.ChannelID, fmt.Sprint("limit=", dmContext, "&before=", unknown))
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

// asksModel is false for most commands. Their work was lost with the database, so they run again.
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
		case e.me.wrote(m) || m.isFor(e.me): // a notice, or a command such as /stop
			clear(open)
		}
	}
}

// readDM has only the order to go by. Each answer settles the oldest burst that
// is owed one, and whatever else was written by then waits as one burst.
// The database does not know the message unknown, nor any after it.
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
		// Before the first unknown message lull may have been off, with an answer still to give.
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
