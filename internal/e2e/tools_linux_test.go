package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"lull/internal/testkit/fakemodel"
)

// processesWith lists the processes that have an entry in their environment.
func processesWith(entry string) (found []string) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ") // the pattern is valid
	for _, file := range files {
		environment, _ := os.ReadFile(file) // it may have exited, or be another user's
		if bytes.Contains(environment, []byte(entry+"\x00")) {
			found = append(found, filepath.Dir(file))
		}
	}
	return found
}

func TestRealFilesystemServerWorksAndLeavesNoChildBehind(t *testing.T) {
	t.Parallel()
	for name, crashes := range map[string]bool{"after SIGTERM": false, "after SIGKILL": true} {
		t.Run(name, func(t *testing.T) {
			w, folder, mark := newWorld(t).withTelegram(), t.TempDir(), t.TempDir()
			w.environment = append(w.environment, "PATH="+os.Getenv("PATH"))
			const servers = `{"files":{"command":%q,"args":[%q],"env":{"MARK":%q},"allow":["everyone"]}}`
			w.with(settings{"mcpServers": fmt.Sprintf(servers, outsideProgram(t, "LULL_TEST_MCP_FILESYSTEM"), folder, mark)})
			path := filepath.Join(folder, "list.txt")
			w.model.Respond(func(call fakemodel.Call) fakemodel.Reply {
				offered := fmt.Sprint(call.Tools)
				switch results := call.Results(); {
				case !strings.Contains(offered, "find_tools"): // so many tools do not fit a small context
					return fakemodel.Fail(503, "waiting", "the server is slow to start on a busy machine")
				case len(results) == 0:
					return fakemodel.Use("find_tools", `{"query":"write file, read text file"}`)
				case len(results) == 1 && strings.Contains(offered, "files__write_file"):
					return fakemodel.Use("files__write_file", fmt.Sprintf(`{"path":%q,"content":"leeks"}`, path))
				case len(results) == 2:
					return fakemodel.Use("files__read_text_file", fmt.Sprintf(`{"path":%q}`, path))
				default:
					return fakemodel.Reply{Text: "The list says " + results[len(results)-1]}
				}
			})
			c, lull := w.telegramChat(), w.start()
			c.say("note leeks")
			question := w.telegram.AwaitText(person, "/yes")
			if _, err := os.Stat(path); err == nil {
				t.Fatal("the file was written before the yes")
			}
			w.telegram.Press(person, question, "Yes")
			w.telegram.AwaitText(person, "The list says leeks")
			if len(processesWith("MARK="+mark)) == 0 {
				t.Fatal("the running server cannot be seen")
			}

			if crashes {
				lull.kill()
				awaitNoProcessWith("MARK=" + mark)
			} else {
				lull.stop()
			}
			if left := processesWith("MARK=" + mark); len(left) > 0 {
				t.Errorf("lull left %v behind", left)
			}
		})
	}
}

func awaitNoProcessWith(entry string) {
	for began := time.Now(); len(processesWith(entry)) > 0 && time.Since(began) < patience; {
		time.Sleep(20 * time.Millisecond)
	}
}
