package console_test

import (
	"os"
	"path/filepath"
	"testing"

	"lull/bot"
	"lull/bot/console"
	"lull/bot/failure"
)

func plan(content string) bot.Outgoing {
	return bot.Outgoing{Key: "key", File: &bot.Upload{Kind: bot.Document, Name: "../plan.csv", Data: []byte(content)}}
}

func TestAFileIsNeverSavedOverAnother(t *testing.T) {
	t.Chdir(t.TempDir())
	screen := &harness{}
	var uploader bot.Uploader = console.New(console.Options{Out: screen})
	names := []string{"plan.csv", "plan-2.csv", "plan-3.csv"}
	for _, name := range names {
		if _, err := uploader.Upload(t.Context(), plan(name)); err != nil {
			t.Fatal(err)
		}
	}
	for i, name := range names {
		path, _ := filepath.Abs(filepath.Join("lull-files", name))
		if content, err := os.ReadFile(path); string(content) != name || screen.posts[i] != "(saved as "+path+")" {
			t.Errorf("%s holds %q, %v; the screen shows %q", path, content, err, screen.posts[i])
		}
	}
}

func TestAFileThatCannotBeSavedEndsNoChat(t *testing.T) {
	screen := &harness{}
	_, err := console.New(console.Options{Out: screen, Folder: os.DevNull}).Upload(t.Context(), plan("x"))
	if err == nil || failure.From(err, "").Class != failure.Permanent || len(screen.posts) > 0 {
		t.Errorf("got %v, and the screen shows %q", err, screen.posts)
	}
}
