package rank

import (
	"math/bits"
	"slices"
)

const (
	maxTerms      = 64 // the bits in a set of terms
	maxQueryWords = 400
)

// term is a word of the query.
type term struct {
	word               string
	isFiller, inflects bool
}

// match says that a word of a text is like a term.
type match struct {
	term     int
	likeness likeness
}

// query finds its terms in texts.
type query struct {
	splitter
	terms   []term
	fillers map[string]bool
	telling bool // some term is no filler
	sieve   sieve
	found   []match
}

func parse(text string) *query {
	q := &query{}
	var words []string
	for _, word := range q.words(text) {
		if !slices.Contains(words, string(word)) {
			words = atMost(append(words, string(word)), maxQueryWords)
		}
	}
	q.fillers = q.splitter.fillers(words)
	if len(words) > maxTerms {
		words = slices.DeleteFunc(words, func(word string) bool { return q.fillers[word] })
	}
	for i, word := range atMost(words, maxTerms) {
		isFiller := q.fillers[word]
		bare := withoutArticle([]byte(word))
		q.terms = append(q.terms, term{word: string(bare), isFiller: isFiller, inflects: !isFiller && q.inflects(bare)})
		q.sieve.add(bare, i)
		q.telling = q.telling || !isFiller
	}
	return q
}

// atMost drops words from the middle, since a long text asks its question at the start or at the end.
func atMost(words []string, most int) []string {
	if extra := len(words) - most; extra > 0 {
		return slices.Delete(words, most/2, most/2+extra)
	}
	return words
}

// matches returns the terms that a word is like. The next call reuses the slice.
func (q *query) matches(folded []byte) []match {
	q.found = q.found[:0]
	folded = withoutArticle(folded)
	candidates := q.sieve.candidates(folded)
	if candidates == 0 {
		return nil
	}
	word := string(folded)
	for ; candidates != 0; candidates &= candidates - 1 {
		i := bits.TrailingZeros64(candidates)
		if t := q.terms[i]; t.word == word {
			q.found = append(q.found, match{i, same})
		} else if t.inflects {
			if likeness := compare(t.word, word); likeness != unlike && q.inflects(folded) && !q.fillers[word] {
				q.found = append(q.found, match{i, likeness})
			}
		}
	}
	return q.found
}
