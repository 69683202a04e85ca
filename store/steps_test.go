package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
)

const longHistory = 3*stepRows + 7

// fillHistory gives a conversation a long history, with a call in each exchange.
func (f *fixture) fillHistory(conversation int64, text string) {
	f.do(func(tx *Tx) {
		for range longHistory {
			exchange := tx.History.nextExchange(conversation)
			tx.exec(`INSERT INTO messages (conversation, platform_id, state, exchange, text, at) VALUES (?1, 'old ' || ?2, 'history', ?2, ?3, ?4)`,
				conversation, exchange, text, tx.now)
			tx.exec(`INSERT INTO calls (conversation, burst, exchange, person, round, said, model_id, tool, arguments, echo, is_effect, state, result, at)
				VALUES (?1, ?2, ?2, '', 0, '', '', 'look', ?3, '', 0, 'done', '', ?4)`, conversation, exchange, text, tx.now)
		}
	})
}

// doSmall fails if a transaction changes more rows than a step of each of a few tables.
func (f *fixture) doSmall(apply func(*Tx)) {
	f.Helper()
	f.do(func(tx *Tx) {
		var before, after int
		tx.query(`SELECT total_changes()`).one(&before)
		apply(tx)
		tx.query(`SELECT total_changes()`).one(&after)
		if after-before > 3*stepRows+50 {
			f.Errorf("one transaction changed %d rows", after-before)
		}
	})
}

// takeSteps calls check before each step, and after the last.
func (f *fixture) takeSteps(check func()) {
	for more := true; more; {
		check()
		f.doSmall(func(tx *Tx) { more = tx.Upkeep.Step() })
	}
}

func (f *fixture) confirm() (told []Forgetter) {
	f.must(f.Scrub())
	f.do(func(tx *Tx) { told = tx.Upkeep.Confirm(f.account) })
	return told
}

// readable is all that a prompt, a search or the page can get of some conversations.
func (f *fixture) readable(conversations ...int64) (text string) {
	f.do(func(tx *Tx) {
		text = fmt.Sprint(tx.Reports.RecentCalls(-1))
		for _, id := range conversations {
			text += fmt.Sprint(tx.History.Recall(id, 1<<20), tx.History.Past(id, contract.Message{}, -1))
		}
	})
	return text
}

func (f *fixture) group(id string) (conversation int64) {
	f.do(func(tx *Tx) { conversation = tx.Conversations.Open(f.account, contract.Chat{ID: id, Group: true}) })
	return conversation
}

func TestForgottenHistoryIsOutOfSightAtOnceAndGoesInSteps(t *testing.T) {
	f := newFixture(t)
	f.fillHistory(f.conversation, secret)
	f.doSmall(func(tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") })
	f.commit(f.begin("a rose"))
	f.takeSteps(func() {
		equal(t, "the word's being readable", strings.Contains(f.readable(f.conversation), secret), false)
		if f.count(`erasures WHERE state = 'erasing'`) > 0 {
			equal(t, "early confirmations", len(f.confirm()), 0)
			f.do(func(tx *Tx) { equal(t, "having work", tx.Accounts.HasWork(f.account), true) })
		}
	})
	f.do(func(tx *Tx) { equal(t, "confirmations before the scrub", len(tx.Upkeep.Confirm(f.account)), 0) })
	equal(t, "who is told", fmt.Sprint(f.confirm()), fmt.Sprint([]Forgetter{{f.conversation, "ann"}}))
	equal(t, "confirmations after that", len(f.confirm()), 0)
	equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
	equal(t, "the later exchange", f.count(`messages WHERE state = 'history'`), 2)
	equal(t, "the keys", f.count(`messages WHERE state = 'erased'`), longHistory)
}

func TestSecondForgetJoinsTheFirst(t *testing.T) {
	f := newFixture(t)
	f.fillHistory(f.conversation, secret)
	f.do(func(tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") })
	f.commit(f.begin(secret))
	f.do(func(tx *Tx) { tx.Conversations.Forget(f.conversation, "ann") })
	f.takeSteps(func() {
		equal(t, "the word's being readable", strings.Contains(f.readable(f.conversation), secret), false)
	})
	equal(t, "confirmations", len(f.confirm()), 1)
	equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
}

func TestLongHistoryMovesInSteps(t *testing.T) {
	f := newFixture(t)
	old, moved := f.group("old"), f.group("new")
	f.fillHistory(old, "a rose")
	f.doSmall(func(tx *Tx) { tx.Conversations.Move(f.account, "old", "new") })
	f.takeSteps(func() {
		f.do(func(tx *Tx) {
			equal(t, "the newest exchange", tx.History.Past(moved, contract.Message{}, 1)[0].Exchange, longHistory)
		})
	})
	equal(t, "moved messages", f.count(fmt.Sprint(`messages WHERE state = 'history' AND platform_id IS NULL AND conversation = `, moved)), longHistory)
	equal(t, "moved calls", f.count(fmt.Sprint(`calls WHERE conversation = `, moved)), longHistory)
	equal(t, "keys left behind", f.count(fmt.Sprint(`messages WHERE state = 'erased' AND conversation = `, old)), longHistory)
}

func TestForgetAndMoveMayOverlap(t *testing.T) {
	for name, c := range map[string]struct {
		filled string
		steps  []string
	}{
		"a move during an erasure":  {"old", []string{"forget old", "move"}},
		"an erasure during a move":  {"old", []string{"move", "forget new"}},
		"an erasure on either side": {"old", []string{"forget old", "move", "forget new"}},
		"a move into an erasure":    {"new", []string{"forget new", "move"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			old, moved := f.group("old"), f.group("new")
			f.fillHistory(f.group(c.filled), secret)
			for _, step := range c.steps {
				if chat, forgets := strings.CutPrefix(step, "forget "); forgets {
					conversation := f.group(chat)
					f.do(func(tx *Tx) { tx.Conversations.Forget(conversation, "ann") })
				} else {
					f.do(func(tx *Tx) { tx.Conversations.Move(f.account, "old", "new") })
				}
			}
			f.do(func(tx *Tx) { f.exchange(tx, moved, "a rose") })
			f.takeSteps(func() { equal(t, "the word's being readable", strings.Contains(f.readable(old, moved), secret), false) })
			equal(t, "who is told", fmt.Sprint(f.confirm()), fmt.Sprint([]Forgetter{{moved, "ann"}}))
			equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
			equal(t, "the later exchange's being readable", strings.Contains(f.readable(moved), "a rose"), true)
		})
	}
}

func TestSlowStepEndsEarly(t *testing.T) {
	f := newFixture(t)
	f.fillHistory(f.conversation, secret)
	f.pass(2 * day)
	f.opened.Now = func() time.Time { f.pass(stepTime / 10); return f.now }
	f.do(func(tx *Tx) { tx.Upkeep.Prune(Pruning{History: day}) })
	equal(t, "the step's ending early", f.count(`messages WHERE state = 'erased'`) < 20, true)
	f.prune(day)
	equal(t, "the word's being on disk", f.secretIsOnDisk(), false)
}

func TestScrubStaysDueForAnotherProcess(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *Tx) { tx.Facts.Delete(f.conversation, tx.Facts.Add(f.conversation, "ann", secret)) })
	other := f.connect()
	equal(t, "the scrub's being due", other.ScrubIsDue(), true)
	f.must(other.Scrub())
	equal(t, "its being due afterwards", f.ScrubIsDue(), false)
}
