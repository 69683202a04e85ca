//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"lull/internal/testkit/faketelegram"
)

// The endless tiny model writes up to its cap: answers of about 570 bytes, and summaries of about 970.
const (
	answerTokens  = 460
	summaryTokens = 780
)

// cacheMeter adds up llama.cpp's own counts of the prompt tokens that it read, and that it had in its cache.
type cacheMeter struct {
	read, cached, summaries atomic.Int64
	begun, ended            atomic.Int64
}

func (m *cacheMeter) watch(request []byte) ([]byte, func(string) string) {
	if bytes.Contains(request, []byte("Write notes")) {
		m.summaries.Add(1)
		request = bytes.Replace(request, fmt.Append(nil, `"max_tokens":`, answerTokens), fmt.Append(nil, `"max_tokens":`, summaryTokens), 1)
	}
	if len(request) > 0 {
		m.begun.Add(1)
	}
	return request, func(line string) string {
		var chunk struct {
			Timings *struct {
				Read   int64 `json:"prompt_n"`
				Cached int64 `json:"cache_n"`
			}
		}
		if json.Unmarshal([]byte(strings.TrimPrefix(line, "data:")), &chunk) == nil && chunk.Timings != nil {
			m.read.Add(chunk.Timings.Read)
			m.cached.Add(chunk.Timings.Cached)
			m.ended.Add(1)
		}
		return strings.Replace(line, `"finish_reason":"length"`, `"finish_reason":"stop"`, 1) // so that an answer is one post
	}
}

// awaitIdle is the time that a person takes to read an answer, in which a summary can be written.
func (m *cacheMeter) awaitIdle(b *testing.B) {
	const glance = 150 * time.Millisecond
	time.Sleep(glance)
	for began := time.Now(); m.ended.Load() < m.begun.Load(); time.Sleep(glance) {
		if time.Since(began) > patience {
			b.Fatal("a call ended without llama.cpp's timings")
		}
	}
}

// BenchmarkPromptCache has one chat write 60 messages of 108 bytes, with the default tools and a
// prompt of 9 KiB. It needs a llama.cpp with one slot, and the endless tiny model, for which
// a token is about a byte. What it reports as read includes the first prompt and all summaries.
// One pass takes minutes, so run it with -benchtime 1x.
func BenchmarkPromptCache(b *testing.B) {
	const turns, promptTokens = 60, 9 << 10
	var meter cacheMeter
	modelURL := lineRelay{outsideProgram(b, "LULL_TEST_MODEL_URL"), meter.watch}.start(b)
	for b.Loop() {
		telegram, home := faketelegram.New(b), b.TempDir()
		path := filepath.Join(home, "lull.yaml")
		settings{
			"telegram.token": faketelegram.Token, "telegram.api_url": telegram.URL, "telegram.allow": "everyone", "telegram.send_rate": "0",
			"model.base_url": modelURL, "model.name": "tiny", "model.max_tokens": fmt.Sprint(answerTokens), "model.context_tokens": fmt.Sprint(promptTokens + answerTokens),
			"debounce.quiet": "50ms", "debounce.crossed": "keep", "admin.listen": "", "limits.replies_per_day": "0",
		}.save(b, path)
		lull := launch(b, []string{"HOME=" + home}, "run", "--config", path)
		for n := range turns {
			telegram.Say(person, fmt.Sprintf("%snumber %03d", strings.Repeat("words of mine ", 7), n))
			telegram.AwaitPosts(n + 1)
			meter.awaitIdle(b)
		}
		lull.stop()
	}
	replies := float64(turns * b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(meter.read.Load())/replies, "read-tokens/reply")
	b.ReportMetric(float64(meter.cached.Load())/replies, "cached-tokens/reply")
	b.ReportMetric(float64(meter.summaries.Load())/float64(b.N), "summaries")
}
