package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/crash"
)

// A server that prints without end is stopped. Beside its answers, it may print allowanceBytes
// after each request, and every line counts as at least leastLineBytes.
const (
	allowanceBytes = 4 * maxMessageBytes
	leastLineBytes = 1 << 10
)

var errFlood = errors.New("the server sent more than lull will read")

// child carries a session over a command's standard input and output. Unlike
// the SDK's own transport, it skips lines that are not messages, knows whether
// a call left, and never blocks on a server that has stopped reading.
type child struct {
	server *Server
	grace  time.Duration

	process    *process
	startErr   error
	output     *bufio.Reader
	writing    *semaphore.Weighted // held during a write
	printed    atomic.Int64        // since the last request
	unanswered atomic.Int64        // requests
	calls      sync.Map            // the *delivery of each running call, by its jsonrpc.ID
	flooded    atomic.Bool
	stopped    atomic.Bool // by lull
	broken     atomic.Bool // a pipe failed before lull stopped the command
	stopOnce   sync.Once
}

func newChild(server *Server, grace time.Duration) *child {
	return &child{server: server, grace: grace, writing: semaphore.NewWeighted(1)}
}

func (c *child) Connect(context.Context) (sdk.Connection, error) {
	c.process, c.startErr = startProcess(c.server, c.grace)
	if c.startErr != nil {
		return nil, c.startErr
	}
	c.output = bufio.NewReader(c.process.output)
	return c, nil
}

func (c *child) SessionID() string { return "" }

func (c *child) Read(context.Context) (jsonrpc.Message, error) {
	for {
		line, files, size, err := c.readLine()
		message, _ := jsonrpc.DecodeMessage(line) // nil for a line that is no message
		if answer, isAnswer := message.(*jsonrpc.Response); isAnswer && c.unanswered.Load() > 0 {
			if sent, isRunning := c.calls.LoadAndDelete(answer.ID); isRunning {
				sent.(*delivery).bring(files)
			}
			c.unanswered.Add(-1)
			return message, nil
		}
		printed := c.printed.Add(int64(max(size, leastLineBytes)))
		switch {
		case printed > allowanceBytes, errors.Is(err, contract.ErrTooLarge):
			c.flooded.Store(true)
			return nil, errFlood
		case message != nil:
			return message, nil
		case err != nil:
			c.noteBrokenPipe()
			return nil, io.EOF
		}
	}
}

// readLine returns the next line as condense leaves it, and the size that it had. It takes no share of the
// memory for results: a command prints one line at a time, and may leave one unfinished for as long as it likes.
func (c *child) readLine() (short []byte, files []contract.Upload, size int, _ error) {
	var line boundedLine
	err := copyLine(&line, c.output)
	short, files = condense(line, c.server)
	return short, files, len(line), err
}

type boundedLine []byte

func (l *boundedLine) Write(p []byte) (int, error) {
	if len(*l)+len(p) > maxMessageBytes {
		return 0, contract.ErrTooLarge
	}
	*l = append(*l, p...)
	return len(p), nil
}

func (c *child) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if err := c.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	sent := &delivery{}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.printed.Store(0)
		c.unanswered.Add(1)
		if call := claim(ctx); call != nil {
			sent = call
			c.calls.Store(request.ID, call)
			context.AfterFunc(ctx, crash.Guarded(func() { c.calls.Delete(request.ID) }))
		}
	}
	sent.left.Store(true)
	written := make(chan error, 1)
	go func() {
		defer crash.Guard()
		n, err := c.process.input.Write(append(line, '\n'))
		sent.left.Store(n > 0)
		if err != nil {
			c.noteBrokenPipe()
		}
		c.writing.Release(1)
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *child) noteBrokenPipe() {
	if !c.stopped.Load() {
		c.broken.Store(true)
	}
}

func (c *child) Close() error {
	c.stopped.Store(true)
	if c.process != nil {
		c.stopOnce.Do(c.process.stop)
	}
	return nil
}

func (c *child) explain() *failure.Error {
	switch {
	case c.startErr != nil:
		return &failure.Error{Summary: "the command cannot be started: " + c.startErr.Error()}
	case c.flooded.Load():
		return &failure.Error{Summary: errFlood.Error()}
	case c.broken.Load() && c.process.exitsSoon():
		return &failure.Error{Summary: "the command ended (" + c.process.command.ProcessState.String() + ")", Detail: c.process.complaint(c.server)}
	default:
		return nil
	}
}
