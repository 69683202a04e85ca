package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lull/bot/failure"
	"lull/internal/tool"
)

// marked lists the live processes that have mark in their environment.
func marked(mark string) []string {
	var found []string
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		if content, _ := os.ReadFile(file); strings.Contains(string(content), mark) {
			found = append(found, file)
		}
	}
	return found
}

// gone counts a zombie as gone, since a container may have nobody to reap it.
func gone(pid string) func() bool {
	return func() bool {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	}
}

func TestACommandGetsOnlyItsOwnEnvironment(t *testing.T) {
	t.Setenv("TELEGRAM_BOT_TOKEN", "123:abc")
	env := must(t, only(t, open(t, testPatience(), command("server"))), "env")
	if strings.Contains(env, "TELEGRAM") || !strings.Contains(env, "KEY=[secret]") || !strings.Contains(env, "PATH=") {
		t.Errorf("it has %s", env)
	}
}

func TestACommandIsFoundInItsOwnPath(t *testing.T) {
	server := command("server")
	server.Env["PATH"], server.Command = filepath.Split(server.Command)
	only(t, open(t, testPatience(), server))
}

func TestACommandThatDiesIsStartedAgain(t *testing.T) {
	act := only(t, open(t, testPatience(), command("server")))
	grandchild := must(t, act, "spawn")
	_, err := act.Run(t.Context(), order("die"))
	expectClass(t, err, failure.Unsure, "exit status 4")
	eventually(t, "its child has gone", gone(grandchild))
	must(t, act, "")
}

func TestAnIdleCommandStopsAndKeepsItsTools(t *testing.T) {
	patience := testPatience()
	patience.idle = 50 * time.Millisecond
	pool := open(t, patience, command("server"))
	eventually(t, "it has stopped", gone(must(t, only(t, pool), "pid")))
	act := only(t, pool)
	if len(pool.Trouble()) > 0 {
		t.Errorf("stopping is trouble: %v", pool.Trouble())
	}
	must(t, act, "")
}

func TestCloseStopsTheWholeGroup(t *testing.T) {
	pool := open(t, testPatience(), command("stubborn"))
	act := only(t, pool)
	child, grandchild := must(t, act, "pid"), must(t, act, "spawn")
	pool.Close()
	if !gone(child)() {
		t.Error("the command outlived Close")
	}
	eventually(t, "its child has gone", gone(grandchild))
}

func TestTheGroupEndsWhenLullIsKilled(t *testing.T) {
	lull := self("lull")
	output, _ := lull.StdoutPipe()
	if err := lull.Start(); err != nil {
		t.Fatal(err)
	}
	var grandchild string
	_, err := fmt.Fscan(output, &grandchild)
	running := err == nil && !gone(grandchild)()
	_ = lull.Process.Kill()
	_ = lull.Wait()
	if !running {
		t.Fatalf("%q never ran: %v", grandchild, err)
	}
	eventually(t, "the server's child has gone", gone(grandchild))
}

func TestTheRealFilesystemServer(t *testing.T) {
	const variable = "LULL_TEST_MCP_FILESYSTEM"
	executable := os.Getenv(variable)
	if executable == "" && os.Getenv("LULL_TEST_REQUIRE_TOOLS") == "" {
		t.Skip(variable + " does not name the executable of @modelcontextprotocol/server-filesystem")
	}
	folder := t.TempDir()
	pool := open(t, testPatience(), Server{Name: "files", Command: executable, Args: []string{folder}, Env: map[string]string{"MARK": folder}})
	tools := map[string]tool.Tool{}
	for _, offered := range pool.Tools(t.Context(), owner) {
		tools[offered.Name] = offered
	}
	write, read := tools["files__write_file"], tools["files__read_text_file"]
	if !write.Effect || write.Confirm != tool.Always || read.Run == nil || read.Effect {
		t.Fatalf("write is %+v and read is %+v, with trouble %v", write, read, pool.Trouble())
	}

	path := filepath.Join(folder, "list.txt")
	if _, err := write.Run(t.Context(), tool.Call{Arguments: fmt.Sprintf(`{"path":%q,"content":"leeks"}`, path)}); err != nil {
		t.Fatal(err)
	}
	if text, err := read.Run(t.Context(), tool.Call{Arguments: fmt.Sprintf(`{"path":%q}`, path)}); text.Text != "leeks" {
		t.Errorf("read %q, %v", text.Text, err)
	}
	_, err := read.Run(t.Context(), tool.Call{Arguments: fmt.Sprintf(`{"path":%q}`, path+".missing")})
	expectClass(t, err, failure.Permanent, "ENOENT")

	if len(marked("MARK="+folder)) == 0 {
		t.Fatal("the running server cannot be seen")
	}
	pool.Close()
	if left := marked("MARK=" + folder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
