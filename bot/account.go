package bot

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"lull/bot/failure"
	"lull/bot/stats"
	"lull/internal/access"
	"lull/internal/presence"
	"lull/internal/retry"
	"lull/internal/tell"
	"lull/store"
)

// account is an attached platform at run time.
type account struct {
	Platform Platform
	bot      *Bot
	identity Identity
	id       int64
	queue    presence.Queue
	held     heldFiles
	sends    *senders // its own, so that trouble on one platform delays no other

	lastChores, timesChecked time.Time      // by the store's clock; the second is for mendOvershot
	owners                   []store.Person // as the chores last read them, for when the database is gone

	serving context.Context // also ends when the platform stops
	stop    context.CancelFunc

	mu           sync.Mutex
	state        stats.State
	cause        *failure.Error // of Unreachable or Stopped
	offlineTries int
	offlineUntil time.Time
}

func (b *Bot) newAccount(platform Platform) *account {
	a := &account{bot: b, Platform: platform, identity: platform.Identity(), state: stats.Connecting}
	a.sends = newSenders(a)
	a.serving, a.stop = context.WithCancel(b.serving)
	return a
}

// attachment returns the platform's rules in a snapshot of the options.
func (a *account) attachment(s *setup) Attachment { return s.attachments[a.identity] }

func (a *account) access(s *setup) access.Rules {
	rules := a.attachment(s)
	return access.Rules{Account: a.id, Access: store.Access{Allow: rules.Allow, Owners: rules.Owners}}
}

func (a *account) teller() tell.Account {
	return tell.Account{ID: a.id, Language: a.bot.setup().Language, PrivateChat: a.Platform.PrivateChat}
}

// typing is nil if the platform is no Typist.
func (a *account) typing() presence.Typing {
	if typist, ok := a.Platform.(Typist); ok {
		return typist.Typing
	}
	return nil
}

// startLink words a code as a link, where the platform has such links.
func (a *account) startLink(code string) string {
	if linker, ok := a.Platform.(Linker); ok {
		return linker.StartLink(code)
	}
	return ""
}

// setState returns the state before. Nothing follows Stopped.
func (a *account) setState(state stats.State, cause *failure.Error) (was stats.State) {
	a.mu.Lock()
	defer a.mu.Unlock()
	was = a.state
	if was != stats.Stopped {
		a.state, a.cause = state, cause
	}
	return was
}

// fatal returns why the platform has stopped, or nil.
func (a *account) fatal() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.state != stats.Stopped {
		return nil
	}
	return fmt.Errorf("%s: %s", a.identity.Platform, a.cause.Summary)
}

// halt stops one platform and leaves its work in the database. When the last one stops, so does the Bot.
func (b *Bot) halt(a *account, cause *failure.Error) {
	was := a.setState(stats.Stopped, cause)
	if was != stats.Stopped {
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
		a.offlineUntil = time.Now().Add(retry.Reconnect(a.offlineTries))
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
