package bot

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"lull/internal/failure"
	"lull/internal/markup"
	"lull/store"
)

const concurrentSends = 64

// account is an attached platform at run time.
type account struct {
	Attachment
	identity Identity
	id       int64
	sends    *crew // its own, so that trouble on one platform delays no other

	serving context.Context // also ends when the platform stops
	stop    context.CancelFunc

	mu           sync.Mutex
	state        State
	cause        *failure.Error // of Unreachable or Stopped
	offlineTries int
	offlineUntil time.Time
}

func (b *Bot) newAccount(attachment Attachment) *account {
	a := &account{Attachment: attachment, identity: attachment.Platform.Identity(), state: Connecting}
	a.sends = newCrew(concurrentSends, b.deliver, b.ticker.Wake)
	a.serving, a.stop = context.WithCancel(b.serving)
	return a
}

func (a *account) jobs(due []store.Work) []job {
	jobs := make([]job, len(due))
	for i, work := range due {
		jobs[i] = job{Work: work, account: a}
	}
	return jobs
}

// setState returns the state before. Stopped is for good.
func (a *account) setState(state State, cause *failure.Error) (was State) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if was = a.state; was != Stopped {
		a.state, a.cause = state, cause
	}
	return was
}

// fatal returns why the platform has stopped, or nil.
func (a *account) fatal() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.state != Stopped {
		return nil
	}
	return fmt.Errorf("%s: %s", a.identity.Platform, a.cause.Summary)
}

// halt stops one platform and leaves its work in the database. The last one takes the Bot with it.
func (b *Bot) halt(a *account, cause *failure.Error) {
	if a.setState(Stopped, cause) != Stopped {
		b.log.Error("the platform has stopped; its work is kept", "platform", a.identity.Platform, "error", cause)
	}
	a.stop()
	if !slices.ContainsFunc(b.accounts, func(a *account) bool { return a.fatal() == nil }) {
		b.stop()
	}
}

// wentOffline pauses the whole outbox, for longer each time in a row.
func (a *account) wentOffline() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !time.Now().Before(a.offlineUntil) { // sends that fail together count once
		a.offlineUntil = time.Now().Add(failure.Reconnect(a.offlineTries))
		a.offlineTries++
	}
}

func (a *account) cameOnline() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.offlineTries, a.offlineUntil = 0, time.Time{}
}

func (a *account) offlineFor() time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return max(time.Until(a.offlineUntil), 0)
}

// notify queues a few plain words of lull's own.
func (a *account) notify(tx *store.Tx, conversation int64, text string) {
	a.queueNotice(tx, conversation, store.Part{Text: text})
}

func (a *account) queueNotice(tx *store.Tx, conversation int64, notice store.Part) {
	for _, part := range a.Platform.Render(markup.Escape(notice.Text)) {
		tx.Enqueue(conversation, store.Part{Text: part.Text, Format: part.Format, Notice: true, Apology: notice.Apology})
	}
}

func (a *account) notifyPrivately(tx *store.Tx, person, text string) {
	a.notify(tx, tx.OpenConversation(a.id, store.Chat{ID: a.Platform.PrivateChat(person)}), text)
}

func (a *account) alertOwners(tx *store.Tx, text string) {
	for _, owner := range a.owners(tx) {
		a.notifyPrivately(tx, owner, text)
	}
}

// count words a number of things, as in "1 message" and "2 messages".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
