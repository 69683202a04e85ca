package store

import (
	"slices"
	"strings"
	"testing"
)

// The index holds an expression, which SQLite uses only for a query that spells it alike.
func TestDueBurstsAreReadInTheOrderOfTheirIndex(t *testing.T) {
	f := newFixture(t)
	f.Store = f.connect() // with no statements prepared yet
	f.do(func(tx *Tx) {
		dueTurns(tx, f.account, 1)
		tx.Bursts.Queued(f.account, 0, 1)
	})
	var queries []string
	for query := range f.statements {
		if strings.Contains(query, isRun) {
			queries = append(queries, query)
		}
	}
	if len(queries) != 2 {
		t.Fatalf("%d queries were seen, want 2", len(queries))
	}
	for _, query := range queries {
		var plan, step string
		f.do(func(tx *Tx) {
			for range tx.query(`EXPLAIN QUERY PLAN `+query, slices.Repeat([]any{1}, strings.Count(query, "?"))...).each(new(int), new(int), new(int), &step) {
				plan += step + "\n"
			}
		})
		t.Log(plan)
		if !strings.Contains(plan, "bursts_due (account=? AND <expr>=?") || strings.Contains(plan, "TEMP B-TREE") {
			t.Errorf("the plan is\n%sfor %s", plan, query)
		}
	}
}
