package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"lull/internal/clip"
	"lull/store"
)

const (
	maxQueryWords = 16
	maxHits       = 20
	excerptBytes  = 400
	searchStep    = 200 // messages read in one transaction, so that a search delays no reply
)

// A hit's line begins with its time and its speaker.
const (
	hitTime    = "2006-01-02 15:04"
	modelsName = "You"
)

// VoiceMark begins a transcription in a message's FileText.
const VoiceMark = "[voice note] "

// hit is a message that holds some of a query's words.
type hit struct {
	score int // the length of those words, so that "the" counts for less than "password"
	line  string
}

// searchHistory returns the messages that hold the most of the query, the newest first among equals.
func (s Scope) searchHistory(ctx context.Context, call Call) (string, error) {
	a, err := decode(call)
	if err != nil {
		return "", err
	}
	words := queryWords(a.Query)
	if len(words) == 0 {
		return "", errors.New("query is missing")
	}
	hits, err := s.bestHits(ctx, words)
	if err != nil || len(hits) == 0 {
		return "No message has those words.", err
	}
	lines := hits[0].line
	for _, h := range hits[1:] {
		if h.score <= hits[0].score/2 || len(lines)+len(h.line) >= call.MaxResult {
			break
		}
		lines += "\n" + h.line
	}
	return lines, nil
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
	var last store.Message
	for len(hits) < maxHits || hits[maxHits-1].score < perfect {
		var page []store.Message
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

// match words a message around the longest word that it holds. It leaves documents
// out, since their text would come back without the caution that they call for.
func (s Scope) match(m store.Message, words []string) (h hit) {
	text := m.Text
	if strings.HasPrefix(m.FileText, VoiceMark) {
		spoken, _, _ := strings.Cut(m.FileText, "\n[")
		text += " " + spoken
	}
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
	if m.Answer {
		speaker = modelsName
	}
	h.line = fmt.Sprintf("[%s] %s: %s", m.At.In(s.Zone).Format(hitTime), speaker, strings.Join(strings.Fields(excerpt), " "))
	return h
}

// withoutAnswers keeps those lines of a search's result that people wrote. A line that a cut has left without its speaker goes too.
func withoutAnswers(result string) (people string) {
	for line := range strings.Lines(result) {
		stamp, spoken, _ := strings.Cut(line, "] ")
		if _, err := time.Parse("["+hitTime, stamp); err == nil && !strings.HasPrefix(spoken, modelsName+": ") {
			people += line
		}
	}
	return people
}
