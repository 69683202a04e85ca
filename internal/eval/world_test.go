//go:build eval

package eval

import (
	"database/sql"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
	_ "time/tzdata" // the machine may have no zone files

	"go.yaml.in/yaml/v3"
	_ "modernc.org/sqlite"

	"lull/internal/testkit/faketelegram"
)

const (
	quietWindow = 100 * time.Millisecond
	zoneName    = "Europe/Madrid" // not UTC, so that a model that answers in UTC fails
	personName  = "Sam"           // the same in each chat, so that the server's cache keeps the system prompt

	// patience bounds each wait. A small machine can take minutes over a turn with several tool rounds.
	patience = 20 * time.Minute
)

// world is one running lull, with a fake Telegram before it and the proxy behind it.
type world struct {
	t        *testing.T
	telegram *faketelegram.Server
	proxy    *proxy
	database *sql.DB
	zone     *time.Location
	logPath  string
	exited   chan struct{}
	chats    int64
}

// variant is the settings in which the cases, the speed test and the voice test differ.
type variant struct {
	maxTokens int
	crossed   string
	noTools   bool
}

func startWorld(t *testing.T, s server, v variant) *world {
	t.Helper()
	home := t.TempDir()
	zone, err := time.LoadLocation(zoneName)
	must(t, err)
	w := &world{
		t: t, telegram: faketelegram.New(t), proxy: startProxy(t, s.url), zone: zone,
		logPath: filepath.Join(home, "lull.log"), exited: make(chan struct{}),
	}
	databasePath := filepath.Join(home, "lull.db")
	configPath := filepath.Join(home, "lull.yaml")
	must(t, os.WriteFile(configPath, w.configuration(s, v, databasePath), 0o600))
	w.launch(home, configPath)
	w.await("lull to listen", func() bool { return len(w.telegram.Calls("getUpdates")) > 0 })

	w.database, err = sql.Open("sqlite", "file:"+databasePath+"?mode=ro&_pragma=busy_timeout(10000)")
	must(t, err)
	t.Cleanup(func() { _ = w.database.Close() })
	return w
}

func (w *world) configuration(s server, v variant, databasePath string) []byte {
	model := map[string]any{"base_url": w.proxy.url, "temperature": 0, "max_tokens": v.maxTokens}
	maps.Copy(model, s.settings)
	tools := map[string]any{"private_hosts": []string{"127.0.0.1"}} // where the cases' pages are
	if v.noTools {
		tools["builtin"] = []string{}
	}
	source, err := yaml.Marshal(map[string]any{
		"model":    model,
		"database": databasePath,
		"timezone": zoneName,
		"telegram": map[string]any{"token": faketelegram.Token, "api_url": w.telegram.URL, "allow": "everyone", "send_rate": 0},
		"debounce": map[string]any{"quiet": quietWindow.String(), "crossed": v.crossed},
		"tools":    tools,
		"retry":    map[string]any{"schedule": []string{}}, // a call that fails must not hold up the run
		"admin":    map[string]any{"listen": ""},
	})
	must(w.t, err)
	return source
}

func (w *world) launch(home, configPath string) {
	binary := os.Getenv("LULL_EVAL_BINARY")
	if binary == "" {
		w.t.Fatal("LULL_EVAL_BINARY names no binary; run make eval")
	}
	log, err := os.Create(w.logPath)
	must(w.t, err)
	lull := exec.Command(binary, "run", "--config", configPath)
	lull.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")} // the path leads to opusenc
	lull.Stdout, lull.Stderr = log, log
	must(w.t, lull.Start())
	go func() {
		_ = lull.Wait() // await reports an early end
		_ = log.Close()
		close(w.exited)
	}()
	w.t.Cleanup(func() {
		_ = lull.Process.Kill() // it may have exited already
		<-w.exited
	})
}

// await looks often at first and then less, to leave the processor to a model on the same machine.
func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for began := time.Now(); !done(); {
		waited := time.Since(began)
		select {
		case <-w.exited:
			w.t.Fatalf("lull exited during the wait for %s:\n%s", what, w.log())
		case <-time.After(min(5*time.Millisecond+waited/20, 250*time.Millisecond)):
		}
		if waited > patience {
			w.t.Fatalf("gave up waiting for %s:\n%s", what, w.log())
		}
	}
}

func (w *world) log() []byte {
	log, err := os.ReadFile(w.logPath)
	must(w.t, err)
	return log
}

// column returns the one column that a query of lull's database selects.
func (w *world) column(query string, arguments ...any) (values []string) {
	w.t.Helper()
	rows, err := w.database.Query(query, arguments...)
	must(w.t, err)
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var value string
		must(w.t, rows.Scan(&value))
		values = append(values, value)
	}
	must(w.t, rows.Err())
	return values
}
