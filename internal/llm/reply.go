package llm

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"lull/bot"
	"lull/internal/failure"
)

const (
	maxStream = 64 << 20 // each token comes in some 300 bytes of JSON
	maxText   = 1 << 20  // also the longest line

	// lastWords is how long a finished answer waits for its usage and the stream's end.
	lastWords = time.Second
)

var errGarbled = errors.New("an unreadable event")

// chunk is one event of a stream, or the whole body from a server that does not stream.
type chunk struct {
	envelope
	Groq    envelope `json:"x_groq"`
	Choices []struct {
		envelope
		Delta, Message delta
		FinishReason   string `json:"finish_reason"`
	}
	Usage struct {
		Prompt     int64 `json:"prompt_tokens"`
		Completion int64 `json:"completion_tokens"`
		Total      int64 `json:"total_tokens"`
	}
}

type delta struct {
	Content, Refusal, Reasoning string
	ReasoningContent            string `json:"reasoning_content"`
}

// reply gathers the answer to one request.
type reply struct {
	progress func(soFar string)
	withhold bool // the text is reasoning until a closing tag says otherwise

	text      strings.Builder
	reasoned  int // bytes of reasoning that came beside the text
	finish    string
	usage     int64
	billable  bool
	started   bool // the server accepted the request and began to answer
	bareClose bool // set by result
}

func (r *reply) readStream(call *call, response *http.Response) error {
	r.billable = true
	lines := bufio.NewScanner(io.LimitReader(response.Body, maxStream))
	lines.Buffer(make([]byte, 1024), maxText)
	// Reading on past [DONE] to the end frees the connection for the next call.
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		data = bytes.TrimSpace(data)
		if !isData || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			if r.finish == "" {
				break
			}
			continue
		}
		finished := r.finish != ""
		var event chunk
		if json.Unmarshal(data, &event) != nil {
			if finished {
				break
			}
			return call.broken(brokeOff, cmp.Or(lines.Err(), errGarbled))
		}
		if err := r.add(call, response, &event); err != nil {
			return err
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
	d := cmp.Or(choice.Delta, choice.Message)
	r.started = true
	r.finish = cmp.Or(r.finish, choice.FinishReason)
	r.reasoned += max(len(d.Reasoning), len(d.ReasoningContent))
	r.text.WriteString(d.Content)
	r.text.WriteString(d.Refusal)
	if r.text.Len() > maxText {
		return retryable("HTTP 200, but the model wrote on without end")
	}
	if r.progress != nil && d != (delta{}) {
		soFar, bareClose := withoutReasoning(r.text.String(), true)
		if r.withhold && !bareClose {
			soFar = ""
		}
		r.progress(soFar)
	}
	return nil
}

// result judges a reply that has been read to its end.
func (r *reply) result() (text string, err error) {
	text, r.bareClose = withoutReasoning(r.text.String(), false)
	switch {
	case strings.HasPrefix(r.finish, "content_filter"):
		return "", &failure.Error{Class: failure.Permanent, Summary: "HTTP 200, but the model's content filter stopped the answer"}
	case r.finish == "error":
		return "", retryable("HTTP 200, but the model failed while answering")
	case r.finish == "length" && (text == "" || r.withhold && !r.bareClose):
		return "", tweakable{raiseCap, retryable("HTTP 200, but the model used up its tokens before it answered; raise model.max_tokens")}
	case text == "":
		return "", retryable("HTTP 200, but the model's answer was empty")
	}
	return text, nil
}

// tokens is what the request cost, by the server's count or else by estimate.
func (r *reply) tokens(prompt bot.Prompt) int64 {
	if r.usage > 0 || !r.billable {
		return r.usage
	}
	return bot.EstimateTokens(textSize(prompt)+r.text.Len()+r.reasoned) + int64(countImages(prompt))*imageTokens
}
