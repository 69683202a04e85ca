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
	m := f.message("read these")
	for n := range fitting + 1 {
		m.Files = append(m.Files, contract.File{Ref: fmt.Sprint(n)})
	}
	f.do(func(tx *Tx) { tx.Messages.Arrive(f.conversation, m) })
	f.pass(quiet)
	lease, largest := f.claim(), strings.Repeat("x", contract.MaxWholeText)
	f.do(func(tx *Tx) {
		for _, file := range m.Files {
			whole := contract.WholeText{Name: file.Ref, Origin: contract.FromDocument, Text: largest}
			tx.Journal.SaveReading(lease, contract.Reading{Ref: file.Ref, Whole: &whole})
		}
		kept := tx.Texts.All(f.conversation)
		equal(t, "texts", len(kept), fitting)
		equal(t, "the oldest", kept[len(kept)-1].Name, "1")
	})
}
