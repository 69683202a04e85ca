package llm

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"

	"lull/bot/contract"
	"lull/bot/failure"
	fake "lull/internal/testkit/fakemodel"
)

func withImages(sizes ...int) contract.Prompt {
	turn := contract.PromptTurn{Text: "<&>"}
	for _, size := range sizes {
		turn.Images = append(turn.Images, contract.Image{MediaType: "image/png", Data: bytes.Repeat([]byte("abcdefg"), size)[:size]})
	}
	return contract.Prompt{Turns: []contract.PromptTurn{turn}}
}

func TestImagesArriveWhole(t *testing.T) {
	run(t, "with a length, and the same each time", func(t *testing.T, b *bench) {
		b.options.Extra = map[string]json.RawMessage{"top_p": []byte("0.5"), "a": []byte("1"), "z": []byte("2")}
		prompt := withImages(0, 1, 2, 3<<13, 100_001)
		b.mustAnswer(t, prompt)
		b.mustAnswer(t, prompt)
		call := b.server.Await(0)
		if call.Body != b.server.Await(1).Body || call.Header.Get("Content-Length") != strconv.Itoa(len(call.Body)) || !strings.Contains(call.Body, "<&>") {
			t.Errorf("sent %v, %.300s", call.Header, call.Body)
		}
		for i, image := range prompt.Turns[0].Images {
			if call.Messages[0].Images[i] != "data:image/png;base64,"+base64.StdEncoding.EncodeToString(image.Data) {
				t.Errorf("image %d changed", i)
			}
		}
	})
}

func TestExtraFields(t *testing.T) {
	run(t, "replace, remove and add", func(t *testing.T, b *bench) {
		b.options.Temperature = new(0.5)
		const extra = `{"stream_options":null,"temperature":1,"provider":{"sort": "price"}}`
		if err := json.Unmarshal([]byte(extra), &b.options.Extra); err != nil {
			t.Fatal(err)
		}
		b.mustAnswer(t, contract.Prompt{Turns: hello.Turns})
		const want = `{"max_tokens":100,"messages":[{"role":"user","content":"hello"}],"model":"m","provider":{"sort":"price"},"stream":true,"temperature":1}`
		if got := b.server.Await(0).Body; got != want {
			t.Error(got)
		}
	})
	run(t, "a refused one is named", func(t *testing.T, b *bench) {
		b.options.Extra = map[string]json.RawMessage{"n": []byte("1"), "top_k": []byte("5")}
		b.server.Script(fake.Fail(400, "", "Unrecognized request argument supplied: top_k"))
		_, err := b.Generate(t.Context(), hello)
		if got := classified(t, err, failure.Permanent, failure.OtherModel); !strings.Contains(got.Summary, "top_k in model.extra") {
			t.Error(got)
		}
	})
}

func firstRequest(options Options, prompt contract.Prompt) (body, error) {
	g := generation{client: New(options)}
	g.dialect = g.client.recall("")
	request := g.request(prompt, nil)
	_, fields := TestedFormat.Open(request).Encode()
	return request.body(fields, nil)
}

func TestOpenAIGetsTheNewerNameForTheCap(t *testing.T) {
	content, err := firstRequest(Options{BaseURL: "https://api.openai.com/v1"}, hello)
	if err != nil || !bytes.Contains(content.segments[0].data, []byte(`"max_completion_tokens":8192`)) {
		t.Error(content, err)
	}
}

func BenchmarkTenMegabytesOfImages(b *testing.B) {
	prompt := withImages(5<<20, 5<<20)
	b.ReportAllocs()
	for b.Loop() {
		content, _ := firstRequest(Options{}, prompt)
		_, _ = io.Copy(io.Discard, content.open())
	}
}
