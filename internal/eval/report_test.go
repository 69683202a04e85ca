//go:build eval

package eval

import (
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
)

type result struct {
	evalCase
	outcome
	fault string
}

func (r result) print(showHeldOut bool) {
	verdict, part := "pass", ""
	if r.fault != "" {
		verdict = "FAIL"
	}
	if r.heldOut {
		part = " (held out)"
	}
	fmt.Printf("%s %s%s", verdict, r.id(), part)
	if r.fault != "" && (!r.heldOut || showHeldOut) {
		fmt.Printf(": %s%s", r.fault, r.evidence())
	}
	fmt.Println()
}

func (o outcome) evidence() string {
	return listed("sent", o.sent) + listed("calls", o.calls) + listed("facts", o.facts) +
		listed("reminders", o.reminders) + listed("errors", o.failures)
}

func listed[Item any](label string, items []Item) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf("; %s %.200q", label, any(items))
}

// score counts the cases of which something is true.
type score struct{ yes, all int }

func (s *score) add(yes bool) {
	s.all++
	if yes {
		s.yes++
	}
}

func (s score) String() string { return fmt.Sprintf("%d/%d", s.yes, s.all) }

func printScores(results []result) {
	var kinds []string
	for _, r := range results {
		kinds = append(kinds, r.kind)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nkind\ttuning\theld out\toffered a mark")
	for _, kind := range append(slices.Compact(kinds), "all") {
		var tuning, heldOut, offered score
		for _, r := range results {
			if kind != r.kind && kind != "all" {
				continue
			}
			offered.add(r.offered)
			if r.heldOut {
				heldOut.add(r.fault == "")
			} else {
				tuning.add(r.fault == "")
			}
		}
		fmt.Fprintf(table, "%s\t%v\t%v\t%v\n", kind, tuning, heldOut, offered)
	}
	_ = table.Flush() // there is nowhere else to report to
}
