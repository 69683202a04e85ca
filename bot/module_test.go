package bot_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// The examples are copied into a module of their own, where no internal package can be imported.
func TestExamplesRunInAnotherModule(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("go"); err != nil && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skip("the go command is not installed")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	read := func(path string) string {
		content, err := os.ReadFile(path)
		must(err)
		return string(content)
	}
	root, err := filepath.Abs("..")
	must(err)

	// With lull's own requirements, all that the build needs is in the module cache already.
	module := strings.Replace(read("../go.mod"), "module lull", "module example.com/small", 1)
	module += "\nrequire lull v0.0.0\nreplace lull => " + strconv.Quote(root) + "\n"
	dir := t.TempDir()
	for name, content := range map[string]string{"go.mod": module, "go.sum": read("../go.sum"), "example_test.go": read("example_test.go")} {
		must(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}

	run := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-timeout=1m")
	run.Dir, run.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-mod=readonly")
	output, err := run.CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: Example ") {
		t.Errorf("go test: %v\n%s", err, output)
	}
}
