package document

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func shell(script string) process {
	return process{path: "/bin/sh", arguments: []string{"-c", script}, maxOutput: 1000}
}

func TestAChildGetsNoSecrets(t *testing.T) {
	t.Setenv("TELEGRAM_BOT_TOKEN", "secret")
	got, err := shell("export -p").run(t.Context(), stored(t, ""))
	if err != nil || !strings.Contains(string(got.output), "LC_ALL") || strings.Contains(string(got.output), "secret") {
		t.Errorf("got %q, %v", got.output, err)
	}
}

func TestAChildThatWritesWithoutEndIsStopped(t *testing.T) {
	got, err := shell("while :; do echo more; done").run(t.Context(), stored(t, ""))
	if err != nil || !got.overflowed || len(got.output) != 1000 {
		t.Errorf("got %d bytes, %v", len(got.output), err)
	}
}

func TestAChildEndsWithItsContext(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var said []byte
	go func() {
		said, _ = os.ReadFile(pipe)
		cancel()
	}()
	_, err := shell("printf $$ >'"+pipe+"'; while :; do :; done").run(ctx, stored(t, ""))
	pid, _ := strconv.Atoi(string(said))
	if _, gone := os.Stat("/proc/" + string(said)); !errors.Is(err, context.Canceled) || pid == 0 || gone == nil {
		t.Errorf("got %v, and process %d may live", err, pid)
	}
}

func TestAChildThatTheServiceManagerStopsRunsAgain(t *testing.T) {
	mark := "'" + filepath.Join(t.TempDir(), "mark") + "'"
	got, err := shell("read line; [ -e "+mark+" ] || { : >"+mark+"; kill $$; }; printf $line").run(t.Context(), stored(t, "whole\n"))
	if err != nil || string(got.output) != "whole" {
		t.Errorf("got %q, %v", got.output, err)
	}
}
