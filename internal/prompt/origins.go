package prompt

import (
	"slices"
	"strings"
	"unicode"

	"lull/bot/contract"
)

// HoldsForeignText reports whether a page, a search result or a document is in the input.
func (in Input) HoldsForeignText() bool {
	return slices.ContainsFunc(in.pieces(), func(p contract.Piece) bool { return p.Origin.IsForeign() })
}

// Given returns the texts that an address may come from. The model's own are not
// among them, because it could spell the conversation out in an address.
func (in Input) Given() (texts []string) {
	past := piecesOf(in.Memory.History, in.Memory.Calls)
	for _, piece := range in.pieces() {
		switch {
		case piece.Origin == contract.FromQuote:
			texts = append(texts, withoutModelsWords(piece.Text, past))
		case piece.Origin == contract.FromPerson, piece.Origin.IsForeign():
			texts = append(texts, piece.Text)
		}
	}
	return texts
}

func (in Input) pieces() []contract.Piece {
	pieces := []contract.Piece{
		{Origin: contract.FromPerson, Text: in.SystemPrompt},
		{Origin: contract.FromPerson, Text: in.ChatPrompt},
		{Origin: contract.FromPerson, Text: in.Title},
		{Origin: contract.FromQuote, Text: in.Opening},
	}
	// A fact counts as a person's, because one with an address that nobody gave needs their yes.
	for _, fact := range in.Memory.Facts {
		pieces = append(pieces, contract.Piece{Origin: contract.FromPerson, Text: fact.Text})
	}
	messages := slices.Concat(in.Memory.History, in.Overheard, in.Messages)
	calls := slices.Concat(in.Memory.Calls, in.Calls)
	return append(pieces, piecesOf(messages, calls)...)
}

func piecesOf(messages []contract.Message, calls []contract.Call) (pieces []contract.Piece) {
	add := func(origin contract.Origin, text string) {
		pieces = append(pieces, contract.Piece{Origin: origin, Text: text})
	}
	for _, m := range messages {
		add(m.Origin, m.Text)
		add(contract.FromQuote, m.Quote)
		pieces = append(pieces, m.FileTexts...)
	}
	for _, c := range calls {
		add(contract.FromModel, c.Arguments)
		if c.State == contract.CallDone {
			add(c.Origin, c.Result)
			add(contract.FromPerson, c.Quoted)
		}
	}
	return pieces
}

// withoutModelsWords drops the words of a quote that the model has written before, since a reply to lull quotes the model.
func withoutModelsWords(quote string, past []contract.Piece) string {
	isModels := func(word string) bool {
		if _, address, found := strings.Cut(word, "://"); found {
			word = address // a platform may put a link's text before it
		}
		word = strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		return slices.ContainsFunc(past, func(p contract.Piece) bool { return p.Origin == contract.FromModel && strings.Contains(p.Text, word) })
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(quote), isModels), " ")
}
