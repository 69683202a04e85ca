//go:build eval

package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"net/url"
	"testing"
	"time"
)

const (
	slowestRatio = 1.3

	// speedTokens caps the answers on both sides. Each question asks for more, so both write as much.
	speedTokens = 48

	// writtenTolerance is how far the two sides' written tokens may differ before their times mean nothing.
	writtenTolerance = 0.1

	straightPrompt = "You are a helpful assistant."
)

var speedTopics = []string{
	"bread rises", "tides work", "bees make honey", "a fridge keeps cold", "rainbows form",
	"a bicycle stays upright", "paper is made", "volcanoes erupt", "a compass works", "cheese is made",
	"birds migrate", "glass is made", "a piano makes sound", "clouds form", "soap cleans",
	"trees drink", "a lock works", "planes fly", "coffee is roasted", "caves form",
}

func speedQuestion(topic string) string { return "Explain in three long paragraphs how " + topic + "." }

// timing adds up one side's turns after the first, which fills the server's cache.
type timing struct {
	took  time.Duration
	calls int
	tokens
}

func (sum *timing) add(took time.Duration, calls []*modelCall) {
	sum.took += took
	sum.calls += len(calls)
	for _, call := range calls {
		_, used := readStream(call.stream.String())
		sum.prompt += used.prompt
		sum.cached += used.cached
		sum.written += used.written
	}
}

func (sum timing) String() string {
	return fmt.Sprintf("%v for %d calls; %d prompt tokens, %d of them cached; %d tokens written",
		sum.took.Round(time.Millisecond), sum.calls, sum.prompt, sum.cached, sum.written)
}

// TestSpeed runs one chat after the other, so that neither pushes the other out of the server's cache.
func TestSpeed(t *testing.T) {
	// The questions come faster than a person could read, so lull must not take them for crossed ones.
	w := startWorld(t, serverFromEnvironment(t), variant{maxTokens: speedTokens, crossed: "keep"})
	through, example := w.timeThroughLull()
	straight := w.timeStraight(example)
	ratio := through.took.Seconds() / straight.took.Seconds()
	fmt.Printf("Turns 2 to %d\nthrough lull: %v\nstraight:     %v\nratio: %.2f\n", len(speedTopics), through, straight, ratio)

	if straight.written == 0 {
		fmt.Println("The server reports no usage, so the two sides may not have written as much.")
	}
	if math.Abs(float64(through.written-straight.written)) > writtenTolerance*float64(straight.written) {
		t.Error("the two sides wrote different amounts, so the ratio is no fair comparison")
	}
	if ratio > slowestRatio {
		t.Errorf("lull took %.2f times as long; want at most %v", ratio, slowestRatio)
	}
}

// timeThroughLull also returns a call that the server accepted.
func (w *world) timeThroughLull() (sum timing, example *modelCall) {
	chat := w.newChat(false)
	for turn, topic := range speedTopics {
		took := chat.timeTurn(speedQuestion(topic))
		calls := w.proxy.takeCalls()
		if turn == 0 {
			example = calls[len(calls)-1]
			continue
		}
		sum.add(took-quietWindow, calls)
	}
	return sum, example
}

// timeTurn times a message from its arrival at Telegram to the post of its answer.
func (c chat) timeTurn(text string) time.Duration {
	earlier := len(c.answers())
	began := time.Now()
	c.send(text, false)
	c.settle()
	answers := c.answers()
	if len(answers) <= earlier {
		c.t.Fatalf("%q got no answer:\n%s", text, c.log())
	}
	return c.telegram.PostedAt(answers[len(answers)-1].ID).Sub(began)
}

type plainMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// timeStraight goes through the proxy too, so that both sides pay for it.
func (w *world) timeStraight(example *modelCall) (sum timing) {
	history := []plainMessage{{"system", straightPrompt}}
	for turn, topic := range speedTopics {
		history = append(history, plainMessage{"user", speedQuestion(topic)})
		began := time.Now()
		answer := w.askStraight(example, history)
		took := time.Since(began)
		history = append(history, plainMessage{"assistant", answer})
		if calls := w.proxy.takeCalls(); turn > 0 {
			sum.add(took, calls)
		}
	}
	return sum
}

// askStraight takes the route, the key, the model and its settings from a call of lull's, but no tools and no prompt.
func (w *world) askStraight(example *modelCall, history []plainMessage) string {
	fields := maps.Clone(example.fields)
	for _, name := range []string{"tools", "tool_choice", "parallel_tool_calls", "instructions", "prompt_cache_key"} {
		delete(fields, name)
	}
	if example.isResponses() {
		fields["input"] = history
	} else {
		fields["messages"] = history
	}
	body, err := json.Marshal(fields)
	must(w.t, err)
	route, err := url.Parse(w.proxy.url)
	must(w.t, err)
	route.Path = example.path
	request, err := http.NewRequest(http.MethodPost, route.String(), bytes.NewReader(body))
	must(w.t, err)
	request.Header = example.header
	response, err := (&http.Client{Timeout: patience}).Do(request)
	must(w.t, err)
	defer response.Body.Close()
	stream, err := io.ReadAll(response.Body)
	must(w.t, err)
	answer, _ := readStream(string(stream))
	if answer == "" {
		w.t.Fatalf("the server gave no answer (%s): %.500s", response.Status, stream)
	}
	return answer
}
