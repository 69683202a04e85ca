package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strings"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
)

const (
	usualLine = 512
	maxText   = 1 << 20 // also the longest line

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
	tools      toolbox

	exchange Exchange
	text     answerText
	end      Ending

	calls        int
	callBytes    int
	written      int64 // bytes that the model wrote, in any field
	reasoning    bool  // the model sent reasoning in a field of its own
	usage        int64
	promptTokens int
	billable     bool
	started      bool // the server accepted the request and began to answer
}

func (r *reply) readStream(call *call) error {
	r.billable = true
	lines := bufio.NewScanner(call.response.Body)
	lines.Buffer(make([]byte, usualLine), maxText)
	// Reading on to the end of the stream frees the connection for the next call.
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		if !isData || len(data) == 0 {
			continue
		}
		hadEnded := r.end != NotEnded
		event, err := r.exchange.Decode(data)
		if err != nil && !hadEnded {
			return call.broken(brokeOff, cmp.Or(lines.Err(), errGarbled))
		}
		if err := r.add(call, event); err != nil {
			return err
		}
		if r.end == NotEnded {
			call.silence.Reset(call.client.options.Timeout)
		} else if !hadEnded {
			call.silence.Reset(lastWords)
		}
	}
	if r.end == NotEnded {
		return call.broken(brokeOff, cmp.Or(lines.Err(), io.ErrUnexpectedEOF))
	}
	return nil
}

func (r *reply) readWhole(call *call) error {
	var whole json.RawMessage
	if err := call.decode(&whole); err != nil {
		r.billable = call.ctx.Err() != nil
		return err
	}
	event, err := r.exchange.Decode(whole)
	if err != nil {
		return call.refused(whole[:min(len(whole), maxErrorBody)])
	}
	r.billable = true
	return r.add(call, event)
}

func (r *reply) add(call *call, event Event) error {
	r.usage, r.promptTokens = max(r.usage, event.Tokens), max(r.promptTokens, event.PromptTokens)
	if event.Error != nil {
		return call.refused(event.Error)
	}
	r.started = r.started || event.Started
	r.end = cmp.Or(r.end, event.End)
	if !event.Wrote {
		return nil
	}
	r.text.write(event.Text)
	r.calls = event.CallsSoFar
	r.callBytes += event.CallBytes
	r.reasoning = r.reasoning || event.ReasoningBytes > 0
	r.written += int64(len(event.Text) + event.ReasoningBytes + event.CallBytes)
	if r.calls > MaxCalls || r.text.size()+r.callBytes > maxText {
		return retryable("HTTP 200, but the model wrote on without end")
	}
	if r.progress != nil {
		r.progress(r.soFar())
	}
	return nil
}

func (r *reply) soFar() string {
	const searched = 2 << 10 // a draft is searched anew for each piece, and a call comes early
	if r.stillReasoning() || r.calls > 0 || r.text.calls.Len() > 0 {
		return ""
	}
	text := r.text.String()
	if start := text[:min(len(text), searched)]; r.tools.bareCallAt(start, len(text) > searched) < len(start) {
		return ""
	}
	return text
}

func (r *reply) stillReasoning() bool { return r.withhold && !r.text.bareClose }

func (r *reply) reasoned() bool { return r.reasoning || r.text.hadReasoning }

// answer judges a reply that has been read to its end.
func (r *reply) answer() (contract.Answer, error) {
	r.text.end()
	words, leftInText := r.splitText()
	answer := contract.Answer{Text: words, Cut: r.end == ReachedCap, PromptTokens: r.promptTokens}
	if r.wantsCalls && !answer.Cut {
		answer.Calls = r.toolCalls(leftInText)
	}
	switch {
	case r.end == Filtered:
		return contract.Answer{}, &failure.Error{Class: failure.Permanent, Summary: "HTTP 200, but the model's content filter stopped the answer"}
	case r.end == Failed:
		return contract.Answer{}, retryable("HTTP 200, but the model failed while answering")
	case answer.Cut && (answer.Text == "" || r.stillReasoning() || leftInText != ""):
		return contract.Answer{}, curable{moreRoom, retryable("HTTP 200, but " + usedUpTokens)}
	case leftInText != "" && len(answer.Calls) == 0: // its words may promise what was not done
		return contract.Answer{}, curable{askAgain, retryable("HTTP 200, but " + brokenCall)}
	case answer.Text == "" && len(answer.Calls) == 0 && !r.mayBeBlank:
		return contract.Answer{}, retryable("HTTP 200, but the model's answer was empty")
	}
	return answer, nil
}

// splitText parts what the model said from the tool calls that the server has left in the text.
func (r *reply) splitText() (words, calls string) {
	text := r.text.String()
	at := r.tools.bareCallAt(text, true)
	return strings.TrimSpace(text[:at]), text[at:] + r.text.calls.String()
}

// toolCalls gives each call an ID of its own, and arguments.
func (r *reply) toolCalls(leftInText string) []contract.ToolCall {
	calls := r.exchange.Calls()
	if len(calls) == 0 && leftInText != "" {
		calls = r.tools.readCalls(leftInText)
	}
	used := map[string]bool{"": true}
	for i := range calls {
		call := &calls[i]
		if used[call.ID] {
			call.ID = rand.Text()[:callIDLength]
		}
		used[call.ID] = true
		call.Arguments = cmp.Or(strings.TrimSpace(call.Arguments), "{}")
	}
	return calls
}

// tokens is what the request cost, by the server's count or else by estimate.
func (r *reply) tokens(request *Request) int64 {
	if r.usage > 0 || !r.billable {
		return r.usage
	}
	const mostBytes = math.MaxInt32 / 2 // leaves room to count in a 32-bit int
	return request.estimateTokens() + contract.EstimateTokens(int(min(r.written, mostBytes)))
}
