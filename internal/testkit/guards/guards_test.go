package main

import (
	"errors"
	"strings"
	"testing"
)

const projectRoot = "../../.."

func TestEveryGuardIsStillInTheSource(t *testing.T) {
	for _, g := range guards {
		if _, err := g.removeFrom(projectRoot); err != nil {
			t.Error(err)
		}
	}
}

func TestGuardThatIsGoneOrAmbiguousIsAnError(t *testing.T) {
	for _, text := range []string{"no such text", "tx."} {
		_, err := guard{name: "lost", file: "store/leases.go", text: text}.removeFrom(projectRoot)
		if err == nil || !strings.Contains(err.Error(), "not once") {
			t.Errorf("removing %q gave %v", text, err)
		}
	}
}

func TestEveryGuardNeedsATenthOfTheSeeds(t *testing.T) {
	for _, tc := range []struct{ percent, seeds, want int }{{0, 100, 10}, {20, 100, 20}, {0, 250, 25}, {0, 5, 1}} {
		if got := (guard{percent: tc.percent}).seedsNeeded(tc.seeds); got != tc.want {
			t.Errorf("%+v: it needs %d", tc, got)
		}
	}
}

func TestOnlyFailedSeedsCountAsCatches(t *testing.T) {
	const oneSeed = "--- FAIL: TestSimulation (0s)\n    --- FAIL: TestSimulation/lane2 (1s)\n        --- FAIL: TestSimulation/lane2/seed7 (1s)\n"
	exit := errors.New("exit status 1")
	if failed, err := failedSeeds(oneSeed, exit); failed != 1 || err != nil {
		t.Errorf("one failed seed gave %d, %v", failed, err)
	}
	for _, output := range []string{"FAIL lull/bot [build failed]\n", oneSeed + "panic: test timed out\n"} {
		if _, err := failedSeeds(output, exit); err == nil {
			t.Errorf("%q counted as a result", output)
		}
	}
}
