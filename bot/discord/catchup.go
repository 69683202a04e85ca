package discord

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"lull/bot/failure"
	"lull/internal/notice"
)

// readJob reads one page of a queued channel's history. It runs in a goroutine of
// its own, so it has copies of all that it needs.
type readJob struct {
	channel *channel // only the reader may use this, never the job's goroutine
	api     *api
	*lookups
	place
	me        self
	wanted    bool
	missed    bool
	talked    bool
	from      snowflake
	trustedTo snowflake // only older posts of lull's can show a message to be answered
	starterIn string    // the channel to look in for the thread's opening, if that is not known

	page     page
	ahead    page
	askers   map[string]bool // nil until they are needed
	answered map[string]bool
	opening  openingResult
	err      error
}

// lookups is what the jobs share for as long as any channel is behind.
type lookups struct {
	members    cache[string, member] // by path
	recognizer func() (isNotice func(text string) bool)
}

func newLookups() *lookups { return &lookups{recognizer: sync.OnceValue(notice.Recognizer)} }

func (r *reader) fallBehind(c *channel) {
	c.checked = true
	if r.maxAge == 0 {
		return
	}
	c.missed = true
	c.outdated = true
	r.queue.add(c)
}

func (r *reader) newJob(c *channel) *readJob {
	job := &readJob{
		channel: c, api: r.api, lookups: r.lookups, place: c.place, me: r.setting(c).me,
		wanted: c.wanted, missed: c.missed, talked: c.talked, from: r.from(c), ahead: c.ahead, askers: c.askers,
	}
	if !c.overtaken {
		job.trustedTo = r.api.birth()
	}
	if r.lacksOpening(c) {
		job.starterIn = r.starterChannel(c)
	}
	c.outdated = false
	c.ahead = page{}
	r.queue.began(c)
	return job
}

func (job *readJob) run(ctx context.Context) {
	if job.missed {
		job.err = job.readMissed(ctx)
	}
	isForLull := func(m *message) bool { return job.isNews(m) && m.isFor(job.me) }
	needed := job.wanted || slices.ContainsFunc(job.page.messages, isForLull)
	if job.err == nil && job.starterIn != "" && needed {
		job.opening = job.api.opening(ctx, job.ChannelID, job.starterIn)
	}
}

// isNews reports whether a message of the page is to be handed on.
func (job *readJob) isNews(m *message) bool {
	return (m.id() > job.from || m.id() == 0) && !job.answered[m.ID]
}

func (job *readJob) readMissed(ctx context.Context) (err error) {
	job.page, job.ahead = job.ahead, page{}
	if !job.page.more || job.page.after != job.from-1 {
		job.page, err = job.readFrom(ctx, job.from)
	}
	if err != nil {
		return err
	}
	if err := job.findAnswered(ctx); err != nil {
		return err
	}
	return job.addMembers(ctx)
}

// readFrom reads a page that starts at first. It includes that message, because its author's next lines may be for lull too.
func (job *readJob) readFrom(ctx context.Context, first snowflake) (page, error) {
	for !job.wanted && !job.api.limits.canSpare(catchUpHeadroom) {
		if err := sleep(ctx, requestGap); err != nil {
			return page{}, err
		}
	}
	read, err := readAfter(ctx, job.api.getPatiently, job.ChannelID, first-1)
	for _, m := range read.messages {
		m.place = job.place // history does not name the server
	}
	return read, err
}

// addMembers looks up the roles that an allow list may name, which history
// leaves out, but only for those who have asked lull something.
func (job *readJob) addMembers(ctx context.Context) error {
	if job.GuildID == "" {
		return nil
	}
	if err := job.recallAskers(ctx); err != nil {
		return err
	}
	for _, m := range job.page.messages {
		job.noteAsker(m)
		path := memberPath(job.GuildID, m.Author.ID)
		var known bool
		m.Member, known = job.members.get(path)
		if known || !job.askers[m.Author.ID] || !job.isNews(m) {
			continue
		}
		err := job.api.getPatiently(ctx, path, &m.Member)
		if err != nil && !hasClass(err, failure.Permanent) { // someone who has left has no roles
			return err
		}
		job.members.put(path, m.Member)
	}
	return nil
}

