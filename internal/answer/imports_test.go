package answer_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAnsweringDoesNotDependOnTheStore(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skip("the go command is not installed")
	}
	for _, name := range []string{"answer", "models", "prompt", "tool"} {
		output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "lull/internal/"+name).CombinedOutput()
		dependencies := strings.Fields(string(output))
		if err != nil || !slices.Contains(dependencies, "lull/bot/contract") {
			t.Fatalf("go list: %v\n%s", err, output)
		}
		if slices.Contains(dependencies, "lull/store") {
			t.Errorf("%s depends on lull/store", name)
		}
	}
}
