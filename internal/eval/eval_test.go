//go:build eval

package eval

import (
	"fmt"
	"testing"
)

// reactionsPerLoss is how many reactions there must be for each that loses its answer.
const reactionsPerLoss = 25

// forCases leaves room for a tool call or a few sentences.
var forCases = variant{maxTokens: 96, crossed: "replace"}

func TestCases(t *testing.T) {
	cases := chosenCases(t)
	w := startWorld(t, serverFromEnvironment(t), forCases)
	var results []result
	for _, c := range cases {
		r := w.judge(c)
		r.print(heldOutMode(t) == "show")
		results = append(results, r)
	}
	printScores(results)
	checkReactions(t, results)
}

func (w *world) judge(c evalCase) result {
	o := w.play(c)
	if c.Crosses && !o.offered {
		w.t.Errorf("%s tests nothing, because lull did not offer the model a mark", c.id())
	}
	return result{c, o, c.Want.fault(o)}
}

// checkReactions counts an unanswered reaction as lost too, or a server that is down would pass.
func checkReactions(t *testing.T, results []result) {
	var lost, removed score
	for _, r := range results {
		if r.kind == "reaction" {
			lost.add(r.replaced || len(r.answers) == 0)
			removed.add(r.replaced)
		}
	}
	if lost.all == 0 {
		return
	}
	fmt.Printf("\nReactions that lost an answer: %v (%d had the first reply removed, and %d got no second one).\n", lost, removed.yes, lost.yes-removed.yes)
	if lost.yes*reactionsPerLoss > max(lost.all, reactionsPerLoss) {
		t.Errorf("more than 1 reaction in %d lost its answer", reactionsPerLoss)
	}
}
