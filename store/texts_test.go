package store

import (
	"fmt"
	"strings"
	"testing"

	"lull/bot/contract"
)

func TestTheOldestTextsMakeRoom(t *testing.T) {
	const fitting = maxTextsBytes / contract.MaxWholeText
	f := newFixture(t)
	f.arrive("read these")
	f.pass(quiet)
	lease, largest := f.claim(), strings.Repeat("x", contract.MaxWholeText)
	f.do(func(tx *Tx) {
		for n := range fitting + 1 {
			name := fmt.Sprint(n)
			tx.Journal.SaveReading(lease, contract.Reading{Ref: name, Whole: &contract.WholeText{Name: name, Origin: contract.FromDocument, Text: largest}})
		}
		kept := tx.Texts.All(f.conversation)
		equal(t, "texts", len(kept), fitting)
		equal(t, "the oldest", kept[len(kept)-1].Name, "1")
	})
}
