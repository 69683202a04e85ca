//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"unicode"
)

const replyCap = "40"

// exchange is a chat call on its way through the recorder.
type exchange struct {
	prompt string       // the last message
	stream bytes.Buffer // to be read once ended is closed
	ended  chan struct{}
}

// recorder is a proxy to a real model server.
type recorder struct {
	target string
	// A call with this prompt loses its cap, and only its first bytes are
	// relayed, so that it is still running when the test interrupts it.
	prolong   string
	exchanges chan *exchange // each once the server has begun its answer
}

func (w *world) withRealModel(prolong string) *recorder {
	target := outsideProgram(w.t, "LULL_TEST_MODEL_URL")
	r := &recorder{target: strings.TrimSuffix(target, "/"), prolong: prolong, exchanges: make(chan *exchange, 16)}
	server := httptest.NewServer(r)
	w.t.Cleanup(server.Close)
	w.with(settings{"model.base_url": server.URL + "/v1", "model.max_tokens": replyCap})
	return r
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	body, _ := io.ReadAll(in.Body)
	e := &exchange{ended: make(chan struct{})}
	defer close(e.ended)
	var chat struct{ Messages []struct{ Content string } }
	if json.Unmarshal(body, &chat) == nil && len(chat.Messages) > 0 {
		e.prompt = chat.Messages[len(chat.Messages)-1].Content
	}
	prolonged := r.prolong != "" && testWords(e.prompt) == r.prolong
	if prolonged {
		body = bytes.Replace(body, []byte(`"max_tokens":`+replyCap), []byte(`"max_tokens":30000`), 1)
	}
	response, err := r.forward(in, body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	w.Header().Set("Content-Type", response.Header.Get("Content-Type"))
	w.WriteHeader(response.StatusCode)

	stream := io.TeeReader(response.Body, &e.stream)
	_, _ = io.CopyN(w, stream, 100)
	_ = http.NewResponseController(w).Flush()
	if e.prompt != "" {
		r.exchanges <- e
	}
	if !prolonged {
		_, _ = io.Copy(w, stream)
		return
	}
	_, _ = io.Copy(io.Discard, stream)
	<-in.Context().Done()
}

func (r *recorder) forward(in *http.Request, body []byte) (*http.Response, error) {
	out, err := http.NewRequestWithContext(in.Context(), in.Method, r.target+strings.TrimPrefix(in.URL.Path, "/v1"), bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("LULL_TEST_MODEL_URL: %w", err)
	}
	out.Header.Set("Content-Type", in.Header.Get("Content-Type"))
	return http.DefaultClient.Do(out)
}

func (r *recorder) expectCall(t *testing.T, prompt string) *exchange {
	t.Helper()
	e := receive(t, "the model to begin an answer", r.exchanges)
	if testWords(e.prompt) != prompt {
		t.Fatalf("the prompt ends with %q; want %q", e.prompt, prompt)
	}
	return e
}

// expectOnlyAnswer checks that the chat got what the server wrote in e, the notice that it was cut at its cap, and nothing else.
func (r *recorder) expectOnlyAnswer(lull *process, c chat, e *exchange) {
	c.t.Helper()
	receive(c.t, "the answer to end", e.ended)
	var answer strings.Builder
	for line := range strings.Lines(e.stream.String()) {
		var chunk struct {
			Choices []struct{ Delta struct{ Content string } }
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data:")), &chunk) == nil && len(chunk.Choices) > 0 {
			answer.WriteString(chunk.Choices[0].Delta.Content)
		}
	}
	c.posts(2)
	lull.stop()
	// Markdown becomes formatting, so only the letters are compared.
	posts, written := c.posts(0), letters(answer.String())
	if len(posts) != 2 || written == "" || letters(posts[0]) != written || !strings.Contains(posts[1], "incomplete") {
		c.t.Errorf("the chat shows %q; the server wrote %q", posts, answer.String())
	}
	if extra := len(r.exchanges); extra > 0 {
		c.t.Errorf("the model was called %d times too many", extra)
	}
}

// testWords is what these tests said in a message, without what lull adds, such as the time.
func testWords(message string) string {
	addedByLull := func(word string) bool { return !slices.Contains([]string{"one", "two", "three"}, word) }
	return strings.Join(slices.DeleteFunc(strings.Fields(message), addedByLull), " ")
}

func letters(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

func TestRealModelGetsAMergedBurst(t *testing.T) {
	w := newWorld(t).withTelegram()
	model, c := w.withRealModel(""), w.telegramChat()
	c.say("one")
	c.say("two")
	c.say("three")
	lull := w.start()
	model.expectOnlyAnswer(lull, c, model.expectCall(t, "one two three"))
}

func TestRealModelIsCancelled(t *testing.T) {
	w := newWorld(t).withTelegram()
	model, c := w.withRealModel("one"), w.telegramChat()
	lull := w.start()
	c.say("one")
	outdated := model.expectCall(t, "one")
	c.say("two")
	receive(t, "lull to hang up", outdated.ended)
	model.expectOnlyAnswer(lull, c, model.expectCall(t, "one two"))
}
