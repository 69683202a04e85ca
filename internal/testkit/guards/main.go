// Command guards removes each of lull's guards in turn, and expects the
// simulation to fail. It builds through an overlay, so no file of the project changes.
//
//	go run ./internal/testkit/guards [-seeds N] [GUARD...]
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timePerSeed is generous: it only ends a simulation that a missing guard has left spinning.
const timePerSeed = 6 * time.Second

func main() {
	seeds := flag.Int("seeds", 100, "how many seeds to play without each guard")
	flag.Parse()
	if err := run(flag.Args(), *seeds); err != nil {
		fmt.Fprintln(os.Stderr, "guards:", err)
		os.Exit(1)
	}
}

func run(names []string, seeds int) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	for _, g := range chosen {
		if _, err := g.removeFrom("."); err != nil {
			return err
		}
	}
	// A seed that fails anyway would seem to catch every guard.
	failed, err := simulate(seeds)
	if err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%d seeds fail with every guard in place", failed)
	}
	var missed []error
	for _, g := range chosen {
		caught, err := simulateWithout(g, seeds)
		if err != nil {
			return fmt.Errorf("%s: %w", g.name, err)
		}
		fmt.Printf("%-18s caught by %3d of %d seeds\n", g.name, caught, seeds)
		if needed := g.seedsNeeded(seeds); caught < needed {
			missed = append(missed, fmt.Errorf("%s was caught by %d seeds, and needs %d", g.name, caught, needed))
		}
	}
	return errors.Join(missed...)
}

func choose(names []string) (chosen []guard, _ error) {
	if len(names) == 0 {
		return guards, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(guards, func(g guard) bool { return g.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no guard %q; internal/testkit/guards/list.go lists them", name)
		}
		chosen = append(chosen, guards[i])
	}
	return chosen, nil
}

func simulateWithout(g guard, seeds int) (failed int, err error) {
	source, err := g.removeFrom(".")
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "lull-guards")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	changed, overlay := filepath.Join(dir, "changed.go"), filepath.Join(dir, "overlay.json")
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {g.file: changed}}) // strings cannot fail
	if err := errors.Join(os.WriteFile(changed, []byte(source), 0o600), os.WriteFile(overlay, replacements, 0o600)); err != nil {
		return 0, err
	}
	return simulate(seeds, "-overlay="+overlay)
}

// simulate returns how many seeds failed.
func simulate(seeds int, buildFlags ...string) (failed int, _ error) {
	limit := time.Minute + time.Duration(seeds)*timePerSeed
	arguments := slices.Concat([]string{"test", "-vet=off", "-count=1", "-timeout=" + limit.String()}, buildFlags,
		[]string{"./bot", "-run=^TestSimulation$", fmt.Sprint("-seeds=", seeds)})
	output, err := exec.Command("go", arguments...).CombinedOutput()
	return failedSeeds(string(output), err)
}

// failedSeeds takes no other failure for a catch: a build that breaks proves nothing.
func failedSeeds(output string, exit error) (failed int, _ error) {
	for line := range strings.Lines(output) {
		if strings.Contains(line, "--- FAIL: TestSimulation/") && strings.Contains(line, "/seed") {
			failed++
		}
	}
	if exit != nil && (failed == 0 || strings.Contains(output, "\npanic: ")) {
		return 0, fmt.Errorf("the simulation did not run to its end: %w\n%.4000s", exit, output)
	}
	return failed, nil
}
