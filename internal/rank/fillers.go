package rank

import (
	_ "embed"
	"maps"
	"strings"
)

// fillerLines has a line for each language, with the words of grammar and courtesy that name no subject.
//
//go:embed fillers.txt
var fillerLines string

// fillers returns those of the languages that have the most words of a query.
// The others do not count, since one language's filler is another's noun.
func (s *splitter) fillers(query []string) map[string]bool {
	all, most := map[string]bool{}, 1
	for line := range strings.Lines(fillerLines) {
		language, found := map[string]bool{}, 0
		for _, word := range s.words(line) {
			language[string(word)] = true
		}
		for _, word := range query {
			if language[word] {
				found++
			}
		}
		if found > most {
			all, most = language, found
		} else if found == most {
			maps.Copy(all, language)
		}
	}
	return all
}
