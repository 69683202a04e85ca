package cli

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"lull/internal/config"
)

// TestMediaScripts adds $MEDIA, a server that speaks as Piper does and lists a picture model.
func TestMediaScripts(t *testing.T) {
	if _, err := exec.LookPath("opusenc"); err != nil && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skip("opusenc is not installed")
	}
	speak := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(append([]byte(silentWAV), make([]byte, wavBytes)...))
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /synthesize", speak)
	routes.HandleFunc("POST /v1/audio/speech", speak)
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		if key := r.Header.Get("Authorization"); key != "" && key != "Bearer right-secret" {
			http.Error(w, key, http.StatusUnauthorized)
			return
		}
		_, _ = w.Write([]byte(`{"data":[{"id":"flux"}]}`))
	})
	routes.HandleFunc("/v1/images/", func(http.ResponseWriter, *http.Request) { t.Error("a check asked for a picture") })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/media", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("MEDIA", server.URL)
			return setUpScript(env)
		},
		Cmds: map[string]func(script, bool, []string){"exits": command(exits), "write": command(write), "model": command(steerModel)},
	})
}

func TestTheBotGetsOnlyTheMediaThatIsConfigured(t *testing.T) {
	for source, isOn := range map[string]bool{"": false, "model: {speech.base_url: 'http://127.0.0.1:1', images.name: auto}": true} {
		cfg, err := config.LoadText(source + "\nlimits.pictures_per_day: 3\ndatabase: " + t.TempDir() + "/lull.db")
		if err != nil {
			t.Fatal(err)
		}
		db, err := openStore(cfg)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = db.Close() })
		options, kit := botOptions(cfg, db, nil, new(modelPools)), toolbox{}.kit(cfg)
		if (options.Speaker != nil) != isOn || (kit.Painter != nil) != isOn || options.Limits.PicturesPerDay != 3 {
			t.Errorf("%q gave the speaker %v, the painter %v and the limits %+v", source, options.Speaker, kit.Painter, options.Limits)
		}
	}
}
