//go:build eval

package eval

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// server is the model under test.
type server struct {
	url      string
	settings map[string]any // for lull's model section
}

func serverFromEnvironment(t *testing.T) server {
	t.Helper()
	s := server{url: os.Getenv("LULL_EVAL_URL"), settings: map[string]any{}}
	if s.url == "" {
		t.Fatal("set LULL_EVAL_URL to a model server's base URL, such as http://127.0.0.1:8080/v1")
	}
	if name := os.Getenv("LULL_EVAL_MODEL"); name != "" {
		s.settings["name"] = name
	}
	if key := os.Getenv("LULL_EVAL_KEY"); key != "" {
		s.settings["api_key"] = key
	}
	var extra map[string]any
	if err := yaml.Unmarshal([]byte(os.Getenv("LULL_EVAL_YAML")), &extra); err != nil {
		t.Fatalf("LULL_EVAL_YAML: %v", err)
	}
	maps.Copy(s.settings, extra)
	return s
}

// chosenCases leaves out what the environment does not ask for.
func chosenCases(t *testing.T) []evalCase {
	t.Helper()
	only := strings.Fields(os.Getenv("LULL_EVAL_ONLY"))
	cases := slices.DeleteFunc(loadCases(t), func(c evalCase) bool {
		named := len(only) == 0 || slices.Contains(only, c.kind) || slices.Contains(only, c.id())
		return !named || c.heldOut && heldOutMode(t) == "skip"
	})
	if len(cases) == 0 {
		t.Fatal("LULL_EVAL_ONLY and LULL_EVAL_HELD_OUT leave no case to run")
	}
	return cases
}

func heldOutMode(t *testing.T) string {
	t.Helper()
	mode := os.Getenv("LULL_EVAL_HELD_OUT")
	if !slices.Contains([]string{"", "skip", "show"}, mode) {
		t.Fatalf("LULL_EVAL_HELD_OUT is %q; write skip or show", mode)
	}
	return mode
}
