package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lull/bot/contract"
)

// Whatever a message, a tick and a turn run is held to an index, so a new hot query is checked by itself.
func TestHotQueriesUseTheirIndexes(t *testing.T) {
	f := newFixture(t)
	f.Store = f.connect() // with no statements prepared yet
	f.do(func(tx *Tx) {
		f.exchange(tx, tx.Conversations.Open(f.account, contract.Chat{ID: "bob"}), "a")
		m := f.message("b")
		tx.Messages.Arrive(f.conversation, m)
		tx.Messages.Awaits(f.conversation, "ann", f.now)
		tx.Bursts.Hold(f.conversation, "ann", quiet)
		tx.Messages.Delete(f.conversation, m.PlatformID)
		tx.Messages.Overhear(f.conversation, f.message("c"), 1)
		tx.Messages.Overheard(f.conversation)
		dueTurns(tx, f.account, 1)
		dueSends(tx, f.account, 1)
		tx.Letters.AlertDue(f.account, 0)
		tx.Spending.Today(f.account, "ann")
		tx.Spending.TokensThisMonth()
		tx.Upkeep.ClockWentBack()
	})
	var queries []string
	for query := range f.statements {
		queries = append(queries, query)
	}
	if len(queries) < 30 {
		t.Fatalf("only %d statements were seen", len(queries))
	}
	// These hold only work in hand, or nothing.
	small := regexp.MustCompile(`^SCAN (CONSTANT ROW|sqlite_master|json_each|bursts$|reservations$|outbox USING INDEX outbox_due)`)
	wide := regexp.MustCompile(`^SCAN|TEMP B-TREE|AUTOMATIC|messages_key \(conversation=\?\)`)
	for _, query := range queries {
		var step string
		f.do(func(tx *Tx) {
			arguments := slices.Repeat([]any{1}, strings.Count(query, "?"))
			for range tx.query(`EXPLAIN QUERY PLAN `+query, arguments...).each(new(int), new(int), new(int), &step) {
				if wide.MatchString(step) && !small.MatchString(step) {
					t.Errorf("%s\n\tin %s", step, query)
				}
			}
		})
	}
}

// BenchmarkGrowth spreads the stored messages over 1,000 conversations, 100 of which are waiting.
func BenchmarkGrowth(b *testing.B) {
	const conversations = 1000
	for _, messages := range []int{100_000, 1_000_000} {
		f := newFixture(b)
		f.do(func(tx *Tx) {
			for n := range conversations {
				tx.Conversations.Open(f.account, contract.Chat{ID: fmt.Sprint(n)})
			}
			tx.exec(`WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1)
				INSERT INTO messages (conversation, platform_id, state, exchange, origin, text, at)
				SELECT 1 + i / 2 % ?2, 'old' || i, 'history', 1 + i / 2 / ?2, iif(i % 2, 'model', 'person'), printf('%.120c', 'x'), 0 FROM n`, messages, conversations)
			for n := range int64(100) {
				tx.Messages.Arrive(1+n, f.message("waiting"))
			}
		})
		f.must(f.Scrub())
		f.pass(quiet)
		measure := func(name string, run func(func(*Tx)) error, body func(tx *Tx, conversation int64)) {
			b.Run(fmt.Sprintf("%s/%d", name, messages), func(b *testing.B) {
				for n := int64(0); b.Loop(); n++ {
					if err := run(func(tx *Tx) { body(tx, 1+n%conversations) }); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("EachDue", f.View, func(tx *Tx, _ int64) { dueTurns(tx, f.account, 100) })
		measure("Recall", f.View, func(tx *Tx, conversation int64) { tx.History.Recall(conversation, 9000) })
		measure("Arrive", f.Update, func(tx *Tx, conversation int64) { tx.Messages.Arrive(conversation, f.message("new")) })
	}
}
