package crash

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The test runs itself again as the process that panics.
func TestPanicCleansUpAndExits70(t *testing.T) {
	if mode := os.Getenv("CLEAN_UP"); mode != "" {
		OnPanic(func() {
			fmt.Println("cleaning up")
			switch mode {
			case "hangs":
				select {}
			case "panics":
				panic("again")
			}
		})
		go Guarded(func() { panic("a bug") })()
		select {}
	}
	for _, mode := range []string{"works", "hangs", "panics"} {
		cmd := exec.Command(os.Args[0], "-test.run", t.Name())
		cmd.Env = append(os.Environ(), "CLEAN_UP="+mode)
		output, _ := cmd.CombinedOutput()
		for _, want := range []string{"a bug", "crash_test.go", "cleaning up"} {
			if status := cmd.ProcessState.ExitCode(); status != ExitStatus || !strings.Contains(string(output), want) {
				t.Errorf("clean-up %s: status %d, output %s", mode, status, output)
			}
		}
	}
}
