package document

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"lull/internal/calculate"
	"lull/internal/crash"
	"lull/internal/document/fault"
)

const (
	scriptVariable = "LULL_SCRIPT_JOB" // marks the child that runs a script
	scriptCPU      = 5 * time.Second
)

var (
	errScriptMemory = errors.New("the script used too much memory; keep running totals, not lists")
	errScriptFailed = errors.New("the calculator failed")
)

// scriptJob begins the child's standard input. The documents' texts follow it as they are, which spares a copy of each.
type scriptJob struct {
	Script calculate.Script
	Sizes  []int
}

// scriptReport is what the child writes to its standard output.
type scriptReport struct{ Printed, Problem string }

// Calculate runs a script in the child, and returns what it printed. dir is
// as for TempFile. An error is a short text for the model, or else ctx's.
func (r *Reader) Calculate(ctx context.Context, dir string, script calculate.Script) (string, error) {
	input, size, err := scriptInput(script)
	if err != nil {
		return "", err
	}
	file, remove, err := r.TempFile(ctx, dir, size)
	if err != nil {
		return "", err
	}
	defer remove()
	if _, err := io.Copy(file, input); err != nil {
		return "", err
	}
	release, err := r.child.Take(ctx, 1)
	if err != nil {
		return "", err
	}
	defer release()
	limited, cancel := context.WithTimeout(ctx, r.timeLimit)
	defer cancel()
	printed, err := runScript(limited, file)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return printed, err
}

func scriptInput(script calculate.Script) (_ io.Reader, size int64, _ error) {
	job := scriptJob{Script: script}
	job.Script.Documents = slices.Clone(script.Documents)
	var texts []io.Reader
	for i, document := range script.Documents {
		job.Script.Documents[i].Text = ""
		job.Sizes = append(job.Sizes, len(document.Text))
		texts = append(texts, strings.NewReader(document.Text))
		size += int64(len(document.Text))
	}
	head, err := json.Marshal(job)
	return io.MultiReader(bytes.NewReader(head), io.MultiReader(texts...)), size + int64(len(head)), err
}

func runScript(ctx context.Context, input *os.File) (string, error) {
	child, err := job{}.process()
	if err != nil {
		return "", errScriptFailed
	}
	child.environment = []string{scriptVariable + "=1", "GOMAXPROCS=2"} // the second thread watches the memory during a long copy
	child.arguments[len(child.arguments)-1] = "(running a script)"
	result, err := child.run(ctx, input)
	var report scriptReport
	switch {
	case errors.Is(err, fault.TooSlow), err == nil && result.state.ExitCode() == exitTooSlow:
		return "", calculate.ErrTooLong
	case err != nil:
		return "", errScriptFailed
	case result.usedUpMemory():
		return "", errScriptMemory
	case result.failed(), json.Unmarshal(result.output, &report) != nil:
		return "", errScriptFailed
	case report.Problem != "":
		return "", errors.New(report.Problem)
	}
	return report.Printed, nil
}

// init makes the child that runs a script, as the other init makes the one that reads a file.
func init() {
	if os.Getenv(scriptVariable) == "" {
		return
	}
	debug.SetMemoryLimit(collectAt)
	confineSelf(maxMapped)
	limitOwnCPU(scriptCPU)
	go crash.Guarded(watchSelf)()
	var report scriptReport
	script, err := readScript(os.Stdin)
	if err == nil {
		report.Printed, err = calculate.Run(script)
	}
	if err != nil {
		report.Problem = err.Error()
	}
	_ = json.NewEncoder(os.Stdout).Encode(report) // it fails only if lull has gone
	syscall.Exit(0)
}

func readScript(input io.Reader) (calculate.Script, error) {
	var job scriptJob
	decoder := json.NewDecoder(input)
	if err := decoder.Decode(&job); err != nil {
		return job.Script, err
	}
	texts := io.MultiReader(decoder.Buffered(), input)
	for i, size := range job.Sizes {
		var text strings.Builder
		text.Grow(size)
		if _, err := io.CopyN(&text, texts, int64(size)); err != nil {
			return job.Script, err
		}
		job.Script.Documents[i].Text = text.String()
	}
	return job.Script, nil
}
