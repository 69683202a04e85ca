package config

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// isolate gives the test an empty home, working folder and environment, and returns the folder.
func isolate(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	t.Chdir(home)
	for name := range strings.FieldsSeq(`LULL_CONFIG LULL_MODEL TELEGRAM_BOT_TOKEN DISCORD_BOT_TOKEN
		OPENAI_API_KEY OPENAI_BASE_URL STATE_DIRECTORY XDG_STATE_HOME XDG_CONFIG_HOME`) {
		t.Setenv(name, "")
	}
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "LocalAppData"} {
		t.Setenv(name, home)
	}
	installed := systemPath
	systemPath = filepath.Join(home, "etc", fileName)
	t.Cleanup(func() { systemPath = installed })
	return home
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func mustLoad(t *testing.T, source string) *Config {
	t.Helper()
	write(t, fileName, source)
	c, err := Load("")
	if err != nil {
		t.Fatalf("%q: %v", source, err)
	}
	return c
}

func TestExampleAndManualAreComplete(t *testing.T) {
	example, exampleErr := os.ReadFile("../../config.example.yaml")
	manual, manualErr := os.ReadFile("../../docs/configuration.md")
	l := newLoader()
	if err := errors.Join(exampleErr, manualErr, l.parse(example)); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(l.Config, defaults()) {
		t.Errorf("the example gives\n%+v, the defaults are\n%+v", l.Config, defaults())
	}
	for _, key := range []string{"command", "args", "env", "url", "headers", "allow", "tools", "read_only", "confirm", "trust_results", "disabled"} {
		if !strings.Contains(string(example), "#    "+key+":") || !strings.Contains(string(manual), "`"+key+"`") {
			t.Errorf("the example or the manual lacks a server's %s", key)
		}
	}
	for key := range l.keys() {
		if l.lines[key] == 0 {
			t.Errorf("the example lacks %s", key)
		}
		if !strings.Contains(string(manual), "`"+key+"`") {
			t.Errorf("the manual lacks %s", key)
		}
	}
}

func TestAccepted(t *testing.T) {
	isolate(t)
	quiet := func(c *Config) { c.Debounce.Quiet = 2 * time.Second }
	for source, change := range map[string]func(*Config){
		"\ufeffdebounce:\r\n  quiet: 2s\r\n":                   quiet,
		"{\n\t\"debounce\": {\n\t\t\"quiet\":\"2s\"\n\t}\n}\n": quiet,
		"---\ndebounce.quiet: 2 s\n---\n":                      quiet,
		"telegram:\nmodel:\n  timeout: ~\n  fallback:\n":       func(*Config) {},
		"debounce: {quiet: 40s}":                               func(c *Config) { c.Debounce.Quiet, c.Debounce.MaxWait = 40*time.Second, 40*time.Second },
		"debounce: {max_wait: 1s}":                             func(c *Config) { c.Debounce.Quiet, c.Debounce.MaxWait = time.Second, time.Second },
		"debounce: {head_start: Yes, max_restarts: 0}":         func(c *Config) { c.Debounce.HeadStart, c.Debounce.MaxRestarts = true, 0 },
		"retention.history: 1.5d 1h":                           func(c *Config) { c.Retention.History = 37 * time.Hour },
		"discord.catch_up: 0":                                  func(c *Config) { c.Discord.CatchUp = 0 },
		"retry.schedule: []":                                   func(c *Config) { c.Retry.Schedule = nil },
		"groups.context: 010":                                  func(c *Config) { c.Groups.Context = 10 },
		"discord.owners: 18446744073709551615":                 func(c *Config) { c.Discord.Owners = []string{"18446744073709551615"} },
		"telegram.allow: [-100123, '7', Everyone]":             func(c *Config) { c.Telegram.Allow = []string{"-100123", "7", Everyone} },
		"telegram: {owners: &us [7], allow: *us}":              func(c *Config) { c.Telegram.Owners, c.Telegram.Allow = []string{"7"}, []string{"7"} },
		"telegram.token: ' 42:a-b_C '":                         func(c *Config) { c.Telegram.Token = "42:a-b_C" },
		"discord.token: Bot a.b.c":                             func(c *Config) { c.Discord.Token = "a.b.c" },
		"discord.api_url: http://localhost:81/":                func(c *Config) { c.Discord.APIURL = "http://localhost:81" },
		"model: {temperature: 0, system_prompt: ''}":           func(c *Config) { c.Model.Temperature, c.Model.SystemPrompt = new(0.0), "" },
		`{"model": {"system_prompt": "\ud83d\ude00 \"\\u"}}`:   func(c *Config) { c.Model.SystemPrompt = `😀 "\u` },
		"admin:\n  listen:\n":                                  func(c *Config) { c.Admin.Listen = "" },
		"admin: {listen: ':80', token: t}":                     func(c *Config) { c.Admin.Listen, c.Admin.Token = ":80", "t" },
		"log: {level: WARNING, format: JSON}":                  func(c *Config) { c.Log = Log{slog.LevelWarn, "json"} },
	} {
		want := mustLoad(t, "")
		change(want)
		if got := mustLoad(t, source); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", source, got, want)
		}
	}
}

