//go:build eval

package eval

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"lull/bot/contract"
	"lull/internal/llm"
	"lull/internal/speech"
	"lull/internal/testkit/faketelegram"
)

const (
	spokenQuestion = "What is the capital of France?"
	questionsCore  = "capital of France"

	// leastShareHeard leaves room for the words that a small model mishears, and for numbers that it spells otherwise.
	leastShareHeard = 0.7
)

// TestVoice goes the whole way: Piper's question, its transcript, the model's answer, Piper again, and a transcript of that.
func TestVoice(t *testing.T) {
	piper := speech.Options{Kind: "piper", BaseURL: requiredURL(t, "LULL_EVAL_PIPER_URL", "http://127.0.0.1:5000")}
	ears := llm.Options{
		BaseURL: requiredURL(t, "LULL_EVAL_TRANSCRIPTION_URL", "http://127.0.0.1:8081/v1"),
		Name:    cmp.Or(os.Getenv("LULL_EVAL_TRANSCRIPTION_MODEL"), "whisper-1"),
	}
	s := serverFromEnvironment(t)
	s.settings["transcription"] = map[string]string{"base_url": ears.BaseURL, "name": ears.Name}
	s.settings["speech"] = map[string]string{"kind": piper.Kind, "base_url": piper.BaseURL}
	question, err := speech.New(piper).Speak(t.Context(), spokenQuestion)
	must(t, err)
	c := startWorld(t, s, variant{maxTokens: 48, crossed: "keep", noTools: true}).newChat(false)

	began := time.Now()
	c.telegram.AddFile("question", question.Data)
	c.telegram.Deliver(faketelegram.Message{Chat: c.id, Name: personName, Extra: `"voice":{"file_id":"question","mime_type":"audio/ogg"}`})
	c.settle()
	took := time.Since(began)

	posts, answers := c.posts(), c.answers() // a slow machine also gets a notice that the reply is late
	if len(answers) != 1 || posts[len(posts)-1].File.Kind != contract.Voice {
		t.Fatalf("want an answer and then a voice note, got %q:\n%s", textsNotIn(nil, posts), c.log())
	}
	answer, note := answers[0].Text, posts[len(posts)-1].File
	if !slices.ContainsFunc(c.proxy.takeCalls(), func(call *modelCall) bool { return call.holds(questionsCore) }) {
		t.Errorf("the model was not told the question %q", spokenQuestion)
	}
	checkOgg(t, note.Data)
	client := llm.New(ears)
	defer client.Close()
	heard, err := client.Transcribe(t.Context(), note.Name, note.Data)
	must(t, err)
	share := shareHeard(speech.Words(answer), heard)
	fmt.Printf("Asked:    %s\nAnswered: %s\nHeard:    %s\n", spokenQuestion, answer, heard)
	fmt.Printf("%.0f%% of the words were heard. The voice note (%v, %d bytes) came after %.1fs.\n", 100*share, note.Length, len(note.Data), took.Seconds())
	if share < leastShareHeard {
		t.Error("the voice note does not say the answer")
	}
}

func requiredURL(t *testing.T, variable, example string) string {
	t.Helper()
	url := strings.TrimRight(os.Getenv(variable), "/")
	if url == "" {
		t.Fatalf("set %s to that server's base URL, such as %s", variable, example)
	}
	return url
}

// checkOgg counts on opusinfo to fail after any warning.
func checkOgg(t *testing.T, ogg []byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "answer.ogg")
	must(t, os.WriteFile(path, ogg, 0o600))
	if report, err := exec.Command("opusinfo", path).CombinedOutput(); err != nil {
		t.Errorf("opusinfo: %v\n%s", err, report)
	}
}

// shareHeard is the share of the words said that are among those heard, and 0 if none was said.
func shareHeard(said, heard string) float64 {
	words := func(text string) []string {
		return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	all, among, found := words(said), words(heard), 0
	for _, word := range all {
		if slices.Contains(among, word) {
			found++
		}
	}
	return float64(found) / float64(max(len(all), 1))
}
