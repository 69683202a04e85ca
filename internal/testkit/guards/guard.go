package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// guard is a piece of source on which a guarantee rests.
type guard struct {
	name    string
	file    string
	text    string // occurs once in the file
	without string // takes its place
	percent int    // of the seeds must catch its removal, if that is more than leastPercent
}

// leastPercent of the seeds must catch the removal of any guard.
const leastPercent = 10

func (g guard) seedsNeeded(seeds int) int { return max(seeds*max(g.percent, leastPercent)/100, 1) }

// removeFrom returns the guard's file, in the project at root, as it would be without the guard.
func (g guard) removeFrom(root string) (string, error) {
	source, err := os.ReadFile(filepath.Join(root, g.file))
	if err != nil {
		return "", fmt.Errorf("%s: %w", g.name, err)
	}
	if found := strings.Count(string(source), g.text); found != 1 {
		return "", fmt.Errorf("%s: %s has %q %d times, not once; bring internal/testkit/guards/list.go up to date", g.name, g.file, g.text, found)
	}
	return strings.Replace(string(source), g.text, g.without, 1), nil
}
