package bot

import (
	"errors"
	"time"

	"lull/bot/failure"
	"lull/bot/stats"
	"lull/debounce"
	"lull/internal/observer"
	"lull/internal/pause"
	"lull/internal/retry"
	"lull/store"
)

// stableAfter is how long a silent connection must last before the backoff starts afresh.
const stableAfter = 30 * time.Second

// listen keeps one platform connected for as long as this process is its listener.
func (b *Bot) listen(a *account) {
	unlock := b.becomeListener(a)
	if unlock == nil {
		return
	}
	defer func() {
		if err := unlock(); err != nil {
			b.log.Warn("cannot release the listener's lock", "error", err)
		}
	}()

	in := &inbox{bot: b, account: a, observer: observer.New()}
	var crashed bool
	if !b.persist(a.serving, func(tx *store.Tx) {
		crashed = tx.Accounts.SetListening(a.id, true)
		rules := a.access(b.setup())
		if crashed {
			a.teller().AlertOfCrash(tx, rules.AllOwners(tx))
		}
		in.pairingCode = rules.PairingCode(tx)
	}) {
		return
	}
	if crashed {
		b.log.Warn("the last listener did not exit cleanly", "platform", a.identity.Platform)
	}
	b.stayConnected(a, in)
	b.update(func(tx *store.Tx) { // not deferred: a panic is no clean exit
		tx.Accounts.SetListening(a.id, false)
		tx.Accounts.NoteAdmissions(a.id, a.access(b.setup()).Access) // the chores may not have seen the latest
	})
}

// becomeListener stands by until the platform's lock is free. It returns nil if shutdown comes first.
func (b *Bot) becomeListener(a *account) (unlock func() error) {
	for {
		unlock, err := b.db.LockListener(a.id)
		switch {
		case unlock != nil:
			a.setState(stats.Connecting, nil)
			return unlock
		case err != nil:
			a.setState(stats.Unreachable, failure.From(err, failure.Retryable))
			b.warn("cannot take the listener's lock", "platform", a.identity.Platform, "error", err)
		default:
			if was := a.setState(stats.Standby, nil); was != stats.Standby {
				b.log.Info("another process is listening; standing by", "platform", a.identity.Platform)
			}
		}
		if !pause.Sleep(a.serving, debounce.Interval) {
			return nil
		}
	}
}

func (b *Bot) stayConnected(a *account, in *inbox) {
	for tries := 0; ; tries++ {
		began := time.Now()
		err := a.Platform.Listen(a.serving, in)
		if a.serving.Err() != nil {
			return
		}
		if err == nil {
			err = errors.New("the connection ended")
		}
		cause := failure.From(err, failure.NotYet)
		if cause.Class == failure.Fatal {
			b.halt(a, cause)
			return
		}
		wasListening := a.setState(stats.Unreachable, cause) == stats.Listening
		tookMessages := in.tookMessages.Swap(false)
		if tookMessages || wasListening && time.Since(began) > stableAfter {
			tries = 0
		}
		wait := max(retry.Reconnect(tries), retry.Floor(cause))
		b.warn("cannot listen to "+a.identity.Platform+"; trying again", "error", cause, "wait", wait.Round(time.Second))
		if !pause.Sleep(a.serving, wait) {
			return
		}
	}
}

func (in *inbox) Connected() {
	a, b := in.account, in.bot
	was := a.setState(stats.Listening, nil)
	if was != stats.Listening && b.warnings.allow("connected "+a.identity.Platform) {
		b.log.Info("listening", "platform", a.identity.Platform)
	}
	if namer, ok := a.Platform.(Namer); ok {
		name := namer.BotName()
		b.update(func(tx *store.Tx) { tx.Accounts.SetName(a.id, name) })
	}
	a.cameOnline()
	b.ticker.Wake()
	in.announce.Do(func() {
		if in.pairingCode == "" {
			return
		}
		attributes := []any{"platform", a.identity.Platform}
		if link := a.startLink(in.pairingCode); link != "" {
			attributes = append(attributes, "link", link)
		}
		b.log.Warn("nobody is allowed yet; send /start "+in.pairingCode+" to the bot to become its owner", attributes...)
	})
}
