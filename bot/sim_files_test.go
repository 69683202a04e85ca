package bot_test

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"lull/bot"
	"lull/bot/contract"
	"lull/internal/tool"
)

// A file's content is the word that wished for it. This trigger notes it, since a file that is sent leaves the database.
const fileTrigger = `
	CREATE TABLE seen_files (key TEXT, content TEXT, at INTEGER);
	CREATE TRIGGER see_file AFTER INSERT ON upload_data BEGIN
		INSERT INTO seen_files SELECT part, CAST(NEW.data AS TEXT), true_time() FROM uploads WHERE id = NEW.upload;
	END`

// simFile is a file that lull has queued.
type simFile struct {
	key      string
	word     simWord
	queued   time.Time
	isStored bool // at the end
}

// text is how a chat shows it.
func (f simFile) text() string { return fmt.Sprintf("file %v as %s", f.word, f.key) }

func isFileText(text string) bool { return strings.HasPrefix(text, "file ") }

// asText lets the service treat a file as any other send, with the same faults.
func asText(out bot.Outgoing) bot.Outgoing {
	if out.File != nil {
		out.Text = simFile{key: out.Key, word: wordIn(string(out.File.Data))}.text()
	}
	return out
}

// fileClient uploads files, and finds them by their keys.
type fileClient struct{ client }

func (fileClient) UploadLimit(contract.FileKind) int64 { return 1 << 20 }

func (c fileClient) Upload(ctx context.Context, out bot.Outgoing) (string, error) {
	return c.Send(ctx, asText(out))
}

func (c fileClient) Find(ctx context.Context, out bot.Outgoing, after string, known []string) (string, error) {
	return finder(c).Find(ctx, asText(out), after, known)
}

// Paint is a run like that of any tool, so a picture that is paid for is an effect that has acted.
func (server toolServer) Paint(ctx context.Context, prompt string, _ *contract.Image) (contract.Upload, error) {
	ctx, cancel := context.WithTimeout(ctx, simToolTimeout)
	defer cancel()
	_, err := server.run(ctx, tool.Call{Arguments: prompt})
	return contract.Upload{Kind: contract.Photo, Name: "picture.png", MediaType: "image/png", Data: []byte(prompt)}, err
}

// readFiles is the part of readCommits that is about files. No server sees send_file run, so its file stands for that.
func (sim *simulation) readFiles(db *sql.DB) {
	rows, err := db.Query(`SELECT key, content, at, EXISTS (SELECT 1 FROM uploads WHERE part = key) FROM seen_files`)
	sim.must(err)
	defer func() { sim.must(rows.Close()) }()
	for rows.Next() {
		var file simFile
		var content string
		var at int64
		sim.must(rows.Scan(&file.key, &content, &at, &file.isStored))
		file.word, file.queued = wordIn(content), time.Unix(0, at)
		sim.uploads = append(sim.uploads, file)
		if file.word.wish == wishFile {
			sim.toolRuns = append(sim.toolRuns, toolRun{word: file.word, at: file.queued, acted: true, reported: true})
		}
	}
	sim.must(rows.Err())
}
