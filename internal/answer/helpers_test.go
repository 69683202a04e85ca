package answer_test

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/answer"
	"lull/internal/models"
	"lull/internal/notice"
	"lull/internal/tool"
)

// response is one step of a model's script.
type response struct {
	contract.Answer
	err error
}

type script = []response

// says answers with a text and calls. A call is a tool's name, with any arguments after a space.
func says(text string, calls ...string) response {
	r := response{Answer: contract.Answer{Text: text, Tokens: 10}}
	for _, call := range calls {
		name, arguments, _ := strings.Cut(call, " ")
		r.Calls = append(r.Calls, contract.ToolCall{Name: name, Arguments: arguments})
	}
	return r
}

func calls(calls ...string) response { return says("", calls...) }

func refuses(remedy failure.Remedy) response {
	return response{err: &failure.Error{Class: failure.Adjust, Remedy: remedy}}
}

// world is one burst with all around it: it is the model, the transcriber, the journal, the slot and the watcher.
type world struct {
	answer.Answerer
	t     *testing.T
	job   answer.Job
	tools []tool.Tool
	files map[string]string // content by Ref

	context  int // that the model tells of
	script   script
	toolErr  error // of every tool
	startErr error // of StartEffect
	askErr   error // in place of ErrAsked

	holdsSlot atomic.Bool
	prompts   []contract.Prompt
	log       []string // what the tools and the journal did, in order
	ran       []string // the tools, with any arguments
	fetched   []string
	drafts    []string
	saidAhead string
}

// inWorld runs a test in fake time, with the default settings and a tool of each kind.
func inWorld(t *testing.T, name string, test func(*world)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			w := &world{t: t, files: map[string]string{}}
			w.Answerer = answer.Answerer{
				Models: new(models.Knowledge).NewSet(w, nil, nil), Transcriber: w, Resources: answer.NewResources(nil, t.TempDir()),
				PromptBytes: 3072 * contract.BytesPerToken, ReplyTokens: 1024, FileBytes: 20 << 20, MaxSteps: 8, ToolTimeout: time.Minute,
				Warn: func(string, ...any) {}, Retried: func(failure.Class) {},
			}
			w.job = answer.Job{
				Now: time.Date(2026, 3, 2, 9, 30, 0, 0, time.UTC), Fetch: w.fetch,
				LoadPicture: func(int64) (contract.Image, bool) { return contract.Image{}, true },
				OfferTools:  func(context.Context) []tool.Tool { return w.tools }, Rights: w,
			}
			w.job.Messages = []contract.Message{message(contract.FromPerson, 0, "Hi.")}
			w.offer("look", tool.Tool{})
			w.offer("browse", tool.Tool{Origin: contract.FromWeb})
			w.offer("switch", tool.Tool{Effect: true, Confirm: tool.AfterForeign})
			w.offer("pay", tool.Tool{Effect: true, Confirm: tool.Always})
			w.offer("remember", tool.Tool{Effect: true, Local: true, Confirm: tool.AfterForeign})
			test(w)
		})
	})
}

func message(origin contract.Origin, exchange int64, text string) contract.Message {
	return contract.Message{Content: contract.Content{Text: text}, Origin: origin, Exchange: exchange}
}

func (w *world) addHistory(exchanges int64, answerBytes int) {
	for i := range exchanges {
		w.job.Memory.History = append(w.job.Memory.History,
			message(contract.FromPerson, i+1, "Well?"), message(contract.FromModel, i+1, strings.Repeat("a", answerBytes)))
	}
}

func (w *world) offer(name string, t tool.Tool) {
	t.Name = name
	if t.Run == nil {
		t.Run = func(_ context.Context, call tool.Call) (tool.Result, error) {
			expect(w, "a tool holds the slot", w.holdsSlot.Load(), false)
			w.log = append(w.log, "run "+name)
			w.ran = append(w.ran, strings.TrimSuffix(name+" "+call.Arguments, " {}"))
			return tool.Result{Text: "ok"}, w.toolErr
		}
	}
	w.tools = append(w.tools, t)
}

// try runs one turn, which must use up the script.
func (w *world) try(responses ...response) (answer.Reply, error) {
	w.t.Helper()
	w.script = responses
	w.holdsSlot.Store(true)
	reply, err := w.Answer(w.t.Context(), &w.job, answer.Host{Slot: w, Journal: w, Watcher: w})
	expect(w, "responses left", len(w.script), 0)
	return reply, err
}

