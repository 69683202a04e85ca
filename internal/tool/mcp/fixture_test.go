package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"lull/bot/failure"
	"lull/internal/tool"
)

// roleVariable makes the test binary play a server, or a lull that has started one.
const roleVariable = "MCP_TEST_ROLE"

const secret = `s3cret&"key`

var owner = tool.Asker{Owner: true}

func TestMain(m *testing.M) {
	if role := os.Getenv(roleVariable); role != "" {
		play(role)
		return
	}
	goleak.VerifyTestMain(m)
}

func play(role string) {
	input := bufio.NewReader(os.Stdin)
	switch role {
	case "lull":
		pool := New([]Server{command("stubborn")}, slog.New(slog.DiscardHandler))
		pool.patience = testPatience()
		pid, _ := pool.Tools(context.Background(), owner)[0].Run(context.Background(), tool.Call{Arguments: `{"do":"spawn"}`})
		fmt.Println(pid.Text)
		time.Sleep(time.Minute)
	case "sleeper":
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Minute)
	case "stubborn":
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
	case "broken":
		fmt.Fprintf(os.Stderr, "starting\nError: the key %s is wrong\n  at main\n", os.Getenv("KEY"))
		os.Exit(3)
	case "babbling":
		for {
			fmt.Println("y")
		}
	case "slow":
		time.Sleep(200 * time.Millisecond)
	case "banner":
		fmt.Print("Server v1 is listening!\n\n{}\n")
	case "ignores the probe", "dies of the probe":
		first, _ := input.ReadString('\n')
		if !strings.Contains(first, probeMethod) {
			input = bufio.NewReader(io.MultiReader(strings.NewReader(first), input))
		} else if role == "dies of the probe" {
			os.Exit(1)
		}
	}
	_ = newSDKServer(new(atomic.Int32)).Run(context.Background(), &sdk.IOTransport{Reader: io.NopCloser(input), Writer: os.Stdout})
	if role == "stubborn" {
		time.Sleep(time.Minute)
	}
}

// newSDKServer has one tool, act, which counts its calls and does as it is told.
func newSDKServer(calls *atomic.Int32) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	var act sdk.ToolHandler
	act = func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		calls.Add(1)
		var order struct{ Do string }
		_ = json.Unmarshal(request.Params.Arguments, &order)
		if name, ok := strings.CutPrefix(order.Do, "draw "); ok {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: picture(name)}}}, nil
		}
		text := "done"
		switch order.Do {
		case "fail":
			return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: "no lamp for " + secret}}}, nil
		case "refuse":
			return nil, errors.New("bad key " + secret)
		case "hang":
			select {
			case <-ctx.Done():
			case <-time.After(2 * time.Second):
			}
		case "flood":
			text = strings.Repeat("x", maxMessageBytes)
		case "long":
			text = longText
		case "die":
			os.Exit(4)
		case "pid":
			text = strconv.Itoa(os.Getpid())
		case "env":
			text = strings.Join(os.Environ(), "\n")
		case "revision":
			text = request.Session.InitializeParams().ProtocolVersion
		case "grow":
			server.AddTool(&sdk.Tool{Name: "new", InputSchema: json.RawMessage(`{"type":"object"}`)}, act)
		case "spawn":
			sleeper := self("sleeper")
			_ = sleeper.Start()
			text = strconv.Itoa(sleeper.Process.Pid)
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
	}
	server.AddTool(&sdk.Tool{Name: "act", InputSchema: json.RawMessage(`{"type":"object"}`)}, act)
	return server
}

func self(role string) *exec.Cmd {
	path, _ := os.Executable()
	cmd := exec.Command(path)
	cmd.Env = []string{roleVariable + "=" + role}
	return cmd
}

func command(role string) Server {
	env := map[string]string{roleVariable: role, "KEY": secret, "GORACE": "atexit_sleep_ms=0"}
	return Server{Name: "s", Command: self(role).Path, Env: env, Secrets: []string{secret}}
}

// site is the SDK's server over HTTP, with a way to come between it and a call.
type site struct {
	*httptest.Server
	calls     atomic.Int32 // those that arrived, whoever answered
	handler   atomic.Pointer[sdk.StreamableHTTPHandler]
	intercept atomic.Pointer[http.HandlerFunc]
	stateless bool
}

func newSite(t *testing.T, stateless bool) *site {
	s := &site{stateless: stateless}
	s.restart(t)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		intercept := s.intercept.Load()
		switch {
		case r.Header.Get("X-Key") != secret:
			http.Error(w, "wrong key", http.StatusUnauthorized)
		case r.URL.Path == "/moved":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case intercept != nil && bytes.Contains(body, []byte("tools/call")):
			s.calls.Add(1)
			r.Body = io.NopCloser(bytes.NewReader(body))
			(*intercept)(w, r)
		default:
			s.handler.Load().ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// restart forgets every session.
func (s *site) restart(t *testing.T) {
	server := newSDKServer(&s.calls)
	t.Cleanup(func() {
		for session := range server.Sessions() {
			_ = session.Close()
		}
	})
	s.handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server },
		&sdk.StreamableHTTPOptions{Stateless: s.stateless}))
}

func (s *site) config() Server {
	return Server{Name: "s", URL: s.URL + "/mcp", Headers: map[string]string{"X-Key": secret}, Secrets: []string{secret}}
}

// listing is a server of the older revision that answers each tools/list with page.
func listing(t *testing.T, name, page string) Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		answer := `"error":{"code":-32601,"message":"no"}`
		switch request.Method {
		case "initialize":
			answer = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}`
		case "tools/list":
			answer = `"result":` + page
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.ID, answer)
	}))
	t.Cleanup(server.Close)
	return Server{Name: name, URL: server.URL}
}

func testPatience() patience {
	p := usualPatience
	p.firstTurn, p.laterTurn, p.probe = time.Minute, time.Minute, time.Minute
	p.firstRetry, p.exit = 0, 500*time.Millisecond
	return p
}

func open(t *testing.T, patience patience, servers ...Server) *Pool {
	var log bytes.Buffer
	pool := New(servers, slog.New(slog.NewTextHandler(&log, nil)))
	pool.patience = patience
	t.Cleanup(func() {
		pool.Close()
		expectNoSecret(t, log.String())
	})
	return pool
}

func expectNoSecret(t *testing.T, text string) {
	t.Helper()
	if strings.Contains(text, "s3cret") {
		t.Errorf("the secret is in %q", text)
	}
}

func only(t *testing.T, pool *Pool) tool.Tool {
	t.Helper()
	tools := pool.Tools(t.Context(), owner)
	if len(tools) != 1 {
		t.Fatalf("offered %v, with trouble %v", names(tools), pool.Trouble())
	}
	return tools[0]
}

func names(tools []tool.Tool) string {
	var all []string
	for _, offered := range tools {
		all = append(all, offered.Name)
	}
	return strings.Join(all, " ")
}

func order(do string) tool.Call { return tool.Call{Arguments: fmt.Sprintf(`{"do":%q}`, do)} }

func must(t *testing.T, act tool.Tool, do string) string {
	t.Helper()
	result, err := act.Run(t.Context(), order(do))
	if err != nil {
		t.Fatalf("%s: %v", do, err)
	}
	return result.Text
}

func expectClass(t *testing.T, err error, class failure.Class, words string) {
	t.Helper()
	if err == nil || failure.From(err, "").Class != class || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %#v, want %s with %q", err, class, words)
	}
	expectNoSecret(t, err.Error())
}

// eventually waits for another process.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
