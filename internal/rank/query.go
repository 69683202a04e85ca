package rank

import "slices"

const (
	maxTerms      = 64
	maxQueryWords = 400
	maxKnownWords = 1 << 16
)

// term is a word of the query.
type term struct {
	word               string
	isFiller, inflects bool
}

// match says that a word of a text is like a term.
type match struct {
	term     uint8
	likeness likeness
}

// query finds its terms in texts.
type query struct {
	splitter
	terms   []term
	fillers map[string]bool
	telling bool               // some term is no filler
	exact   map[string][]match // for each term, that term alone
	known   map[string][]match // the words that have been compared with the terms
}

func parse(text string) *query {
	q := &query{exact: map[string][]match{}, known: map[string][]match{}}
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
		q.terms = append(q.terms, term{word: word, isFiller: isFiller, inflects: !isFiller && q.inflects([]byte(word))})
		q.exact[word] = []match{{uint8(i), same}}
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

// matches returns the terms that a word is like.
func (q *query) matches(folded []byte) []match {
	found, isKnown := q.known[string(folded)]
	if isKnown {
		return found
	}
	if !q.inflects(folded) {
		return q.exact[string(folded)]
	}
	word := string(folded)
	isFiller := q.fillers[word]
	for i, t := range q.terms {
		if t.word != word && (isFiller || !t.inflects) {
			continue
		}
		if likeness := compare(t.word, word); likeness != unlike {
			found = append(found, match{uint8(i), likeness})
		}
	}
	if len(q.known) == maxKnownWords {
		clear(q.known)
	}
	q.known[word] = found
	return found
}
