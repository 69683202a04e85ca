package llm

import (
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

func TestFailures(t *testing.T) {
	raw := func(status int, body string) fake.Reply { return fake.Reply{Status: status, Body: body} }
	header := func(status int, name, value string) fake.Reply {
		return fake.Reply{Status: status, Header: map[string]string{name: value}}
	}
	gemini := func(quota string) fake.Reply {
		return raw(429, `[{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"You exceeded your current quota",`+
			`"details":[{"violations":[{"quotaId":"`+quota+`"}]}]}}]`)
	}
	hi := fake.Delta("hi")
	for want, replies := range map[verdict][]fake.Reply{
		{class: failure.Retryable}: {
			raw(408, ""), raw(409, ""), raw(498, ""), raw(500, `{"error":"oops"}`), raw(502, "<html>"), raw(504, ""),
			fake.Fail(503, "unavailable_error", "Loading model"), fake.Fail(529, "overloaded_error", ""),
			fake.Fail(429, "rate_limit_exceeded", ""), fake.Fail(429, "slow_down", ""), fake.Fail(429, "rate_limit_error", ""),
			gemini("RequestsPerMinute"), header(402, "Retry-After", "3"), header(400, "X-Should-Retry", "true"),
			raw(200, `{"error":{"code":502,"message":"upstream"}}`), raw(200, ""), raw(200, "{}"),
			events(": busy", hi, `data: {"error":{"type":"server_error","code":null}}`),
			events(hi, `data: {"x_groq":{"error":"over capacity"},"choices":[{"finish_reason":"stop"}]}`),
			events(hi, fake.Finish("error")), events(hi), events("data: [DONE]"), {Events: []string{hi}, Reset: true},
			events(hi, `data: {"choi`, fake.Finish("stop")),
			events(fake.Delta(" \n"), fake.Finish("stop")), events(fake.Delta("<think>a</think>"), fake.Finish("stop")),
			events(fake.Delta(strings.Repeat("a", maxText)), fake.Finish("stop")),
			events(fake.Delta(strings.Repeat("a", maxText-99)), fake.Delta(strings.Repeat("a", 100)), fake.Finish("stop")),
		},
		{class: failure.Permanent}: {
			fake.Fail(400, "invalid_request_error", "No"), raw(422, ""),
			raw(403, `{"error":{"code":403,"message":"Flagged by moderation","metadata":{"flagged_input":"prompt is too long"}}}`),
			events(hi, fake.Finish("content_filter")), events(fake.Finish("content_filter: PROHIBITED_CONTENT")),
			events(`data: {"error":{"type":"invalid_request_error"}}`),
			events(`data: {"choices":[{"error":{"code":400},"finish_reason":"error"}]}`),
		},
		{class: failure.Permanent, remedy: failure.OtherModel}: {
			raw(401, `{"error":{"code":401,"type":"authentication_error"}}`), raw(403, ""), raw(402, ""), raw(501, ""),
			raw(400, `[{"error":{"code":400,"details":[{"reason":"API_KEY_INVALID"}]}}]`),
			fake.Fail(404, "not_found_error", "model 'vision' not found"), raw(404, "404 page not found"),
			raw(200, "\n<!doctype html>"), header(308, "Location", "/v2"), header(500, "X-Should-Retry", "false"),
			fake.Fail(429, "insufficient_quota", ""), fake.Fail(429, "credit_balance_exhausted", ""),
			fake.Fail(429, "project_spend_limit_exceeded", ""), fake.Fail(429, "organization_usage_limit_exceeded", ""),
			gemini("RequestsPerDay"), fake.Fail(429, "", "Your prepayment credits are depleted"),
			fake.Fail(400, "", "Your credit balance is too low"), fake.Fail(400, "", "You reached your specified API usage limits"),
			raw(429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`),
			fake.Fail(500, "", "model requires more system memory"), fake.Fail(400, "model_decommissioned", ""), raw(410, ""),
			fake.Fail(400, "", "max_tokens is too large"), fake.Fail(400, "unsupported_value", "'temperature' must be 1"),
			events(hi, `data: {"error":{"code":402},"choices":[{"finish_reason":"error"}]}`), raw(200, `{"error":{"code":401}}`),
		},
		{class: failure.Adjust, remedy: failure.Shrink}: {
			fake.Fail(413, "rate_limit_exceeded", "Request too large"), fake.Fail(429, "rate_limit_exceeded", "Request too large"),
			fake.Fail(400, "context_length_exceeded", ""), fake.Fail(400, "exceed_context_size_error", ""),
			fake.Fail(400, "", "The maximum context length is 8, with max_tokens"), fake.Fail(400, "", "Please reduce the length of the messages"),
			fake.Fail(400, "", "the prompt is longer than the context length"),
			fake.Fail(400, "", "prompt is too long"), fake.Fail(400, "", "The input token count (9) exceeds the maximum"),
			events(`data: {"error":{"code":"context_length_exceeded"}}`),
		},
		{class: failure.Adjust, remedy: failure.DropImages}: {
			fake.Fail(500, "server_error", "image input is not supported"), fake.Fail(400, "", "image_url is only supported by certain models"),
			fake.Fail(404, "", "No endpoints found that support image input"), fake.Fail(413, "request_too_large", "Request Entity Too Large"),
		},
	} {
		for i, reply := range replies {
			run(t, string(want.class)+strconv.Itoa(int(want.remedy))+"/"+strconv.Itoa(i), func(t *testing.T, b *bench) {
				b.server.Script(reply)
				answer, err := b.Generate(t.Context(), photo)
				got := classified(t, err, want.class, want.remedy)
				if !strings.Contains(got.Summary, "HTTP "+strconv.Itoa(max(reply.Status, 200))) || answer.Text != "" || len(b.server.Calls()) != 1 {
					t.Errorf("got %+v, %v after %d requests", answer, err, len(b.server.Calls()))
				}
				if reply.Status > 200 && answer.Tokens != 0 || reply.Status == 0 && answer.Tokens == 0 {
					t.Errorf("%d tokens", answer.Tokens)
				}
			})
		}
	}
}

func TestRetryAfter(t *testing.T) {
	type header = map[string]string
	for want, reply := range map[time.Duration]fake.Reply{
		250 * time.Millisecond:  {Header: header{"retry-after-ms": "250", "Retry-After": "1"}},
		1500 * time.Millisecond: {Header: header{"Retry-After": "1.5"}},
		time.Minute:             {Header: header{"Retry-After": "Tue, 01 Jan 2030 00:01:00 GMT", "Date": "Tue, 01 Jan 2030 00:00:00 GMT"}},
		9 * time.Second:         {Body: `[{"error":{"details":[{},{"retryDelay":"9s"}]}}]`},
		0:                       {Header: header{"retry-after-ms": "soon", "Retry-After": "-1"}},
	} {
		run(t, want.String(), func(t *testing.T, b *bench) {
			reply.Status = 429
			b.server.Script(reply)
			_, err := b.Generate(t.Context(), hello)
			if got := classified(t, err, failure.Retryable, failure.NoRemedy).RetryAfter; got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestErrorsAreSafeToKeep(t *testing.T) {
	run(t, "key and quoted text", func(t *testing.T, b *bench) {
		b.server.Script(fake.Fail(400, "private", "private  "+strings.Repeat(key+"é", 1000)))
		_, err := b.Generate(t.Context(), hello)
		got := classified(t, err, failure.Permanent, failure.NoRemedy)
		if strings.Contains(got.Summary, "private") || !strings.HasPrefix(got.Detail, "private") ||
			strings.Contains(got.Error(), "sk-") || len(got.Detail) > maxDetail || !utf8.ValidString(got.Detail) {
			t.Error(got)
		}
	})
}
