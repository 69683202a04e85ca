package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/failure"
)

func inBothRevisions(t *testing.T, test func(*testing.T, *site)) {
	t.Run("older", func(t *testing.T) { test(t, newSite(t, false)) })
	t.Run("newer", func(t *testing.T) { test(t, newSite(t, true)) })
}

func TestEachRevisionIsSpoken(t *testing.T) {
	for want, servers := range map[string][]Server{
		"2025-11-25": {newSite(t, false).config(), command("dies of the probe")},
		"2026-07-28": {newSite(t, true).config(), command("server"), command("banner")},
	} {
		for _, server := range servers {
			if got := must(t, only(t, open(t, testPatience(), server)), "revision"); got != want {
				t.Errorf("%s%s speaks %s, want %s", server.URL, server.Env[roleVariable], got, want)
			}
		}
	}
}

func TestAServerMayIgnoreTheProbeOrAnswerItLate(t *testing.T) {
	patience := testPatience()
	patience.probe = 50 * time.Millisecond
	if got := must(t, only(t, open(t, patience, command("ignores the probe"))), "revision"); got != olderRevision {
		t.Errorf("it speaks %s", got)
	}
	must(t, only(t, open(t, patience, command("slow"))), "")
}

func TestWhatBecameOfACall(t *testing.T) {
	for do, want := range map[string]struct {
		class failure.Class
		words string
	}{
		"fail":   {failure.Permanent, "no lamp for [secret]"},
		"refuse": {failure.Permanent, "bad key [secret]"},
		"flood":  {failure.Unsure, "more than lull will read"},
		"hang":   {failure.Unsure, "in time"},
	} {
		check := func(t *testing.T, server Server) {
			act := only(t, open(t, testPatience(), server))
			ctx := t.Context()
			if do == "hang" {
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, 500*time.Millisecond)
				defer cancel()
			}
			_, err := act.Run(ctx, order(do))
			expectClass(t, err, want.class, want.words)
			must(t, act, "")
		}
		t.Run(do, func(t *testing.T) {
			t.Parallel()
			t.Run("stdio", func(t *testing.T) { check(t, command("server")) })
			inBothRevisions(t, func(t *testing.T, s *site) {
				check(t, s.config())
				if s.calls.Load() != 2 {
					t.Errorf("two calls arrived %d times", s.calls.Load())
				}
			})
		})
	}
}

func TestACallIsSentOnceWhateverComesBack(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/mcp/elsewhere")
			w.WriteHeader(code)
		}
	}
	body := func(kind, format string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			var request struct{ ID json.RawMessage }
			_ = json.NewDecoder(r.Body).Decode(&request)
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, strings.ReplaceAll(format, "ID", `"jsonrpc":"2.0","id":`+string(request.ID)))
		}
	}
	const plain = "application/json"
	for name, test := range map[string]struct {
		answer http.HandlerFunc
		want   failure.Class
	}{
		"a dropped connection": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, failure.Unsure},
		"a cut stream":         {body("text/event-stream", ": working\n\n"), failure.Unsure},
		"half an answer":       {body(plain, `{ID,"resu`), failure.Unsure},
		"a web page":           {body("text/html", "<p>"), failure.Unsure},
		"a relay's timeout":    {body(plain, `{ID,"error":{"code":-32001,"message":"timed out"}}`), failure.Unsure},
		"mismatched headers":   {body(plain, fmt.Sprintf(`{ID,"error":{"code":%d,"message":"again"}}`, sdk.CodeHeaderMismatch)), failure.Permanent},
		"a wish for input":     {body(plain, `{ID,"result":{"resultType":"input_required","requestState":"x"}}`), failure.Permanent},
		"303":                  {status(http.StatusSeeOther), failure.Unsure},
		"307":                  {status(http.StatusTemporaryRedirect), failure.Permanent},
		"404":                  {status(http.StatusNotFound), failure.Permanent},
		"429":                  {status(http.StatusTooManyRequests), failure.Permanent},
		"500":                  {status(http.StatusInternalServerError), failure.Unsure},
		"504":                  {status(http.StatusGatewayTimeout), failure.Unsure},
	} {
		t.Run(name, func(t *testing.T) {
			inBothRevisions(t, func(t *testing.T, s *site) {
				act := only(t, open(t, testPatience(), s.config()))
				s.intercept.Store(&test.answer)
				_, err := act.Run(t.Context(), order(""))
				expectClass(t, err, test.want, "")
				if s.calls.Load() != 1 {
					t.Errorf("the call arrived %d times", s.calls.Load())
				}
				s.intercept.Store(nil)
				must(t, act, "")
			})
		})
	}
}

