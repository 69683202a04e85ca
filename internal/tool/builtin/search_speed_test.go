package builtin

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lull/bot/contract"
	"lull/internal/testkit/cost"
	"lull/internal/tool"
	"lull/store"
)

func BenchmarkSearchHistory(b *testing.B) {
	for _, messages := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(messages, " messages"), func(b *testing.B) {
			scope := longHistory(b, messages)
			query := fmt.Sprint("what is the ", madeUp(1), madeUp(30), madeUp(200), madeUp(1000), madeUp(9000))
			cost.Measure(b, func() {
				result, err := scope.searchHistory(b.Context(), tool.Call{Arguments: `{"query":"` + query + `"}`, MaxResult: 3000})
				if err != nil || len(result.Text) < 2000 {
					b.Fatal(result.Text, err)
				}
			})
		})
	}
}

// longHistory is a database on disk with messages of 20 words, which are spread like those of a language.
func longHistory(b *testing.B, messages int) Scope {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	path := filepath.Join(b.TempDir(), "lull.db")
	db, err := store.Open(path, store.Options{})
	must(err)
	b.Cleanup(func() { _ = db.Close() })
	scope := Scope{Store: db, Zone: time.UTC}
	must(db.Update(func(tx *store.Tx) {
		scope.Conversation = tx.Conversations.Open(tx.Accounts.Open("test", "1"), contract.Chat{ID: "ann"})
	}))
	raw, err := sql.Open("sqlite", path)
	must(err)
	tx, err := raw.Begin()
	must(err)
	insert, err := tx.Prepare(`INSERT INTO messages (conversation, state, exchange, author_name, text, at) VALUES (?, 'history', ?, 'Ann', ?, ?)`)
	must(err)
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 200_000)
	for n := range messages {
		words := []string{"the "}
		for range 19 {
			words = append(words, madeUp(zipf.Uint64()))
		}
		_, err := insert.Exec(scope.Conversation, n/2+1, strings.Join(words, ""), n)
		must(err)
	}
	must(tx.Commit())
	must(raw.Close())
	return scope
}

var syllables = strings.Fields("ka lo mi ster un ge dä ro pli ve tra sen al bu co de fi ha in ju ne or pa qui re su ti wa ex zo")

// madeUp is a word and a space. It is longer for a higher number.
func madeUp(n uint64) (word string) {
	for n += 30; n > 0; n /= 30 {
		word += syllables[n%30]
	}
	return word + " "
}