// recallAskers reads who asked lull something just before the gap, since their next lines need no mention.
func (job *readJob) recallAskers(ctx context.Context) error {
	if job.askers != nil {
		return nil
	}
	job.askers = map[string]bool{}
	mayFollowUp := func(m *message) bool { return job.isNews(m) && m.fromPerson() && !m.isFor(job.me) }
	if !job.talked || !job.page.more && !slices.ContainsFunc(job.page.messages, mayFollowUp) {
		return nil
	}
	earlier, err := job.readBefore(ctx, job.from)
	for _, m := range earlier {
		m.place = job.place
		job.noteAsker(m)
	}
	return err
}

func (job *readJob) noteAsker(m *message) {
	if m.isFor(job.me) {
		job.askers[m.Author.ID] = true
	}
}

// readBefore reads the last of the messages that lull has seen already.
func (job *readJob) readBefore(ctx context.Context, id snowflake) ([]*message, error) {
	const limit = 50
	return readMessages(ctx, job.api.getPatiently, job.ChannelID, fmt.Sprint("limit=", limit, "&before=", id))
}

// absorb takes a job's result. It returns only an error that must end the connection.
func (r *reader) absorb(job *readJob) error {
	c := job.channel
	r.queue.ended(c)
	switch {
	case hasClass(job.err, failure.Fatal):
		return job.err
	case !c.queued: // deleted meanwhile
	case job.err == nil:
		r.absorbPage(c, job)
	case hasCode(job.err, unknownChannel):
		r.forget(c)
	case hasClass(job.err, failure.Permanent):
		if !c.denied {
			r.log.Info("cannot catch up on a Discord channel", "channel", c.ChannelID, "error", job.err)
		}
		c.denied = true
		r.finish(c)
	default:
		r.retryLater(c, job.err)
	}
	return nil
}

func (r *reader) absorbPage(c *channel, job *readJob) {
	c.failures = 0
	c.ahead, c.askers = job.ahead, job.askers
	r.learnOpening(c, job.opening)
	for _, m := range job.page.messages {
		if job.isNews(m) {
			r.holdMissed(c, m)
			c.wanted = c.wanted || m.isFor(job.me)
		}
	}
	if len(job.answered) > 0 {
		r.log.Info("skipping Discord messages whose answers are in the channel already", "channel", c.ChannelID)
	}
	r.releaseUpTo(c, job.page.last)
	if job.page.last > job.from {
		r.advance(c, job.page.last, true)
	}
	if job.page.more || c.outdated {
		return
	}
	c.missed = false
	askedMeanwhile := c.wanted && len(c.held) > 0 && r.lacksOpening(c) && !job.opening.tried
	if !askedMeanwhile {
		r.finish(c)
	}
}

func (r *reader) retryLater(c *channel, cause error) {
	if time.Since(r.warnedAt) > time.Minute {
		r.warnedAt = time.Now()
		r.log.Warn("catching up on a Discord channel failed; trying again", "channel", c.ChannelID, "error", cause)
	}
	r.queue.backOff(c, askedPause(cause))
	if c.failures >= patience && len(c.held) > 0 {
		r.markOvertaken(c)
		r.releaseAll(c)
	}
}

// finish takes a channel out of the queue, and hands on what waited there.
func (r *reader) finish(c *channel) {
	r.queue.remove(c)
	c.missed = false
	r.releaseAll(c)
	c.backlog = backlog{}
	if c.overtaken {
		c.overtaken = false
		r.save(c)
	}
	if len(r.queue.waiting) == 0 {
		r.lookups = newLookups() // roles change, and the recognizer is large
	}
}

// stopWaiting hands on the messages that wait only for a thread's opening, since
// with catching up turned off nothing would bring them back.
func (r *reader) stopWaiting() {
	for _, c := range slices.Clone(r.queue.waiting) {
		if !c.missed {
			r.finish(c)
		}
	}
}
