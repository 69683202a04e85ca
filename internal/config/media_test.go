package config

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMediaKeysRefused(t *testing.T) {
	isolate(t)
	expectRefusals(t, map[string]string{
		"model:\n  speech:\n    kind: piper":           "line 2: model.speech: add base_url",
		"model.speech.name: tts-1":                     "add base_url",
		"model.speech.voice: alloy":                    "add base_url",
		"model.speech.api_key: S3CRET":                 "add base_url",
		"model.speech.kind: espeak":                    "openai or piper",
		"model.speech.base_url: localhost:5000":        "starts with http://",
		"model.speech.base_url: /synthesize":           "starts with http://",
		`model.speech.voice: "a\nb"`:                   "on one line",
		"model.images.base_url: http://a/v1":           "model.images: add name",
		"model.images: {name: a b}":                    "without spaces",
		"model.images: {name: a, api_key_file: /none}": "cannot read the file",
		"limits.pictures_per_day: -1":                  "at least 0",
	})
}

func TestMediaIsOffByDefaultEvenOnOpenAI(t *testing.T) {
	isolate(t)
	c := mustLoad(t, "model.api_key: k")
	if c.Model.Speaks() || c.Model.Paints() || c.Limits.PicturesPerDay != 10 {
		t.Errorf("got %+v and %+v", c.Model, c.Limits)
	}
}

func TestMediaKeysGoOnlyToTheirServer(t *testing.T) {
	isolate(t)
	t.Setenv("OPENAI_API_KEY", "env")
	const a, b = "https://a.example/v1", "https://b.example/v1"
	for typed, want := range map[string][2]string{
		a: {a, "k"}, b: {b, ""}, OpenAIURL: {OpenAIURL, "env"}, "http://a.example/v1": {"http://a.example/v1", ""},
	} {
		m := mustLoad(t, "model: {base_url: "+a+", api_key: k, speech.base_url: "+typed+"/audio/speech/, "+
			"images: {name: p, base_url: "+typed+"/images/generations}}").Model
		for _, e := range []Endpoint{m.Speech.Endpoint, m.Images} {
			if got := [2]string{e.BaseURL, e.APIKey}; got != want {
				t.Errorf("%s gave %q", typed, got)
			}
		}
	}
	if e := mustLoad(t, "model: {base_url: "+a+", api_key: k, images.name: Auto}").Model.Images; e.BaseURL != a || e.APIKey != "k" || e.Name != AutoName {
		t.Errorf("pictures without a server of their own got %+v", e)
	}
}

func TestMediaKeysAreSecretsAndNeedNoRestart(t *testing.T) {
	isolate(t)
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte("from-file\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	c := mustLoad(t, "model.speech: {base_url: 'http://a', api_key: typed}\nmodel.images: {name: p, api_key_file: '"+path+"'}")
	if !slices.Equal(c.Secrets(), []string{"from-file", "typed"}) || mustLoad(t, "").NeedsRestart(c) != nil {
		t.Errorf("the secrets are %q", c.Secrets())
	}
}
