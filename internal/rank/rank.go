// Package rank orders texts by how well they match a query, with BM25. It needs no index and is not told the language.
package rank

import (
	"math"
	"slices"
	"sort"
)

const (
	saturation   = 1.2 // of BM25
	lengthWeight = 0.5 // of BM25, and lower than usual, since a short line seldom holds an answer
	fillerWeight = 0.1

	escorted = 3    // how many of the best matches bring their neighbours whatever these score
	weakest  = 0.15 // the share of the best score that a text needs to deserve room
)

var (
	shares   = [unlike]float64{related: 0.3, inflected: 0.5, same: 0.2}
	nearness = []float32{1, 0.6, 0.5, 0.3, 0.2} // what a word counts for a text, by how many texts away it is
)

// Search scores texts as they pass by, and keeps only the counts of the query's words. The texts are numbered from 0.
type Search struct {
	*query
	matched  []bool // for each text
	allWords int
	tallies  [][unlike]tally // for each term and likeness
}

// tally counts the words that are at least so like a term. Each likeness has a rarity of its own,
// so a rare word is not drowned by a common one that resembles it.
type tally struct {
	holders  int // how many texts have such a word
	count    int // how many the current text has
	postings []posting
}

type posting struct {
	text          int32
	count, length uint16
}

// New begins a search.
func New(query string) *Search {
	q := parse(query)
	return &Search{query: q, tallies: make([][unlike]tally, len(q.terms))}
}

// Empty reports whether the query has no words.
func (s *Search) Empty() bool { return len(s.terms) == 0 }

// Telling reports whether the query has a word that is not mere grammar or courtesy. If so, only texts with such a word match.
func (s *Search) Telling() bool { return s.telling }

// Add reads the next text.
func (s *Search) Add(text string) {
	var held uint64 // a bit for each term
	length, matches := 0, false
	for _, word := range s.words(text) {
		length++
		for _, m := range s.matches(word) {
			held |= 1 << m.term
			matches = matches || !s.telling || !s.terms[m.term].isFiller
			for likeness := range m.likeness + 1 {
				s.tallies[m.term][likeness].count++
			}
		}
	}
	for term := 0; held != 0; term, held = term+1, held>>1 {
		for likeness := related; likeness < unlike && s.tallies[term][likeness].count > 0; likeness++ {
			t := &s.tallies[term][likeness]
			if matches {
				t.postings = append(t.postings, posting{int32(len(s.matched)), uint16(min(t.count, math.MaxUint16)), uint16(min(length, math.MaxUint16))})
			}
			t.holders++
			t.count = 0
		}
	}
	s.matched = append(s.matched, matches)
	s.allWords += length
}

// weight is what a term of that likeness is worth.
func (s *Search) weight(term int, l likeness) float64 {
	holders := float64(s.tallies[term][l].holders)
	weight := shares[l] * math.Log(1+(float64(len(s.matched))-holders+0.5)/(holders+0.5))
	if s.terms[term].isFiller {
		return weight * fillerWeight
	}
	return weight
}

// scores lets each term count once for a text: where it is worth most, in the text or near it.
func (s *Search) scores(nearness []float32) []float32 {
	scores, worth := make([]float32, len(s.matched)), make([]float32, len(s.matched))
	meanLength := float64(s.allWords) / float64(len(s.matched))
	for term, tallies := range s.tallies {
		for l, t := range tallies {
			weight := s.weight(term, likeness(l))
			for _, p := range t.postings {
				count, at := float64(p.count), int(p.text)
				score := float32(weight * count / (count + saturation*(1-lengthWeight+lengthWeight*float64(p.length)/meanLength)))
				for i := max(at-len(nearness)+1, 0); i < min(at+len(nearness), len(s.matched)); i++ {
					if near := score * nearness[max(i-at, at-i)]; near > worth[i] {
						scores[i] += near - worth[i]
						worth[i] = near
					}
				}
			}
			clear(worth)
		}
	}
	return scores
}

// top returns the places of the highest scores above 0, the earlier first among equals.
func top(scores []float32, most int) (best []int) {
	for i, score := range scores {
		if score > 0 {
			place := sort.Search(len(best), func(n int) bool { return scores[best[n]] < score })
			best = slices.Insert(best, place, i)
			best = best[:min(len(best), most)]
		}
	}
	return best
}

// Best returns the indexes of the texts that match best, at most so many. A text without a word of the query is never among them.
func Best(query string, texts []string, most int) []int {
	s := New(query)
	for _, text := range texts {
		s.Add(text)
	}
	return top(s.scores(nearness[:1]), most)
}

// InContext is for texts that follow each other, such as the lines of a chat, and scores each with those around it.
// It returns the matches and their neighbours, at most so many, in the order in which they deserve room.
func (s *Search) InContext(most int) (wanted []int) {
	scores := s.scores(nearness)
	for i := range scores {
		if !slices.Contains(s.matched[max(i-1, 0):min(i+2, len(scores))], true) {
			scores[i] = 0
		}
	}
	best, escorts := top(scores, most), escorted
	for _, i := range best {
		if scores[i] < weakest*scores[best[0]] {
			break
		}
		group := []int{i}
		if s.matched[i] && escorts > 0 {
			group = append(group, i-1, i+1)
			escorts--
		}
		for _, n := range group {
			if 0 <= n && n < len(s.matched) && !slices.Contains(wanted, n) {
				wanted = append(wanted, n)
			}
		}
	}
	return wanted[:min(len(wanted), most)]
}

// Focus returns the offset in a text of the stretch of so many bytes that holds the most of the query. It is for after the last Add.
func (s *Search) Focus(text string, size int) (offset int) {
	type sighting struct {
		at     int
		weight float64
	}
	var best float64
	latest := make([]sighting, len(s.terms))
	for at, word := range s.words(text) {
		for _, m := range s.matches(word) {
			latest[m.term] = sighting{at, s.weight(m.term, related) * float64(m.likeness+1)}
			sum, first := 0.0, at
			for _, seen := range latest {
				if seen.weight > 0 && at-seen.at < size {
					sum, first = sum+seen.weight, min(first, seen.at)
				}
			}
			if sum > best {
				best, offset = sum, first
			}
		}
	}
	return offset
}
