package prompt

import (
	"cmp"
	"slices"

	"lull/bot/contract"
)

// Pieces returns every text that a prompt may be made of, each with its origin and its author.
func (in Input) Pieces() []contract.Piece {
	pieces := []contract.Piece{
		{Origin: contract.FromPerson, Text: in.SystemPrompt},
		{Origin: contract.FromPerson, Text: in.ChatPrompt},
		{Origin: contract.FromPerson, Text: in.Title, Author: in.TitleAuthor},
		quoted(in.Opening, in.OpeningAuthor, in.OpeningForwarded),
	}
	// A fact counts as a person's, because one with an address that nobody gave needs their yes.
	for _, fact := range in.Memory.Facts {
		pieces = append(pieces, contract.Piece{Origin: contract.FromPerson, Text: fact.Text, Author: cmp.Or(fact.Author, contract.Someone)})
	}
	for _, author := range in.Memory.SummaryAuthors {
		pieces = append(pieces, contract.Piece{Origin: contract.FromModel, Text: in.Memory.Summary, Author: author})
	}
	for _, m := range slices.Concat(in.Memory.History, in.Overheard, in.Messages) {
		pieces = append(pieces, piecesOfMessage(m)...)
	}
	pieces = append(pieces, in.Passages...)
	if in.Run != nil {
		pieces = append(pieces, in.Run.Said, contract.Piece{Origin: contract.FromTask, Text: in.Run.Watch})
	}
	for _, c := range in.Memory.Calls {
		pieces = append(pieces, piecesOfCall(c)...)
	}
	for _, c := range in.Calls {
		if c.State == contract.CallDone || c.State == contract.CallFailed {
			c.Arguments = "" // no question showed them, so the burst's quotes are not of them
		}
		pieces = append(pieces, piecesOfCall(c)...)
	}
	return pieces
}

// Authors lists the people whose words a prompt may hold.
func (in Input) Authors() (authors []string) {
	for _, piece := range in.Pieces() {
		if piece.Author != "" && !slices.Contains(authors, piece.Author) {
			authors = append(authors, piece.Author)
		}
	}
	return authors
}

func quoted(text, author string, forwarded bool) contract.Piece {
	switch {
	case text == "":
		return contract.Piece{}
	case forwarded:
		return contract.Piece{Origin: contract.FromForward, Text: text}
	}
	return contract.Piece{Origin: contract.FromQuote, Text: text, Author: author}
}

func piecesOfMessage(m contract.Message) []contract.Piece {
	pieces := []contract.Piece{
		{Origin: m.TextOrigin(), Text: m.Text, Author: m.Author},
		quoted(m.Quote, cmp.Or(m.QuoteAuthor, contract.Someone), m.QuoteForwarded),
	}
	if m.Task != 0 && m.Quote != "" { // unlike a forward, nobody has chosen to hand a page's change or a hook's body over
		pieces[1].Origin = contract.FromWeb
	}
	for _, file := range m.FileTexts {
		if m.Forwarded {
			file.Origin = contract.FromForward
		}
		file.Author = m.Author
		pieces = append(pieces, file)
	}
	return pieces
}

func piecesOfCall(c contract.Call) []contract.Piece {
	pieces := []contract.Piece{{Origin: contract.FromModel, Text: c.Arguments, Author: c.Person}}
	if holdsResult(c) {
		pieces = append(pieces, contract.Piece{Origin: c.Origin, Text: c.Result})
		for _, author := range c.Authors {
			pieces = append(pieces, contract.Piece{Origin: contract.FromPerson, Text: c.Quoted, Author: author})
		}
	}
	return pieces
}

// holdsResult reports whether a call brings the tool's own words. Only an MCP server words its own errors.
func holdsResult(c contract.Call) bool {
	return c.State == contract.CallDone || c.State == contract.CallFailed && c.Origin == contract.FromServer
}

// Withheld returns a call without its result, and with the reason in its place.
func Withheld(c contract.Call, why string) contract.Call {
	if c.State == contract.CallDone || c.State == contract.CallFailed {
		c.Result = "[The result is not shown: " + why + "]"
	}
	c.Origin, c.Quoted, c.Authors = contract.FromLull, "", nil
	return c
}

// Withhold is Withheld for some calls of the history. Their arguments go too, and the
// reasoning that came with any later call, because those may repeat a result.
func Withhold(calls []contract.Call, why string, matches func(contract.Call) bool) []contract.Call {
	first := slices.IndexFunc(calls, matches)
	if first < 0 {
		return calls
	}
	calls = slices.Clone(calls)
	for i := first; i < len(calls); i++ {
		calls[i].Echo = ""
		if matches(calls[i]) {
			calls[i] = Withheld(calls[i], why)
			calls[i].Arguments = "{}"
		}
	}
	return calls
}
