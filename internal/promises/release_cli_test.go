//go:build unix

package promises

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

// lull returns a command that sees this configuration, and nothing of the machine's.
func (s *survey) lull(configuration string, args ...string) *exec.Cmd {
	home := s.TempDir()
	path := filepath.Join(home, "lull.yaml")
	must(s.T, os.WriteFile(path, []byte(configuration), 0o600))
	command := exec.CommandContext(s.Context(), s.binary, args...)
	command.Env = []string{"HOME=" + home, "LULL_CONFIG=" + path}
	return command
}

// withFakes is a configuration in which every server is a fake.
func (s *survey) withFakes(database string) string {
	return fmt.Sprintf("database: %q\ntelegram: {token: %q, api_url: %q}\nmodel: {base_url: %q}\nadmin: {listen: '127.0.0.1:0'}\n",
		database, faketelegram.Token, faketelegram.New(s.T).URL, fakemodel.Start(s.T).URL)
}

// commands reads a command's help, and then that of each command below it.
func (s *survey) commands(command string) {
	help, err := s.lull("", append(strings.Fields(command)[1:], "--help")...).Output()
	must(s.T, err)
	s.note("command %s", command)
	flags := regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)
	for _, match := range flags.FindAllStringSubmatch(string(help), -1) {
		short, long, value := match[1], match[2], ""
		if match[3] != "" {
			value = " VALUE"
		}
		s.note("flag %s %s%s", command, long, value)
		if short != "" {
			s.note("flag %s %s for %s", command, short, long)
		}
	}
	_, below, _ := strings.Cut(string(help), "\nAvailable Commands:\n")
	below, _, _ = strings.Cut(below, "\n\n")
	for line := range strings.Lines(below) {
		s.commands(command + " " + strings.Fields(line)[0])
	}
}

// keys tries each promised setting or, for a new release, each of the
// example's, which the tests of package config keep complete.
func (s *survey) keys() {
	settings := s.promisedOf("key")
	if s.promised == nil {
		var example map[string]any
		must(s.T, yaml.Unmarshal([]byte(s.read("config.example.yaml")["config.example.yaml"]), &example))
		settings = s.settings("", example)
		// The items of these lists have keys too.
		for _, list := range []string{"model.fallback", "model.choices"} {
			settings = append(settings, list+`: ["a", {"name": "b", "base_url": "http://127.0.0.1/v1", "api_key": "c"}, {"name": "d", "api_key_file": ""}]`)
		}
	}
	for _, setting := range settings {
		if output, err := s.lull(setting, "dlq", "list").CombinedOutput(); err != nil {
			s.Errorf("%s: %s", setting, output)
		} else {
			s.note("key %s", setting)
		}
	}
}

// settings returns one line of YAML for each value in a section.
func (s *survey) settings(prefix string, section map[string]any) (lines []string) {
	for key, value := range section {
		if inner, ok := value.(map[string]any); ok && len(inner) > 0 {
			lines = append(lines, s.settings(prefix+key+".", inner)...)
			continue
		}
		text, err := json.Marshal(value)
		must(s.T, err)
		lines = append(lines, fmt.Sprintf("%s%s: %s", prefix, key, text))
	}
	return lines
}

// commandJSON runs each command that has --json.
func (s *survey) commandJSON() {
	configuration := s.withFakes(format1.copy(s.T)) // so that every list has an item
	for _, fact := range slices.Clone(s.facts) {
		command, isFlag := strings.CutPrefix(fact, "flag lull ")
		command, isJSON := strings.CutSuffix(command, " --json")
		if !isFlag || !isJSON {
			continue
		}
		args := append(strings.Fields(command), "--json")
		if command == "dlq show" {
			args = append(args, "1")
		}
		output, _ := s.lull(configuration, args...).Output() // doctor may find fault with the machine, and still prints its fields
		s.jsonFields("lull "+command, output)
	}
}

func (s *survey) jsonFields(source string, document []byte) {
	var value any
	if err := json.Unmarshal(document, &value); err != nil {
		s.Errorf("%s gave %q: %v", source, document, err)
	}
	s.jsonValue(source+" $", value)
}

func (s *survey) jsonValue(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		s.note("json %s object", path)
		for key, field := range value {
			s.jsonValue(path+"."+key, field)
		}
	case []any:
		s.note("json %s array", path)
		for _, item := range value {
			s.jsonValue(path+"[]", item)
		}
	case float64:
		s.note("json %s number", path)
	default:
		s.note("json %s %T", path, value)
	}
}
