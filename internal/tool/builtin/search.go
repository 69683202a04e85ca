package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"lull/bot/contract"
	"lull/internal/clip"
	"lull/internal/consent"
	"lull/internal/prompt"
	"lull/internal/tool"
	"lull/store"
)

const (
	maxQueryWords = 16
	maxHits       = 20
	excerptBytes  = 400
	searchStep    = 200 // messages read in one transaction, so that a search delays no reply
)

// hit is a message that holds some of a query's words.
type hit struct {
	score    int // the length of those words, so that "the" counts for less than "password"
	line     string
	origin   contract.Origin
	author   string
	exchange int64
}

// searchHistory returns the messages that hold the most of the query, the newest first among equals.
func (s Scope) searchHistory(ctx context.Context, call tool.Call) (tool.Result, error) {
	a, err := decode(call.Arguments)
	if err != nil {
		return tool.Result{}, err
	}
	words := queryWords(a.Query)
	if len(words) == 0 {
		return tool.Result{}, errors.New("query is missing")
	}
	hits, err := s.bestHits(ctx, words)
	if err != nil || len(hits) == 0 {
		return tool.Result{Text: "No message has those words."}, err
	}
	var result tool.Result
	for i, h := range hits {
		if i > 0 && (h.score <= hits[0].score/2 || len(result.Text)+len(h.line) > call.MaxResult) {
			break
		}
		result.Text += h.line + "\n"
		switch {
		case h.origin == contract.FromPerson:
			result.Quoted += h.line + "\n"
		case h.origin.IsForeign(), h.origin == contract.FromModel && s.readForeignText(h.exchange):
			result.Origin = contract.FromCopy
		}
		if h.author != "" && !slices.Contains(result.Authors, h.author) {
			result.Authors = append(result.Authors, h.author)
		}
	}
	result.Text = strings.TrimSuffix(result.Text, "\n")
	return result, nil
}

// readForeignText reports whether an exchange brought some, which its answer may repeat.
func (s Scope) readForeignText(exchange int64) bool {
	var in prompt.Input
	err := s.Store.View(func(tx *store.Tx) { in.Memory = tx.History.Exchange(s.Conversation, exchange) })
	return err != nil || consent.HoldsForeignSource(in.Pieces())
}

func queryWords(query string) (words []string) {
	for field := range strings.FieldsSeq(strings.ToLower(query)) {
		word := strings.TrimFunc(field, unicode.IsPunct)
		if word != "" && len(words) < maxQueryWords {
			words = append(words, word)
		}
	}
	return words
}

// bestHits reads the history from its end, until older messages could do no better.
func (s Scope) bestHits(ctx context.Context, words []string) (hits []hit, _ error) {
	perfect := len(strings.Join(words, ""))
	var last contract.Message
	for len(hits) < maxHits || hits[maxHits-1].score < perfect {
		var page []contract.Message
		err := s.Store.View(func(tx *store.Tx) { page = tx.History.Past(s.Conversation, last, searchStep) })
		if err != nil || ctx.Err() != nil || len(page) == 0 {
			return hits, cmp.Or(err, ctx.Err())
		}
		for _, m := range page {
			if h := s.match(m, words); h.score > 0 {
				hits = append(hits, h)
			}
		}
		slices.SortStableFunc(hits, func(a, b hit) int { return b.score - a.score })
		hits, last = hits[:min(len(hits), maxHits)], page[len(page)-1]
	}
	return hits, nil
}

// match words a message around the longest word that it holds. It reads voice notes but no documents.
func (s Scope) match(m contract.Message, words []string) (h hit) {
	said := []string{m.Text}
	for _, file := range m.FileTexts {
		if file.Origin == contract.FromPerson {
			said = append(said, file.Text)
		}
	}
	text := strings.Join(said, " ")
	lower := strings.ToLower(text)
	var longest, centre int
	for _, word := range words {
		at := strings.Index(lower, word)
		if at < 0 {
			continue
		}
		h.score += len(word)
		if len(word) > longest {
			longest, centre = len(word), min(at, len(text)) // lower case can be longer
		}
	}
	if h.score == 0 {
		return h
	}
	start := max(centre-excerptBytes/4, 0)
	excerpt := strings.ToValidUTF8(text[start:min(start+excerptBytes, len(text))], "")
	speaker := clip.Line(m.AuthorName, excerptBytes)
	if m.Origin != contract.FromPerson {
		speaker = "You"
	}
	h.origin, h.author, h.exchange = m.TextOrigin(), m.Author, m.Exchange
	h.line = fmt.Sprintf("[%s] %s: %s", m.At.In(s.Zone).Format("2006-01-02 15:04"), speaker, strings.Join(strings.Fields(excerpt), " "))
	return h
}
