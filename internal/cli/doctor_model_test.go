package cli

import (
	"strings"
	"testing"

	"lull/bot/failure"
	"lull/internal/config"
	"lull/internal/llm"
	"lull/internal/testkit/fakemodel"
)

func TestDoctorWarnsOfAShutdown(t *testing.T) {
	server := fakemodel.Start(t)
	server.SetModels("old", "new")
	server.SetShutdown("old", "2999-01-14")
	for name, fix := range map[string]string{"old": "set model.name to another", "": "lull will then choose", "new": ""} {
		got := checkModel(t.Context(), &config.Config{}, "model", config.Endpoint{BaseURL: server.URL, Name: name})
		warned := strings.HasPrefix(got.Detail, "old at ") && strings.HasSuffix(got.Detail, "its shutdown date is 2999-01-14")
		if got.Failed || warned != (fix != "") || !strings.HasPrefix(got.Fix, fix) {
			t.Errorf("%q: %+v", name, got)
		}
	}
}

func TestDoctorExplainsALocalName(t *testing.T) {
	fault := &failure.Error{Class: failure.Retryable, Summary: "lookup desktop.local: no such host; " + llm.LocalNameHint}
	if fix := modelFix("model", fault, false); !strings.Contains(fix, "IP address in model.base_url") {
		t.Error(fix)
	}
}