func TestRefused(t *testing.T) {
	isolate(t)
	write(t, "empty", "\n")
	expectRefusals(t, map[string]string{
		"debounce:\n  quite: 1s":                      "line 2: debounce.quite: unknown key; did you mean debounce.quiet?",
		"debounce:\nquiet: 1s":                        "line 2: quiet: unknown key; did you mean debounce.quiet?",
		"Telegram:\n  token: 1:S3CRET":                "line 1: Telegram: unknown key; did you mean telegram?",
		"model.fallback:\n- naim: x":                  "line 2: model.fallback[0].naim: unknown key",
		"telegram:\n  1:S3CRET: x":                    "line 2: telegram: unknown key",
		"telegram: 1:S3CRET":                          "line 1: telegram: expected `key: value`",
		"telegram:\n  token:1:S3CRET":                 "line 2: telegram: put a space after the colon",
		"telegram:\n  token:1:S3CRET\n  drafts: true": "line 2: put a space after the colon",
		"telegram: {token:S3CRET}":                    "line 1: telegram: put a space after the colon",
		"model.fallback:\n- api_key:S3CRET":           "line 2: model.fallback: write each model",
		"telegram:\n\ttoken: 1:S3CRET":                "line 2: indent with spaces",
		"telegram:\n\u00a0\u00a0token: 1:S3CRET":      "non-breaking",
		"telegram.token: “1:S3CRET”":                  "curly quotes",
		"telegram.token: S3CRET":                      "line 1: telegram.token: not a Telegram bot token",
		"telegram.token: \"1:S3CRET":                  "not valid YAML",
		"telegram.token_file: 1:S3CRET":               "telegram.token_file: cannot read the file",
		"telegram.token_file: empty":                  "the file is empty",
		"discord.token: 1234":                         "an ID, not a token",
		"model.api_key: *S3CRET":                      "starts with *",
		"model.api_key: !S3CRET x":                    "starts with !",
		"model.api_key: ${S3CRET}":                    "not expanded",
		"model.api_key: Bearer S3CRET":                "has a space",
		"admin: {token: a, token_file: lull.yaml}":    "both set",
		"model.base_url: https://me:S3CRET@host/v1":   "leave out any user name",
		"model.base_url: localhost:11434":             "starts with http://",
		"telegram.api_url: https://host/botS3CRET":    "without a path",
		"telegram:\n  allow: [@ann]":                  "line 2: write numeric IDs",
		"telegram:\n  allow:\n  - 1\n  - '@ann'":      "line 4: telegram.allow: write numeric IDs",
		"telegram:\n  allow:\n    -123":               "line 3: telegram.allow: put a space after each dash",
		"telegram.allow: 1, 2":                        "as a list",
		"discord.allow: [1.2e+17]":                    "exactly as the platform shows",
		"telegram.owners: everyone":                   "cannot be an owner",
		"telegram.owners: -100":                       "belongs in telegram.allow",
		"lease:\n  ttl: 1s\nlease.ttl: 2s":            "line 3: lease.ttl: already set on line 2",
		"lease.ttl: 1s\n---\nlog.level: info":         "line 2: a second YAML document",
		"lease.ttl: 15":                               "its unit",
		"lease.ttl: 1 5s":                             "its unit",
		"lease.ttl: 1,5s":                             "with a point",
		"lease.ttl: 0":                                "at least 1ms",
		"lease.ttl: [1s]":                             "a single value",
		"retention.history: -1d":                      "at least 0s",
		"retention.history: 106752d":                  "at most 36500d",
		"discord.catch_up: 7d1s":                      "at most 7d",
		"limits.file_mb: 21":                          "at most 20",
		"limits.waiting_chars: 200,000":               "a whole number",
		"model.concurrency: 0":                        "at least 1",
		"model.temperature: nan":                      "from 0 to 2",
		"model.system_prompt: You are #1":             "drops what follows the #",
		"model.system_prompt: caf\xe9 au lait":        "save it as UTF-8",
		"database: \"C:\\Users\"":                     "single quotes",
		"model.max_tokens: 4096":                      "line 1: model.max_tokens: leaves no room",
		"model.choices: [{base_url: 'http://a'}]":     "line 1: model.choices[0]: add a name",
		"```yaml\nlease.ttl: 1s\n```":                 "line 1: remove the ```",
		"telegram.drafts: maybe":                      "true or false",
		"telegram.when_unsure: retry":                 "ask or resend",
		"debounce:\n  quiet: 5s\n  max_wait: 2s":      "line 3: debounce.max_wait: is shorter",
		"admin.listen: 8787":                          "a host and port",
		"admin.listen: 0.0.0.0:8787":                  "line 1: admin.listen: other machines",
	})
}

