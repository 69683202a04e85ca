package cli

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"lull/internal/testkit/fakediscord"
	"lull/internal/testkit/fakemodel"
	"lull/internal/testkit/faketelegram"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"lull": func() { os.Exit(Main()) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", Setup: setUpScript, RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, errors.New("unknown condition " + name)
			}
			return os.Geteuid() == 0, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": command(exits), "set": command(set), "write": command(write), "json": command(field),
			"sql": command(runSQL), "mode": command(mode), "sigterm": command(sigterm),
			"telegram": command(steerTelegram), "model": command(steerModel), "press": command(press),
		},
	})
}

type script = *testscript.TestScript

func command(run func(script, []string)) func(script, bool, []string) {
	return func(ts script, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		run(ts, args)
	}
}

// setUpScript gives a script its own home, fakes, admin port and configuration, without tokens.
func setUpScript(env *testscript.Env) error {
	t := env.T().(testing.TB)
	telegram, discord, model := faketelegram.New(t), fakediscord.New(t), fakemodel.Start(t)
	env.Values["telegram"], env.Values["model"] = telegram, model
	refusing, free := loopbackPorts(t)
	path := filepath.Join(env.WorkDir, "settings.yaml")
	for name, value := range map[string]string{
		"HOME": filepath.Join(env.WorkDir, "home"), "LULL_CONFIG": path, "OPENAI_BASE_URL": model.URL,
		"TELEGRAM": telegram.URL, "TELEGRAM_TOKEN": faketelegram.Token,
		"DISCORD": discord.URL, "DISCORD_TOKEN": fakediscord.Token,
		"PAGE": "http://" + free, "MODEL": model.URL, "NOBODY": "http://" + refusing,
		"HTTPS_PROXY": "http://" + refusing, // no slip in a script can reach a real service
	} {
		env.Setenv(name, value)
	}
	return os.WriteFile(path, fmt.Appendf(nil,
		"database: lull.db\ntelegram.api_url: %s\ntelegram.send_rate: 0\ndiscord.api_url: %s\nadmin.listen: %s\ndebounce.quiet: 100ms\n",
		telegram.URL, discord.URL, free), 0o600)
}

// loopbackPorts returns an address that refuses connections, and one that is free.
// The first is a connection's own end, so that no other test's server is given it.
func loopbackPorts(t testing.TB) (refusing, free string) {
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = listener.Close() })
		return listener
	}
	conn, err := net.Dial("tcp", listen().Addr().String())
	spare := listen()
	if err := cmp.Or(err, spare.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String(), spare.Addr().String()
}

// exits STATUS COMMAND... is exec for a command that must fail with that status.
func exits(ts script, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, got %v", args[0], err)
	}
}

// set KEY VALUE adds a line to the configuration.
func set(ts script, args []string) {
	path := ts.Getenv("LULL_CONFIG")
	ts.Check(os.WriteFile(path, []byte(ts.ReadFile(path)+args[0]+": "+args[1]+"\n"), 0o600))
}

// write FILE TEXT takes Go's escapes in the text.
func write(ts script, args []string) {
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o600))
}

// json PATH WANT compares a field, such as 0.attempts.0.error, of the last output. A * ends a prefix.
func field(ts script, args []string) {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(args[0], ".") {
		var array []json.RawMessage
		var object map[string]json.RawMessage
		if index, err := strconv.Atoi(step); err == nil && json.Unmarshal(value, &array) == nil && index < len(array) {
			value = array[index]
		} else {
			ts.Check(json.Unmarshal(value, &object))
			value = object[step]
		}
	}
	prefix, open := strings.CutSuffix(args[1], "*")
	if got := strings.Trim(string(value), `"`); got != args[1] && (!open || !strings.HasPrefix(got, prefix)) {
		ts.Fatalf("%s is %s, want %s", args[0], value, args[1])
	}
}

// sql FILE STATEMENTS changes a database behind lull's back.
func runSQL(ts script, args []string) {
	db, err := sql.Open("sqlite", ts.MkAbs(args[0]))
	ts.Check(err)
	_, err = db.Exec(args[1])
	ts.Check(errors.Join(err, db.Close()))
}

// mode FILE OCTAL checks a file's permissions.
func mode(ts script, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if got := fmt.Sprintf("%o", info.Mode().Perm()); got != args[1] {
		ts.Fatalf("the mode is %s, want %s", got, args[1])
	}
}

// sigterm signals the commands in the background.
func sigterm(ts script, _ []string) {
	for _, cmd := range ts.BackgroundCmds() {
		ts.Check(cmd.Process.Signal(syscall.SIGTERM))
	}
}

// press ROUTE TEXT presses a button of the page, and waits until that shows the text.
func press(ts script, args []string) {
	method, route := http.MethodPost, args[0]
	for range 200 {
		request, err := http.NewRequest(method, ts.Getenv("PAGE")+route, nil)
		ts.Check(err)
		response, err := http.DefaultClient.Do(request)
		ts.Check(err)
		page, err := io.ReadAll(response.Body)
		ts.Check(errors.Join(err, response.Body.Close()))
		if strings.Contains(string(page), args[1]) {
			return
		}
		method, route = http.MethodGet, "/"
		time.Sleep(50 * time.Millisecond)
	}
	ts.Fatalf("the page never showed %q", args[1])
}

// steerTelegram acts in the private chat of person 1.
func steerTelegram(ts script, args []string) {
	switch server := ts.Value("telegram").(*faketelegram.Server); args[0] {
	case "say":
		for _, text := range args[1:] {
			server.Say(1, text)
		}
	case "await":
		server.AwaitText(1, args[1])
	case "posts":
		for _, post := range server.Posts() {
			fmt.Fprintf(ts.Stdout(), "%q\n", post.Text)
		}
	case "calls":
		fmt.Fprintln(ts.Stdout(), len(server.Calls(args[1])))
	case "webhook":
		server.SetWebhook()
	case "revoke":
		server.Revoke()
	default:
		ts.Fatalf("unknown action %s", args[0])
	}
}

func steerModel(ts script, args []string) {
	switch server := ts.Value("model").(*fakemodel.Server); args[0] {
	case "lists":
		server.SetModels(args[1:]...)
	case "awaits": // a burst's last word, so that a slow machine cannot split the burst
		server.Respond(func(call fakemodel.Call) fakemodel.Reply {
			if !strings.Contains(call.Last(), args[1]) {
				return fakemodel.Reply{Hold: make(chan struct{})}
			}
			return fakemodel.Reply{}
		})
	case "refuses": // the next call
		server.Script(fakemodel.Fail(http.StatusBadRequest, "invalid_request_error", args[1]+"\x1b[2J"))
	case "wants": // a key, and quotes any other
		server.Respond(func(call fakemodel.Call) fakemodel.Reply {
			if got := call.Header.Get("Authorization"); got != "Bearer "+args[1] {
				return fakemodel.Fail(http.StatusUnauthorized, "invalid_api_key", "wrong: "+got+"\n\x1b[2J")
			}
			return fakemodel.Reply{}
		})
	case "calls":
		out := ts.Stdout() // clears the last output, even if there is no call
		for _, call := range server.Calls() {
			fmt.Fprintf(out, "%s %s %q\n", call.Model, call.File, call.Messages)
		}
	default:
		ts.Fatalf("unknown action %s", args[0])
	}
}
