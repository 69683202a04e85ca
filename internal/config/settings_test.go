package config

import (
	"encoding/json"
	"slices"
	"testing"
	"time"
)

func TestToolAndModelKeysRefused(t *testing.T) {
	isolate(t)
	expectRefusals(t, map[string]string{
		"timezone: Madrid":                     "IANA name",
		"timezone: Local":                      "IANA name",
		"language: tlh":                        "en, es, pt",
		"debounce.crossed: drop":               "replace or keep",
		"model.context_tokens: 1024":           "leaves no room",
		"model.reasoning_effort: very high":    "one word",
		"model.extra: top_p":                   "names with their values",
		"model.extra:\n  a: 1\n  stream: true": "line 3: model.extra: lull decides the field stream",
		"model: {api: responses, reasoning_effort: high, extra: {reasoning: {summary: auto}}}": "move it there, as effort",

		"model.extra: {messages: []}":            "lull decides the field messages",
		"model.extra: {max_tokens: 5}":           "set model.max_tokens",
		"model.extra: {top_p:0.9}":               "a space after the colon",
		"model.extra: {a: 1, a: 2}":              "already set",
		"model.extra: {a: .nan}":                 "cannot be sent as JSON",
		"model.extra: {a: &a [*a]}":              "cannot be sent as JSON",
		"model.extra.top_p: 1":                   "cannot be joined by dots",
		"tools.builtin: [search]":                "turned on by tools.search",
		"tools.search.api_key: S3CRET":           "add kind",
		"tools:\n  search:\n    api_key: S3CRET": "line 2: tools.search: add kind",
		"tools.search.kind: searxng":             "needs tools.search.url",
		"tools.search.kind: brave":               "needs tools.search.api_key",
		"tools.private_hosts: nas:80":            "without http://, a port",
		"tools.private_hosts: 10.0.0.0/8":        "or a range",
		"tools.max_steps: 0":                     "at least 1",
	})
}

func TestZoneLanguageAndTools(t *testing.T) {
	isolate(t)
	c := mustLoad(t, "timezone: america/new york\nlanguage: pt_BR\ntools: {builtin: [Pages, memory, pages], private_hosts: [NAS.lan, '[::1]']}")
	if c.Timezone.String() != "America/New_York" || c.Language != "pt" {
		t.Errorf("the zone is %v and the language %s", c.Timezone, c.Language)
	}
	if !slices.Equal(c.Tools.Builtin, []string{"memory", "pages"}) || !slices.Equal(c.Tools.PrivateHosts, []string{"nas.lan", "::1"}) {
		t.Errorf("the tools are %+v", c.Tools)
	}
	if offered := mustLoad(t, "tools.builtin: []").Tools.Builtin; len(offered) > 0 {
		t.Errorf("an empty list offers %v", offered)
	}
	t.Setenv("TZ", "Asia/Kolkata")
	if zone := mustLoad(t, "").Timezone; zone.String() != "Asia/Kolkata" {
		t.Errorf("the machine's zone is %v", zone)
	}
}

func TestExtraBecomesJSON(t *testing.T) {
	isolate(t)
	extra := mustLoad(t, `
model:
  extra:
    top_p: 0.9
    seed: 12345678901234567
    since: 2026-01-02
    stop: [END, "1"]
    user:
    logit_bias: {50256: -100}
    chat_template_kwargs:
      enable_thinking: false
`).Model.Extra
	const want = `{"chat_template_kwargs":{"enable_thinking":false},"logit_bias":{"50256":-100},` +
		`"seed":12345678901234567,"since":"2026-01-02","stop":["END","1"],"top_p":0.9,"user":null}`
	if got, err := json.Marshal(extra); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestDeadlineLeavesRoomForALongTimeout(t *testing.T) {
	isolate(t)
	for source, want := range map[string]time.Duration{
		"timeout: 1s": 20 * time.Minute, "timeout: 30m": 2 * time.Hour, "timeout: 36500d": century, "timeout: 30m, deadline: 1m": time.Minute,
	} {
		if got := mustLoad(t, "model: {"+source+"}").Model.Deadline; got != want {
			t.Errorf("%s: the deadline is %v, want %v", source, got, want)
		}
	}
}

func TestPromptTokens(t *testing.T) {
	isolate(t)
	for source, want := range map[string][2]int{
		"": {0, 3072}, "max_tokens: 96": {96, 4000}, "context_tokens: 2000": {0, 976},
	} {
		m := mustLoad(t, "model: {"+source+"}").Model
		if got := [2]int{m.MaxTokens, m.AssumedContext() - m.ReplyTokens()}; got != want {
			t.Errorf("%q: the cap and the prompt's room are %v, want %v", source, got, want)
		}
	}
}

func TestTranscribes(t *testing.T) {
	isolate(t)
	for _, test := range []struct {
		model, name string
		on          bool
	}{
		{"api_key: k", "", false},
		{"transcription: {base_url: " + OpenAIURL + ", api_key: k}", "", false},
		{"api_key: k, transcription.name: whisper-1", "whisper-1", true},
		{"api_key: k, transcription.name: auto", "", true},
		{"transcription.name: auto", "auto", true}, // another server may have a model of that name
	} {
		m := mustLoad(t, "model: {"+test.model+"}").Model
		if m.Transcribes() != test.on || m.Transcription.Name != test.name {
			t.Errorf("%s: on is %v, and the name is %q", test.model, m.Transcribes(), m.Transcription.Name)
		}
	}
}

func TestNeedsRestart(t *testing.T) {
	isolate(t)
	running := mustLoad(t, "")
	for key, text := range map[string]string{
		"database": "a.db", "lease.ttl": "1s", "admin.listen": "", "admin.token": "t", "log.format": "json",
		"telegram.token": "1:a", "telegram.api_url": "http://a", "telegram.drafts": "true", "telegram.send_rate": "1",
		"discord.token": "a.b", "discord.api_url": "http://a", "discord.catch_up": "1h",
	} {
		if got := running.NeedsRestart(mustLoad(t, key+": "+text)); !slices.Equal(got, []string{key}) {
			t.Errorf("a new %s gave %v", key, got)
		}
	}
	next := mustLoad(t, "log.level: debug\ndiscord.drafts: true\ntelegram.allow: 7\nmodel.name: m\nmcpServers: {a: {command: a}}")
	if got := running.NeedsRestart(next); got != nil {
		t.Errorf("keys that a reload applies gave %v", got)
	}
}
