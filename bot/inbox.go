package bot

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"lull/store"
)

// maxEditAge keeps a reaction to an old message, which arrives as an edit, from making it new.
const maxEditAge = 24 * time.Hour

// inbox is the Inbox of one listener.
type inbox struct {
	bot          *Bot
	account      *account
	pairingCode  string
	announce     sync.Once
	tookMessages atomic.Bool
}

func (in *inbox) Cursors() (cursors map[string]string, err error) {
	err = in.bot.db.View(func(tx *store.Tx) { cursors = tx.Cursors(in.account.id) })
	return cursors, err
}

func (in *inbox) Receive(events ...Event) error {
	var r receipt
	if err := in.bot.db.Update(func(tx *store.Tx) {
		r = receipt{Bot: in.bot, account: in.account, tx: tx}
		for _, event := range events {
			r.take(event)
		}
	}); err != nil {
		return fmt.Errorf("cannot store what arrived, so it was not acknowledged: %w", err)
	}
	for _, t := range r.outdated {
		t.cancel(errOutdated)
	}
	if r.arrived > 0 {
		in.tookMessages.Store(true)
		in.bot.stats.add(func(s *Stats) { s.Messages += r.arrived })
	}
	if r.undecodable > 0 {
		in.bot.warn("an event could not be read and is now a dead letter", "platform", in.account.identity.Platform)
	}
	if r.erased {
		if err := in.bot.db.Scrub(); err != nil {
			in.bot.log.Warn("erased text stays in the write-ahead log until that is overwritten", "error", err)
		}
	}
	in.bot.ticker.Wake()
	return nil
}

// receipt takes events in, and notes what is to happen once they are on disk.
type receipt struct {
	*Bot
	account *account
	tx      *store.Tx

	outdated             []*turn
	arrived, undecodable int64
	erased               bool
}

func (r *receipt) take(event Event) {
	tx, a := r.tx, r.account
	switch e := event.(type) {
	case Message:
		r.takeMessage(e)
	case Deletion:
		if conversation := r.find(e.Chat); tx.Delete(conversation, e.ID) == store.Stirred {
			r.checkTurn(conversation)
		}
	case Typing:
		tx.Hold(r.find(e.Chat), e.Author, e.Lasts)
	case Move:
		tx.Move(a.id, e.From, e.To)
		r.checkTurn(r.find(Chat{ID: e.From}))
		r.checkTurn(r.find(Chat{ID: e.To}))
	case Cursor:
		tx.SaveCursor(a.id, e.Name, e.Position)
	case Undecodable:
		r.takeUndecodable(e)
	}
}

func (r *receipt) find(chat Chat) int64 { return r.tx.FindConversation(r.account.id, store.Chat(chat)) }
func (r *receipt) open(chat Chat) int64 { return r.tx.OpenConversation(r.account.id, store.Chat(chat)) }

// checkTurn notes this process's turn in a conversation if its answer is no longer wanted.
func (r *receipt) checkTurn(conversation int64) {
	r.mu.Lock()
	t := r.running[conversation]
	r.mu.Unlock()
	if t != nil && t.Turn != nil && !t.wanted(r.tx) {
		r.outdated = append(r.outdated, t)
	}
}

func (r *receipt) takeMessage(m Message) {
	tx, a := r.tx, r.account
	command, argument := parseCommand(m.Text)
	if m.Edited && (r.takeEdit(m) || command != nil || tx.Now().Sub(m.Sent) > maxEditAge) {
		return
	}
	switch {
	case strings.TrimSpace(m.Text) == "" && len(m.Files) == 0:
	case m.Chat.Group && !m.Addressed && command == nil && !tx.Awaits(r.find(m.Chat), m.Author, m.Sent):
		if keep := r.options.GroupContext; keep > 0 && (r.find(m.Chat) != 0 || a.allows(tx, m)) {
			tx.Overhear(r.open(m.Chat), m.stored(), keep)
		}
	case !a.allows(tx, m):
		a.meetStranger(tx, m)
	case command != nil:
		if conversation := r.open(m.Chat); tx.Remember(conversation, m.stored()) {
			r.obey(command, request{receipt: r, Message: m, conversation: conversation, argument: argument})
		}
	default:
		if conversation := r.open(m.Chat); r.hasRoomFor(conversation, m) && tx.Arrive(conversation, m.stored()) {
			r.arrived++
			r.checkTurn(conversation)
		}
	}
}

// takeEdit reports false if the original was never stored.
func (r *receipt) takeEdit(m Message) bool {
	conversation := r.find(m.Chat)
	result := r.tx.Edit(conversation, m.stored(), m.Addressed)
	if result == store.Stirred {
		r.checkTurn(conversation)
	}
	return result != store.Unknown
}

func (r *receipt) takeUndecodable(e Undecodable) {
	tx, a := r.tx, r.account
	if !tx.Once(a.id, "event "+e.Key, tx.Now().Add(store.KeyLifetime)) {
		return
	}
	conversation := r.find(e.Chat)
	if e.Chat.ID != "" && !e.Chat.Group && a.allows(tx, Message{Chat: e.Chat, Author: e.Author}) {
		conversation = r.open(e.Chat)
		a.notify(tx, conversation, "I couldn't read your last message. Please send it another way.")
	}
	tx.BuryEvent(a.id, conversation, e.Payload, fmt.Sprint(e.Err))
	r.undecodable++
}

func (m Message) stored() store.Message {
	s := store.Message{PlatformID: m.ID, Author: m.Author, AuthorName: m.AuthorName, Text: m.Text, Quote: m.Quote, Sent: m.Sent}
	if len(m.Files) > 0 {
		files, _ := json.Marshal(m.Files) // strings and numbers cannot fail
		s.Files = string(files)
	}
	return s
}
