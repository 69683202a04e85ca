//go:build eval

package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"
)

// proxy stands between lull and the server. It answers the set-ups itself, so that they cost no tokens.
type proxy struct {
	url     string // the base URL, with the server's own path
	forward *httputil.ReverseProxy

	mu     sync.Mutex
	script []scripted
	passed []*modelCall
	open   sync.RWMutex // each call holds it shared until its stream is recorded
}

// modelCall is a chat request that went on to the server.
type modelCall struct {
	path   string
	header http.Header
	fields map[string]any
	stream bytes.Buffer
}

func (c *modelCall) isResponses() bool { return strings.HasSuffix(c.path, "/responses") }

// holds looks in the decoded request, where JSON's escapes hide nothing.
func (c *modelCall) holds(text string) bool { return strings.Contains(fmt.Sprint(c.fields), text) }

func startProxy(t *testing.T, baseURL string) *proxy {
	t.Helper()
	target, err := url.Parse(baseURL)
	must(t, err)
	origin := &url.URL{Scheme: target.Scheme, Host: target.Host}
	p := &proxy{forward: &httputil.ReverseProxy{
		FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(origin)
			r.Out.Header.Del("Accept-Encoding") // the recorded stream must be plain text
		},
	}}
	listening := httptest.NewServer(p)
	t.Cleanup(listening.Close)
	p.url = listening.URL + target.Path
	return p
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := &modelCall{path: r.URL.Path, header: r.Header.Clone()}
	if !call.isResponses() && !strings.HasSuffix(call.path, "/chat/completions") {
		p.forward.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = json.Unmarshal(body, &call.fields)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	p.open.RLock()
	defer p.open.RUnlock()
	if reply, found := p.admit(call); found {
		reply.write(w, call)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	p.forward.ServeHTTP(recordingWriter{w, &call.stream}, r)
}

// admit returns the call's scripted reply, or else notes that the call goes on.
func (p *proxy) admit(call *modelCall) (reply scripted, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.script) > 0 && call.holds(p.script[0].cue) {
		reply, p.script = p.script[0], p.script[1:]
		return reply, true
	}
	p.passed = append(p.passed, call)
	return scripted{}, false
}

func (p *proxy) setScript(script []scripted) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.script = script
}

// takeCalls returns the calls that have gone to the server since it was last called, once they have ended.
func (p *proxy) takeCalls() (calls []*modelCall) {
	p.open.Lock()
	defer p.open.Unlock()
	calls, p.passed = p.passed, nil
	return calls
}

type recordingWriter struct {
	http.ResponseWriter
	record *bytes.Buffer
}

func (w recordingWriter) Write(piece []byte) (int, error) {
	w.record.Write(piece)
	return w.ResponseWriter.Write(piece)
}

// Unwrap lets the reverse proxy flush.
func (w recordingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
