package config

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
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
	if place != "" && e.Line > 0 {
		place += ", line " + strconv.Itoa(e.Line)
	}
	parts := slices.DeleteFunc([]string{place, e.Key, e.Problem}, func(part string) bool { return part == "" })
	return strings.Join(parts, ": ")
}

func (l *loader) errorAt(line int, key, problem string) error {
	return &Error{File: l.Path, Line: line, Key: key, Problem: problem}
}

func (l *loader) errorFor(key, problem string) error { return l.errorAt(l.lines[key], key, problem) }

// unknownKey explains a name that is not among the keys below prefix.
func (l *loader) unknownKey(key, value *yaml.Node, prefix string, known keys) error {
	name := key.Value
	match := closest(prefix, strings.ToLower(name), known)
	shown := prefix + name
	if match == "" && !couldBeKey(name) { // perhaps a secret
		shown = strings.TrimSuffix(prefix, ".")
	}
	problem := "unknown key; config.example.yaml lists them all"
	switch hint := typingHint(name); {
	case hint != "":
		problem = hint
	case isServer(value) && !namesServers(match):
		problem = "this looks like an MCP server; indent it by two spaces, below a line that says `mcpServers:`"
	case strings.HasPrefix(prefix+name, serversKey+".") && prefix == "", strings.HasPrefix(prefix+name, extraKey+"."):
		problem = "these names cannot be joined by dots; write each on its own line, indented below the one before"
	case match != "":
		problem = "unknown key; did you mean " + match + "?"
	}
	return l.errorAt(key.Line, shown, problem)
}

func couldBeKey(name string) bool {
	const longestKey = 20
	return len(name) <= longestKey && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_.") == ""
}

// closest finds the key or section that name misspells, or that it names in the wrong section.
func closest(prefix, name string, known keys) string {
	const mostEdits, lettersPerEdit = 2, 3
	allowed := min(mostEdits, (len(name)+1)/lettersPerEdit)
	best, bestCost := "", math.MaxInt
	for _, key := range slices.Sorted(maps.Keys(known)) {
		section, _, _ := strings.Cut(key, ".")
		for _, candidate := range []string{key, section} {
			below, inSection := strings.CutPrefix(candidate, prefix)
			lastWord := candidate[strings.LastIndex(candidate, ".")+1:]
			edits := min(distance(name, below), distance(name, lastWord))
			cost := 2 * edits // so that the section only breaks a tie
			if !inSection {
				cost++
			}
			if edits <= allowed && cost < bestCost {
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
		above := slices.Clone(row)
		row[0]++
		for j := range len(b) {
			substituted := above[j]
			if a[i] != b[j] {
				substituted++
			}
			row[j+1] = min(substituted, row[j]+1, above[j+1]+1)
		}
	}
	return row[len(b)]
}
