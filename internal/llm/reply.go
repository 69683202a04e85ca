package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

const (
	usualLine = 512
	maxStream = 64 << 20 // without a deadline; each token comes in some 300 bytes of JSON
	maxText   = 1 << 20  // also the longest line

	// lastWords is how long a finished answer waits for its usage and the stream's end.
	lastWords = time.Second
)

var errGarbled = errors.New("an unreadable event")

// reply gathers the answer to one request.
type reply struct {
	progress   func(soFar string)
	withhold   bool // the text is reasoning until a closing tag says otherwise
	wantsCalls bool // tools were offered
	mayBeBlank bool

	text     answerText
	calls    callStream
	thoughts thoughts
	finish   string

	written   int64 // bytes that the model wrote, in any field
	reasoning bool  // some came beside the text
	usage     int64
	billable  bool
	started   bool // the server accepted the request and began to answer
}

// result is a whole answer.
type result struct {
	text  string
	cut   bool
	calls []contract.ToolCall
}

func (r *reply) readStream(call *call, response *http.Response) error {
	r.billable = true
	stream := io.Reader(response.Body)
	if call.client.options.Deadline == 0 {
		stream = io.LimitReader(stream, maxStream)
	}
	lines := bufio.NewScanner(stream)
	lines.Buffer(make([]byte, usualLine), maxText)
	// Reading on past [DONE] to the end frees the connection for the next call.
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		if !isData || len(data) == 0 {
			continue
		}
		finished := r.finish != ""
		var event chunk
		switch {
		case string(data) == "[DONE]": // some servers give no other sign of the end
			r.finish = cmp.Or(r.finish, "stop")
		case json.Unmarshal(data, &event) == nil:
			if err := r.add(call, response, &event); err != nil {
				return err
			}
		case !finished:
			return call.broken(brokeOff, cmp.Or(lines.Err(), errGarbled))
		}
		if r.finish == "" {
			call.silence.Reset(call.client.options.Timeout)
		} else if !finished {
			call.silence.Reset(lastWords)
		}
	}
	if r.finish == "" {
		return call.broken(brokeOff, cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
	}
	return nil
}

func (r *reply) readWhole(call *call, response *http.Response) error {
	var whole chunk
	if err := call.decode(response, &whole); err != nil {
		r.billable = call.ctx.Err() != nil
		return err
	}
	r.billable = true
	return r.add(call, response, &whole)
}

func (r *reply) add(call *call, response *http.Response, event *chunk) error {
	r.usage = max(r.usage, event.Usage.Total, event.Usage.Prompt+event.Usage.Completion)
	for _, outer := range [...]envelope{event.envelope, event.Groq} {
		if present(outer.Error) {
			return call.refused(response, outer.Error)
		}
	}
	if len(event.Choices) == 0 {
		return nil
	}
	choice := &event.Choices[0]
	if present(choice.Error) {
		return call.refused(response, choice.Error)
	}
	r.started = true
	r.finish = cmp.Or(r.finish, choice.FinishReason)
	if !choice.Delta.empty() {
		return r.take(&choice.Delta)
	}
	if !choice.Message.empty() {
		return r.take(&choice.Message)
	}
	return nil
}

func (r *reply) take(d *delta) error {
	const endless = "HTTP 200, but the model wrote on without end"
	r.text.write(d.Content.text + d.Refusal)
	r.reasoning = r.reasoning || d.reasoningSize() > 0
	r.written += int64(len(d.Content.text) + len(d.Refusal) + d.reasoningSize())
	if r.wantsCalls {
		r.thoughts.add(d)
	}
	for _, fragment := range d.Calls {
		r.calls.add(fragment)
		r.written += int64(len(fragment.Function.Name) + len(fragment.Function.Arguments))
		if len(r.calls.calls) > maxCalls {
			return retryable(endless)
		}
	}
	if r.text.size()+r.calls.size > maxText {
		return retryable(endless)
	}
	if r.progress != nil {
		r.progress(r.soFar())
	}
	return nil
}

func (r *reply) soFar() string {
	if r.stillReasoning() || len(r.calls.calls) > 0 {
		return ""
	}
	return r.text.String()
}

func (r *reply) stillReasoning() bool { return r.withhold && !r.text.bareClose }

func (r *reply) reasoned() bool { return r.reasoning || r.text.hadReasoning }

// result judges a reply that has been read to its end.
func (r *reply) result(echoOwner string) (result, error) {
	r.text.end()
	whole := result{text: r.text.String(), cut: r.finish == "length" || r.finish == "model_length" || r.finish == "max_tokens"}
	if r.wantsCalls && !whole.cut {
		whole.calls = r.calls.finish(&r.thoughts, echoOwner)
	}
	switch {
	case strings.HasPrefix(r.finish, "content_filter"):
		return result{}, &failure.Error{Class: failure.Permanent, Summary: "HTTP 200, but the model's content filter stopped the answer"}
	case r.finish == "error":
		return result{}, retryable("HTTP 200, but the model failed while answering")
	case whole.cut && (whole.text == "" || r.stillReasoning()):
		return result{}, curable{moreRoom, retryable("HTTP 200, but " + usedUpTokens)}
	case whole.text == "" && len(whole.calls) == 0 && !r.mayBeBlank:
		return result{}, retryable("HTTP 200, but the model's answer was empty")
	}
	return whole, nil
}

// tokens is what the request cost, by the server's count or else by estimate.
func (r *reply) tokens(promptEstimate int64) int64 {
	if r.usage > 0 || !r.billable {
		return r.usage
	}
	const mostBytes = math.MaxInt32 / 2 // leaves room to count in a 32-bit int
	return promptEstimate + contract.EstimateTokens(int(min(r.written, mostBytes)))
}
