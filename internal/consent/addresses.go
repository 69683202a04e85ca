package consent

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"lull/bot/contract"
	"lull/internal/tool"
)

// givers are the origins that an address may have. The model's words are not among them, because it could spell
// the conversation out in an address. Neither are an MCP server's, which may repeat what the model sent it.
var givers = []contract.Origin{contract.FromPerson, contract.FromTask, contract.FromDocument, contract.FromForward, contract.FromSearch, contract.FromWeb}

// Given returns the texts that an address may come from.
func Given(prompt []contract.Piece) []string {
	return givenBy(prompt, func(contract.Piece) bool { return true })
}

func givenBy(prompt []contract.Piece, counts func(contract.Piece) bool) (texts []string) {
	for _, piece := range prompt {
		switch {
		case piece.Text == "" || !counts(piece):
		case piece.Origin == contract.FromQuote:
			texts = append(texts, withoutModelsWords(piece.Text, prompt))
		case slices.Contains(givers, piece.Origin):
			texts = append(texts, piece.Text)
		}
	}
	return texts
}

// picksLink reports whether only a stranger's text gave a call's address, so that the choice of it may spell a secret.
func (c Case) picksLink() bool {
	givenIn := func(texts []string) bool { return c.Tool.Opens(tool.Call{Arguments: c.Arguments, Given: texts}) }
	own := givenBy(c.Prompt, func(p contract.Piece) bool { return p.Origin == contract.FromSearch || !c.isForeign(p) })
	if givenIn(own) || !givenIn(Given(c.Prompt)) { // the tool itself refuses an address that nothing gave
		return false
	}
	// Someone who hands over a document or a forward with one link has chosen that link themselves.
	handedOver := givenBy(c.Prompt, func(p contract.Piece) bool {
		return c.isForeign(p) && p.Origin != contract.FromWeb && p.Origin != contract.FromSearch
	})
	links := link().FindAllString(strings.Join(handedOver, " "), -1)
	slices.Sort(links)
	links = slices.Compact(links)
	return len(links) != 1 || !givenIn(links)
}

// link matches an address with its scheme, and address matches any from its host on.
var (
	link    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)https?://[^\s",;)\]]*`) })
	address = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(([\pL\d-]+\.)+\pL{2,}|(\d+\.){3}\d+|\[[\da-f]*:[\da-f:]+\])[^\s"]*`)
	})
)

// inventsAddress reports whether a text holds an address that nobody gave. Once stored in a fact, it would count as given.
func inventsAddress(text string, given []string) bool {
	for _, found := range address().FindAllString(strings.ToLower(text), -1) {
		found = strings.TrimRightFunc(found, unicode.IsPunct)
		if !slices.ContainsFunc(given, func(source string) bool { return strings.Contains(strings.ToLower(source), found) }) {
			return true
		}
	}
	return false
}

// withoutModelsWords drops the words of a quote that the model has written before, since a reply to lull quotes the model.
func withoutModelsWords(quote string, prompt []contract.Piece) string {
	isModels := func(word string) bool {
		if _, address, found := strings.Cut(word, "://"); found {
			word = address // a platform may put a link's text before it
		}
		word = strings.TrimFunc(word, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		return slices.ContainsFunc(prompt, func(p contract.Piece) bool { return p.Origin == contract.FromModel && strings.Contains(p.Text, word) })
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(quote), isModels), " ")
}
