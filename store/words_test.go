package store

import (
	"slices"
	"testing"
)

// wordless are the tables that erasure need not visit, each with the reason.
var wordless = map[string]string{
	"accounts":      "bots and allow lists",
	"activity":      "counts",
	"codes":         "random codes",
	"cursors":       "positions",
	"erasures":      "IDs",
	"knocks":        "the names of strangers, for a week",
	"members":       "the names of those who were let in",
	"moves":         "IDs",
	"chosen_models": "names of models",
	"outages":       "causes that quote no chat",
	"people":        "a person's name and choices, which belong to no chat",
	"pictures":      "they are deleted with their reading",
	"receipts":      "IDs",
	"replies":       "keys",
	"reservations":  "counts",
	"said":          "keys",
	"scopes":        "IDs",
	"texts":         "they are deleted with their reading or call",
	"watched_pages": "they are deleted with their task",
	"upload_data":   "it is deleted with its upload",
	"uploads":       "they are deleted with their part or call",
	"usage":         "counts",
}

func TestEveryTableIsErasedOrHoldsNoWords(t *testing.T) {
	f := newFixture(t)
	var tables []string
	f.do(func(tx *Tx) {
		tables = column[string](tx.query(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name`))
	})
	var listed []string
	for _, table := range wordTables {
		listed = append(listed, table.name)
	}
	for name := range wordless {
		listed = append(listed, name)
	}
	slices.Sort(listed)
	if !slices.Equal(tables, listed) {
		t.Errorf("the schema has the tables\n%v, but wordTables and wordless list\n%v", tables, listed)
	}
}
