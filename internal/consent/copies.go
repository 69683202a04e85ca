package consent

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"lull/bot/contract"
)

// ResultOrigin is the origin of the call's result. What a tool keeps without asking may be foreign text, and then stays so.
func (c Case) ResultOrigin() contract.Origin {
	if c.Tool.Keeps != nil && HoldsForeignSource(c.Prompt) && !isInPeoplesWords(c.Tool.Keeps(c.Arguments), c.Prompt) {
		return contract.FromCopy
	}
	return cmp.Or(c.Tool.Origin, contract.FromTool)
}

// HoldsForeignSource reports whether what a model writes after these pieces may be a copy of foreign
// text. Copies themselves do not count, or one page would make all later reminders foreign.
func HoldsForeignSource(pieces []contract.Piece) bool {
	return slices.ContainsFunc(pieces, func(p contract.Piece) bool { return p.Origin.IsForeign() && p.Origin != contract.FromCopy })
}

// isInPeoplesWords reports whether one thing that a person wrote has all the words of a text.
func isInPeoplesWords(text string, prompt []contract.Piece) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	return slices.ContainsFunc(prompt, func(p contract.Piece) bool {
		written := strings.ToLower(p.Text)
		return p.Origin == contract.FromPerson && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(written, word) })
	})
}