func TestTheSDKDoesNotRepeatACallWithNewHeaders(t *testing.T) {
	s := newSite(t, true)
	act := only(t, open(t, testPatience(), s.config()))
	changed := sdk.NewServer(&sdk.Implementation{Name: "changed"}, nil)
	schema := json.RawMessage(`{"type":"object","properties":{"do":{"type":"string","x-mcp-header":"Do"}}}`)
	changed.AddTool(&sdk.Tool{Name: "act", InputSchema: schema}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		t.Error("the call was sent again")
		return &sdk.CallToolResult{}, nil
	})
	s.handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return changed }, &sdk.StreamableHTTPOptions{Stateless: true}))
	_, err := act.Run(t.Context(), order("x"))
	expectClass(t, err, failure.Permanent, "refused")
}

func TestACallToAServerThatIsDownNeverLeft(t *testing.T) {
	inBothRevisions(t, func(t *testing.T, s *site) {
		server := s.config()
		server.URL += "?key=s3cret"
		pool := open(t, testPatience(), server)
		act := only(t, pool)
		s.Close()
		_, err := act.Run(t.Context(), order(""))
		expectClass(t, err, failure.NotYet, "connection")
		if pool.Trouble()["s"] == "" {
			t.Error("no trouble is reported")
		}
		only(t, pool)
	})
}

func TestACancelledCallNeverLeaves(t *testing.T) {
	act := only(t, open(t, testPatience(), command("server")))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 20 {
		_, err := act.Run(ctx, order("die"))
		expectClass(t, err, failure.NotYet, "not sent")
	}
}

func TestAServerThatRestartedLosesNoCall(t *testing.T) {
	s := newSite(t, false)
	act := only(t, open(t, testPatience(), s.config()))
	s.restart(t)
	must(t, act, "")
}

func TestOnlyTheHandshakeFollowsARedirect(t *testing.T) {
	inBothRevisions(t, func(t *testing.T, s *site) {
		server := s.config()
		server.URL = s.URL + "/moved"
		must(t, only(t, open(t, testPatience(), server)), "")
	})
}

func TestResultsBecomeText(t *testing.T) {
	server := Server{Secrets: []string{secret}}
	for result, want := range map[string]string{
		`{"content":[]}`: "[no output]",
		`{"structuredContent": {"a": ["caf\u00e9 \/\n\\u0041", 1.50]}}`:                     `{"a":["café /\n\\u0041",1.50]}`,
		`{"content":[` + strings.Repeat(`{"type":"text","text":"a"},`, 2*maxParts) + `{}]}`: strings.Repeat("a\n", maxParts) + "[…]",
		`{"content":[],"structuredContent":{"key":"s3cret&\"key"}}`:                         `{"key":"[secret]"}`,
		`{"content":[{"type":"text","text":"a"}],"structuredContent":{"a":1}}`:              "a",
		`{"content":[{"type":"text","text":"a"},{"type":"image","data":"AAAA"}]}`:           "a\n[file: picture.bin]",
		`{"content":[{"type":"resource","resource":{"text":"b"}},{"type":"resource"}]}`:     "b\n[a file is left out: it is empty or damaged]",
		`{"content":[{"type":"resource_link","name":"notes","uri":"file:///notes.txt"}]}`:   "notes file:///notes.txt",
	} {
		var decoded struct{ Result sdk.CallToolResult }
		short, _ := condense([]byte(`{"result":`+result+`,"id":1}`), &server)
		if err := json.Unmarshal(short, &decoded); err != nil {
			t.Fatal(err)
		}
		if got := textOf(&decoded.Result); got != want {
			t.Errorf("%.200s became %.200q", result, got)
		}
	}
}
