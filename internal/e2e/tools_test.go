//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// outsideProgram returns a variable that names a program or a server which the repository does not hold.
func outsideProgram(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	reason := variable + " is not set; .ci/run shows how to set it"
	if value == "" && os.Getenv("LULL_TEST_REQUIRE_TOOLS") != "" {
		t.Fatal(reason)
	}
	if value == "" {
		t.Skip(reason)
	}
	return value
}

// lineRelay passes requests on to a real model server, and its stream back line by line.
type lineRelay struct {
	target string
	change func(request []byte) (_ []byte, changeLine func(string) string)
}

func (r lineRelay) start(t testing.TB) (baseURL string) {
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func (r lineRelay) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body) // a broken request gets the server's refusal
	body, changeLine := r.change(body)
	response, err := (&recorder{target: strings.TrimSuffix(r.target, "/")}).forward(in, body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	w.WriteHeader(response.StatusCode)
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		_, _ = io.WriteString(w, changeLine(lines.Text())+"\n")
		_ = http.NewResponseController(w).Flush()
	}
}

// startLamp serves one MCP tool, and passes on the arguments of each call.
func startLamp(t *testing.T) (url string, calls chan string) {
	calls = make(chan string, 16)
	server := sdk.NewServer(&sdk.Implementation{Name: "home", Version: "1"}, nil)
	schema := json.RawMessage(`{"type":"object","properties":{"state":{"type":"string"}},"required":["state"]}`)
	server.AddTool(&sdk.Tool{Name: "lamp", InputSchema: schema}, func(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		calls <- string(request.Params.Arguments)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "the lamp glows"}}}, nil
	})
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
	listener := httptest.NewServer(handler)
	t.Cleanup(listener.Close)
	return listener.URL, calls
}

func TestRealModelsCallReachesAnMCPServerOnceAfterItsYes(t *testing.T) {
	w := newWorld(t).withTelegram()
	requests := make(chan []byte, 16)
	// The tiny model knows its tool only as lamp, without the server's name.
	const offered, known = `"name":"home__lamp"`, `"name":"lamp"`
	relay := lineRelay{outsideProgram(t, "LULL_TEST_TOOL_MODEL_URL"), func(request []byte) ([]byte, func(string) string) {
		if len(request) > 0 {
			requests <- request
		}
		return bytes.ReplaceAll(request, []byte(offered), []byte(known)), strings.NewReplacer(known, offered).Replace
	}}
	lampURL, lampCalls := startLamp(t)
	servers := fmt.Sprintf(`{"home":{"url":%q,"allow":["everyone"]}}`, lampURL)
	w.with(settings{"model.base_url": relay.start(t), "model.name": "tiny", "mcpServers": servers})
	c, lull := w.telegramChat(), w.start()

	c.say("light, please")
	question := w.telegram.AwaitPosts(1)[0]
	if !strings.Contains(question.Text, "home__lamp") || len(lampCalls) > 0 {
		t.Fatalf("after %d calls the chat shows %q; want a question first", len(lampCalls), question.Text)
	}
	w.telegram.Press(person, question, "Yes")
	answer := c.posts(2)[1]
	lull.stop()

	if arguments := receive(t, "the call", lampCalls); arguments != `{"state":"on"}` || len(lampCalls) > 0 {
		t.Errorf("the lamp was called with %s, and %d more times", arguments, len(lampCalls))
	}
	var last []byte
	for len(requests) > 0 {
		last = <-requests
	}
	// The tiny model writes only small letters, and lull's own sentences begin with a capital.
	if !bytes.Contains(last, []byte("the lamp glows")) || letters(answer) == "" || answer != strings.ToLower(answer) {
		t.Errorf("the chat got %q for the request %s", answer, last)
	}
}
