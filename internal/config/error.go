package config

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Error is a fault in the configuration. It never quotes a value, since any
// value may be a secret in the wrong place.
type Error struct {
	File    string // empty if the fault is not in a file
	Line    int    // 0 if it has no line
	Key     string // a key, a $VARIABLE, or empty
	Problem string // what is wrong, and the fix
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ", line " + strconv.Itoa(e.Line)
	}
	return strings.Join(slices.DeleteFunc([]string{place, e.Key, e.Problem}, func(s string) bool { return s == "" }), ": ")
}

func (l *loader) errorAt(line int, key, problem string) error {
	return &Error{File: l.Path, Line: line, Key: key, Problem: problem}
}

func (l *loader) errorFor(key, problem string) error { return l.errorAt(l.lines[key], key, problem) }

// unknownKey explains a name that is not among the keys below prefix.
func (l *loader) unknownKey(line int, prefix, name string, known keys) error {
	shown, problem := prefix+name, "unknown key; config.example.yaml lists them all"
	match := closest(prefix, strings.ToLower(name), known)
	if match != "" {
		problem = "unknown key; did you mean " + match + "?"
	}
	word := len(name) <= 20 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_.") == ""
	if match == "" && !word { // perhaps a secret
		shown = strings.TrimSuffix(prefix, ".")
	}
	if hint := typingHint(name); hint != "" {
		problem = hint
	}
	return l.errorAt(line, shown, problem)
}

// closest finds the key or section that name misspells, or that it names in the wrong section.
func closest(prefix, name string, known keys) string {
	best, bestCost := "", 1<<10
	for _, key := range slices.Sorted(maps.Keys(known)) {
		section, _, _ := strings.Cut(key, ".")
		for _, candidate := range []string{key, section} {
			rest, inSection := strings.CutPrefix(candidate, prefix)
			edits := min(distance(name, rest), distance(name, candidate[strings.LastIndex(candidate, ".")+1:]))
			cost := 2 * edits
			if !inSection {
				cost++
			}
			if edits <= min(2, (len(name)+1)/3) && cost < bestCost {
				best, bestCost = candidate, cost
			}
		}
	}
	return best
}

// distance counts the insertions, deletions and substitutions that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
