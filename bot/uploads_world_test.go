package bot_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

const studioLimit = 1000 // bytes of one upload

// studio is a speech server, a picture server and a tool that reads files.
type studio struct {
	w      *world
	isGone atomic.Bool // the tool "fetch" is no longer offered

	mu     sync.Mutex
	jobs   []string
	takes  time.Duration
	err    error
	brings []contract.Upload // what the tool "fetch" returns
}

// withStudio lets the world speak, paint and upload. A chat shows an upload as its kind and content, such as "<photo fox>".
func (w *world) withStudio() *studio {
	st := &studio{w: w}
	w.options.Speaker, w.options.Transcriber = st, transcriber{}
	w.options.Tools = &tool.Kit{Files: true, Painter: st, Sources: []tool.Source{st}, MaxSteps: 8, Timeout: time.Minute}
	return st
}

func (st *studio) start() *process {
	return st.w.startWith(func(p *process, options *bot.Options) {
		up := uploadingClient{client{st.w.service, p}}
		options.Attachments[0].Platform = up
		if st.w.canFind {
			options.Attachments[0].Platform = findingUploader{up}
		}
	})
}

// keepRunning is the world's, with uploads.
func (st *studio) keepRunning(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); wait(500 * ms) {
		if st.w.processes[len(st.w.processes)-1].hasExited() {
			st.start()
		}
	}
}

func (st *studio) work(ctx context.Context, job string) error {
	st.mu.Lock()
	st.jobs = append(st.jobs, job)
	takes, err := st.takes, st.err
	st.mu.Unlock()
	if !pause(ctx, takes) {
		return ctx.Err()
	}
	return err
}

func (st *studio) behave(takes time.Duration, err error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.takes, st.err = takes, err
}

func (st *studio) done() []string {
	st.mu.Lock()
	defer st.mu.Unlock()
	return slices.Clone(st.jobs)
}

func (st *studio) Speak(ctx context.Context, words string) (contract.Upload, error) {
	return contract.Upload{Kind: contract.Voice, Name: "voice.ogg", Data: []byte(words)}, st.work(ctx, words)
}

func (st *studio) Paint(ctx context.Context, prompt string, from *contract.Image) (contract.Upload, error) {
	switch {
	case from != nil && from.MediaType == "image/jpeg":
		prompt = "photo+" + prompt
	case from != nil:
		prompt = string(from.Data) + "+" + prompt
	}
	return contract.Upload{Kind: contract.Photo, Name: "picture.png", MediaType: "image/png", Data: []byte(prompt)}, st.work(ctx, prompt)
}

func (st *studio) Tools(context.Context, tool.Asker) []tool.Tool {
	if st.isGone.Load() {
		return nil
	}
	return []tool.Tool{{
		ToolSpec: contract.ToolSpec{Name: "fetch", Parameters: `{"type":"object"}`}, Server: "archive",
		Run: func(context.Context, tool.Call) (tool.Result, error) {
			return tool.Result{Text: "found", Files: st.brings}, nil
		},
	}}
}

// uploadingClient has a line of text stand for a file, so that the service treats it like any send.
type uploadingClient struct{ client }

func (uploadingClient) UploadLimit(bot.FileKind) int64 { return studioLimit }

func (c uploadingClient) Upload(ctx context.Context, out bot.Outgoing) (string, error) {
	return c.Send(ctx, withFileAsText(out))
}

type findingUploader struct{ uploadingClient }

func (c findingUploader) Find(ctx context.Context, out bot.Outgoing, after string, known []string) (string, error) {
	return finder{c.client}.Find(ctx, withFileAsText(out), after, known)
}

func withFileAsText(out bot.Outgoing) bot.Outgoing {
	if out.File != nil {
		out.Text = fmt.Sprintf("<%s %s>", out.File.Kind, out.File.Data)
	}
	return out
}

// judgeUploads gives the first so many uploads a verdict.
func (w *world) judgeUploads(times int, v verdict) {
	w.onSend = func(_ int, out bot.Outgoing) verdict {
		if out.File == nil || times == 0 {
			return verdict{}
		}
		times--
		return v
	}
}

// expectAmong is expect for a chat in which files and text may overtake each other. Each want must match one post.
func (w *world) expectAmong(chat string, want ...string) {
	w.t.Helper()
	left := w.texts(chat)
	fits := len(left) == len(want)
	for _, one := range want {
		i := slices.IndexFunc(left, func(got string) bool { return matches(got, one) })
		if fits = fits && i >= 0; fits {
			left = slices.Delete(left, i, i+1)
		}
	}
	if !fits {
		w.t.Errorf("%s was sent\n%q, want in any order\n%q", chat, w.texts(chat), want)
	}
}

// inDatabase runs a statement past the store, and returns the number that it selects.
func (w *world) inDatabase(statement string) (selected int) {
	w.t.Helper()
	db, err := sql.Open("sqlite", w.path)
	w.must(err)
	defer func() { w.must(db.Close()) }()
	rows, err := db.Query(statement)
	w.must(err)
	defer func() { w.must(rows.Close()) }()
	for rows.Next() {
		w.must(rows.Scan(&selected))
	}
	w.must(rows.Err())
	return selected
}

func (w *world) expectStoredFiles(n int) {
	w.t.Helper()
	equal(w.t, "the number of stored files", w.inDatabase(`SELECT count(*) FROM upload_data`), n)
}

// leaveNoRoomIn makes each write to a table of large things fail.
func (w *world) leaveNoRoomIn(table string) {
	w.inDatabase(`CREATE TRIGGER full_` + table + ` BEFORE INSERT ON ` + table + ` BEGIN SELECT raise(ABORT, 'the disk is full'); END`)
}

func (w *world) speakTo(words string) { w.sendFile(bot.File{Kind: bot.Voice}, words) }
