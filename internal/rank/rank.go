// Package rank orders texts by how well they match a query, with BM25.
package rank

import (
	"cmp"
	"math"
	"slices"
)

// The usual constants of BM25.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// Best returns the indexes of the texts that match best, at most so many. A text without a word of the query is never among them.
func Best(query string, texts []string, most int) (best []int) {
	terms := slices.Compact(slices.Sorted(words(query)))
	counts, lengths := make([]map[string]int, len(texts)), make([]int, len(texts))
	holders, allWords := map[string]int{}, 0
	for i, text := range texts {
		counts[i] = map[string]int{}
		for word := range words(text) {
			lengths[i]++
			if _, wanted := slices.BinarySearch(terms, word); wanted {
				counts[i][word]++
			}
		}
		for term := range counts[i] {
			holders[term]++
		}
		allWords += lengths[i]
	}
	scores := make([]float64, len(texts))
	for i := range texts {
		relativeLength := float64(lengths[i]*len(texts)) / float64(max(allWords, 1))
		for _, term := range terms {
			count := float64(counts[i][term])
			rarity := math.Log(1 + (float64(len(texts)-holders[term])+0.5)/(float64(holders[term])+0.5))
			scores[i] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*relativeLength))
		}
		if scores[i] > 0 {
			best = append(best, i)
		}
	}
	slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return best[:min(len(best), most)]
}