func (w *world) reply(responses ...response) answer.Reply {
	w.t.Helper()
	reply, err := w.try(responses...)
	if err != nil {
		w.t.Fatal(err)
	}
	return reply
}

func (w *world) lastPrompt() contract.Prompt { return w.prompts[len(w.prompts)-1] }

// results are those in the last prompt.
func (w *world) results() (all []string) {
	for _, turn := range w.lastPrompt().Turns {
		for _, c := range turn.Calls {
			all = append(all, c.Result)
		}
	}
	return all
}

func (w *world) Name() string { return "scripted" }

func (w *world) ContextTokens(context.Context) int { return w.context }

func (w *world) Generate(_ context.Context, p contract.Prompt) (contract.Answer, error) {
	if len(w.script) == 0 {
		w.t.Fatal("the model was asked once too often")
	}
	expect(w, "the model has the slot", w.holdsSlot.Load(), true)
	next := w.script[0]
	w.script, w.prompts = w.script[1:], append(w.prompts, p)
	p.Progress(next.Text)
	return next.Answer, next.err
}

// Transcribe hears the recording's bytes as words.
func (w *world) Transcribe(_ context.Context, _ string, audio []byte) (string, error) {
	if string(audio) == "noise" {
		return "", &failure.Error{Class: failure.Permanent}
	}
	return string(audio), nil
}

func (w *world) fetch(_ context.Context, file contract.File, limit int64, into io.Writer) error {
	expect(w, "a download holds the slot", w.holdsSlot.Load(), false)
	w.fetched = append(w.fetched, file.Ref)
	if int64(len(w.files[file.Ref])) > limit {
		return contract.ErrTooLarge
	}
	_, err := io.WriteString(into, w.files[file.Ref])
	return err
}

func (w *world) Free() { w.holdsSlot.Store(false) }

func (w *world) Take(context.Context) bool {
	w.holdsSlot.Store(true)
	return true
}

func (w *world) Doing(answer.Stage, string) {}

func (w *world) Progress(soFar string) {
	if soFar != "" {
		w.drafts = append(w.drafts, soFar)
	}
}

func (w *world) Tool(_ context.Context, name string) (tool.Tool, bool) {
	i := slices.IndexFunc(w.tools, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 {
		return tool.Tool{}, false
	}
	return w.tools[i], true
}

func (w *world) MayUse(_ context.Context, _ string, t tool.Tool) bool { return t.Permits(tool.Asker{}) }

// The journal writes to the job, so that a second try is the burst's next turn.

func (w *world) Context() context.Context { return w.t.Context() }

func (w *world) AwaitWindow() error { return nil }

func (w *world) SaveReading(r contract.Reading) (contract.Reading, error) {
	for i, picture := range r.Pictures {
		r.Pictures[i] = contract.Picture{ID: int64(100*len(w.job.Readings) + i), Size: len(picture.Data)}
	}
	w.job.Readings = append(slices.Clone(w.job.Readings), r)
	return r, nil
}

func (w *world) record(c contract.Call) (id int64) {
	w.log = append(w.log, string(c.State)+" "+c.Tool)
	w.job.Calls = slices.Clone(w.job.Calls)
	if c.ID == 0 {
		c.ID = int64(len(w.job.Calls) + 1)
		w.job.Calls = append(w.job.Calls, c)
	}
	w.job.Calls[c.ID-1] = c
	return c.ID
}

func (w *world) SaveCall(c contract.Call) (contract.Call, error) {
	w.record(c)
	return c, nil
}

func (w *world) StartEffect(c contract.Call, _ tool.Tool) (int64, context.Context, error) {
	if w.startErr != nil {
		return 0, nil, w.startErr
	}
	c.State, c.Effect = contract.CallStarted, true
	return w.record(c), w.t.Context(), nil
}

func (w *world) FinishEffect(c contract.Call) contract.Call {
	w.record(c)
	return c
}

func (w *world) Change(c contract.Call, _ tool.Tool) (contract.Call, error) {
	c.State, c.Effect, c.Result = contract.CallDone, true, "kept"
	w.record(c)
	return c, nil
}

func (w *world) Ask(c contract.Call, said string, _ notice.Text) error {
	if w.askErr == nil {
		c.State, c.Shown, w.saidAhead = contract.CallAsked, true, said
		w.record(c)
	}
	return cmp.Or(w.askErr, answer.ErrAsked)
}

func expect[T any](w *world, what string, got, want T) {
	w.t.Helper()
	if !reflect.DeepEqual(got, want) {
		w.t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
