package answer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/passage"
	"lull/internal/prompt"
)

// Shelf holds the whole texts of a conversation's documents.
type Shelf interface {
	// InView lists the texts whose passages come with a burst, the newest first.
	InView() ([]contract.WholeText, error)

	// Passages returns the best for a query that fit in room bytes.
	Passages(ctx context.Context, texts []contract.WholeText, query string, room int) ([]contract.Piece, error)
}

const (
	documentTool = "read_document"

	maxPassageBytes = 16 << 10
	maxOutlineBytes = 4 << 10
)

// passagesShown stays in the history, since the answer may repeat them. They themselves would soon fill it.
var passagesShown = contract.Piece{Origin: contract.FromDocument, Text: "[passages were shown here]"}

// abridge returns a document's text if that fits its share of the prompt, and otherwise its size, outline and beginning.
func (r *fileReader) abridge(text string) (_ string, abridged bool) {
	room := max(r.textRoom/max(r.documents, 1), prompt.LeastUseful)
	const cheapest = 4 // no text is so much shorter in tokens, so a long one need not be measured
	if len(text) <= room*cheapest && r.rates.Size(contract.BulkOf(text)) <= room || len(text) <= room && !isDense(text, room, r.rates) {
		return text, false
	}
	// These stay in the history, so they leave the passages their room.
	size := max(room/5, room-maxPassageBytes-maxOutlineBytes, prompt.LeastUseful)
	beginning := clip.End(text, r.rates.Fit(clip.End(text, size), size))
	outline := passage.Outline(text, min(len(beginning)*2/3, maxOutlineBytes))
	return fmt.Sprintf("[Pages: %d. Size: %d KB. Outline:]\n%s\n[Beginning:]\n%s", passage.Pages(text), len(text)/1000, outline, beginning), true
}

// bringPassages gives the burst what matches its words in the documents, unless the prompt has all of those whole.
func (w *work) bringPassages(ctx context.Context) error {
	if w.Shelf == nil {
		return nil
	}
	texts, err := w.Shelf.InView()
	if len(texts) == 0 {
		return err
	}
	w.Memory.HasTexts = w.Memory.HasTexts || slices.ContainsFunc(texts, func(t contract.WholeText) bool { return t.Abridged })
	capacity := w.capacity()
	l := w.LayOut(capacity)
	isHidden := func(t contract.WholeText) bool { return t.Abridged || t.Exchange != 0 && !l.ShowsWhole(t.Exchange) }
	if !slices.ContainsFunc(texts, isHidden) {
		return nil
	}
	w.host.Slot.Free()
	room := min(w.RoomForDocuments(capacity)*7/10, maxPassageBytes)
	for bytes := room; bytes >= prompt.LeastUseful; {
		passages, err := w.Shelf.Passages(ctx, texts, w.wordsOfBurst(), bytes)
		if err != nil {
			return err
		}
		found := joinPieces(passages)
		if capacity.Rates.Size(contract.BulkOf(found)) <= room {
			w.Passages = passages
			break
		}
		bytes = min(bytes, capacity.Rates.Fit(found, room)) * 9 / 10 // figures and other scripts cost more than their bytes
	}
	return nil
}

// dropPassagesIfFull prefers what the model has asked for to what lull has guessed.
func (w *work) dropPassagesIfFull() {
	if len(w.Passages) > 0 && w.RoomForDocuments(w.capacity()) < 0 {
		w.Passages = []contract.Piece{passagesShown}
	}
}

func (w *work) wordsOfBurst() string {
	var said []contract.Piece
	for _, m := range w.Messages {
		said = append(said, contract.Piece{Text: m.Text})
		said = append(said, slices.DeleteFunc(slices.Clone(m.FileTexts), func(p contract.Piece) bool { return p.Origin != contract.FromPerson })...)
	}
	return strings.ReplaceAll(joinPieces(said), voiceMark, "")
}

func joinPieces(pieces []contract.Piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text + "\n")
	}
	return text.String()
}