// expectRefusals checks that each file's message has the wanted part, and quotes no secret.
func expectRefusals(t *testing.T, wants map[string]string) {
	t.Helper()
	for source, want := range wants {
		write(t, fileName, source)
		_, err := Load("")
		refusal, ok := errors.AsType[*Error](err)
		if !ok || refusal.File != fileName || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "S3CRET") {
			t.Errorf("%q:\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestSearchOrder(t *testing.T) {
	isolate(t)
	expect := func(flag, want string) {
		t.Helper()
		if c, err := Load(flag); err != nil || c.Path != want {
			t.Fatalf("got %+v, %v; want the file %q", c, err, want)
		}
	}
	expect("", "")
	for _, path := range []string{systemPath, DefaultPath(), fileName} {
		write(t, path, "")
		expect("", path)
	}
	t.Setenv("LULL_CONFIG", "named.yaml")
	if _, err := Load(""); err == nil || !strings.HasPrefix(err.Error(), "named.yaml: cannot read") {
		t.Errorf("a missing named file gave %v", err)
	}
	write(t, "named.yaml", "")
	expect("", "named.yaml")
	expect(systemPath, systemPath)
}

func TestPathsAndSecrets(t *testing.T) {
	home := isolate(t)
	write(t, "key", "the-model-key\n")
	write(t, "conf/token", "\ufeff1:abc\r\n")
	write(t, "conf/a.yaml", "database: a.db\ntelegram.token_file: token\nmodel: {api_key_file: ~/key, choices: [b, {name: c, api_key: k}]}")
	c, err := Load("conf/a.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if c.Database != filepath.Join(home, "conf", "a.db") || !slices.Equal(c.Secrets(), []string{"the-model-key", "1:abc", "k"}) {
		t.Errorf("database %s, secrets %q", c.Database, c.Secrets())
	}
	for _, step := range [][2]string{{"XDG_STATE_HOME", "lull/lull.db"}, {"STATE_DIRECTORY", "lull.db"}} {
		t.Setenv(step[0], home)
		if got := mustLoad(t, "").Database; got != filepath.Join(home, step[1]) {
			t.Errorf("with $%s the database is %s", step[0], got)
		}
	}
}

func TestSystemFileMeansSystemState(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", isolate(t))
	write(t, systemPath, "")
	for _, folder := range []string{".", filepath.Dir(systemPath)} { // in the second it is found as ./lull.yaml
		t.Chdir(folder)
		if c, err := Load(""); err != nil || c.Database != filepath.Join(systemState, "lull.db") {
			t.Errorf("in %s: got %+v, %v", folder, c, err)
		}
	}
}

func TestTokenFromEnvironment(t *testing.T) {
	isolate(t)
	if _, ok := errors.AsType[*Error](mustLoad(t, "").RequirePlatform()); !ok {
		t.Error("no token was required")
	}
	t.Setenv("TELEGRAM_BOT_TOKEN", "1:abc\n")
	if c := mustLoad(t, ""); c.Telegram.Token != "1:abc" || c.RequirePlatform() != nil {
		t.Errorf("the token is %q", c.Telegram.Token)
	}
	t.Setenv("TELEGRAM_BOT_TOKEN", "abc")
	if _, err := Load(""); err == nil || !strings.HasPrefix(err.Error(), "$TELEGRAM_BOT_TOKEN: not a Telegram") {
		t.Errorf("a malformed token gave %v", err)
	}
	if got := mustLoad(t, "telegram.token: 2:def").Telegram.Token; got != "2:def" {
		t.Errorf("the file's token lost to %q", got)
	}
}

func TestKeysGoOnlyToTheirServer(t *testing.T) {
	isolate(t)
	const a, b = "https://a.example/v1", "https://b.example/v1"
	for _, test := range []struct {
		envKey, envURL, model string
		context               int
		want                  [][3]string // the address, name and key of the model, its fallbacks, and transcription if it is on
	}{
		{"", "", "", 4096, [][3]string{{ollamaURL, "", ""}}},
		{"env", "", "", 16384, [][3]string{{OpenAIURL, "", "env"}}},
		{"env", a + "/", "", 16384, [][3]string{{a, "", "env"}}},
		{"env", a, "base_url: " + b + "/chat/completions", 16384, [][3]string{{b, "", ""}}},
		{"env", "", "base_url: http://api.openai.com/v1", 16384, [][3]string{{"http://api.openai.com/v1", "", ""}}},
		{"env", "", "base_url: 'http://10.0.0.2', fallback: {base_url: " + OpenAIURL + "}", 4096,
			[][3]string{{"http://10.0.0.2", "", ""}, {OpenAIURL, "", "env"}}},
		{"", a, "api_key: k, fallback: ['x:1b', {base_url: " + a + "}, {base_url: " + b + "}], transcription.name: w", 16384,
			[][3]string{{a, "", "k"}, {a, "x:1b", "k"}, {a, "", "k"}, {b, "", ""}, {a, "w", "k"}}},
		{"env", a, "transcription: {name: w, base_url: " + b + "}", 16384, [][3]string{{a, "", "env"}, {b, "w", ""}}},
	} {
		t.Setenv("OPENAI_API_KEY", test.envKey)
		t.Setenv("OPENAI_BASE_URL", test.envURL)
		m := mustLoad(t, "model: {"+test.model+"}").Model
		all := append([]Endpoint{m.Endpoint}, m.Fallback...)
		if m.Transcription.IsGiven() {
			all = append(all, m.Transcription)
		}
		var got [][3]string
		for _, e := range all {
			got = append(got, [3]string{e.BaseURL, e.Name, e.APIKey})
		}
		if !slices.Equal(got, test.want) || m.AssumedContext() != test.context {
			t.Errorf("%+v: got %v and a context of %d", test, got, m.AssumedContext())
		}
	}
}

func TestLocal(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost:1": true, "[::1]:1": true, "192.168.1.2": true, "pi.local": true, "ollama:11434": true,
		"203.0.113.1": false, "local.example": false,
	} {
		if got := (Endpoint{BaseURL: "http://" + host + "/v1"}).Local(); got != want {
			t.Errorf("%s: local is %v", host, got)
		}
	}
}

func TestTheAPIAndTheHeadersStayWithTheirServer(t *testing.T) {
	isolate(t)
	const others = "fallback: [same, {base_url: 'https://b.example/v1'}, {base_url: " + OpenAIURL + "}]"
	for model, want := range map[string]string{
		"base_url: " + OpenAIURL:                                   "true , true , false , true ",
		"extra: {seed: 1}, base_url: " + OpenAIURL:                 "false , false , false , false ",
		"api: chat, base_url: " + OpenAIURL:                        "false , false , false , false ",
		"api: responses, headers: {X-Space: Bearer workspace-one}": "true Bearer workspace-one, true Bearer workspace-one, false , true ",
	} {
		cfg := mustLoad(t, "model: {"+model+", "+others+"}")
		var got []string
		for _, e := range append([]Endpoint{cfg.Model.Endpoint}, cfg.Model.Fallback...) {
			got = append(got, fmt.Sprint(cfg.Model.UsesResponses(e), " ", e.Headers["X-Space"]))
		}
		if strings.Join(got, ", ") != want || slices.Contains(cfg.Secrets(), "workspace-one") != strings.Contains(model, "headers") {
			t.Errorf("%s: got %q, with the secrets %q", model, got, cfg.Secrets())
		}
	}
}
