package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/bot/contract"
	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/tool"
)

// delivery follows one call on its way out. It travels in the call's context,
// and the carrier fills it in, since the SDK's errors do not say whether a call left.
type delivery struct {
	begun   atomic.Bool // the SDK has made its one allowed try
	carried atomic.Bool // a carrier has taken the call
	left    atomic.Bool // the server may have it
	status  atomic.Int32
	files   atomic.Pointer[[]contract.Upload] // of its result
	reserve func(bytes int64) error
}

// bring waits for memory, which holds the server back. It does nothing for a message that belongs to no call.
func (d *delivery) bring(files []contract.Upload) {
	var bytes int64
	for _, file := range files {
		bytes += int64(len(file.Data))
	}
	if d != nil && bytes > 0 && (d.reserve == nil || d.reserve(bytes) == nil) {
		d.files.Store(&files)
	}
}

func (d *delivery) brought() []contract.Upload {
	if files := d.files.Load(); files != nil {
		return *files
	}
	return nil
}

type deliveryKey struct{}

func deliveryIn(ctx context.Context) *delivery {
	d, _ := ctx.Value(deliveryKey{}).(*delivery)
	return d
}

// claim returns the delivery for a call's own message, and nil for any other,
// such as its cancellation.
func claim(ctx context.Context) *delivery {
	d := deliveryIn(ctx)
	if d == nil || d.carried.Swap(true) {
		return nil
	}
	return d
}

// sendOnce keeps the SDK from repeating a call, as it does after some refusals.
func sendOnce(send sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		d := deliveryIn(ctx)
		if d != nil && d.begun.Swap(true) {
			return nil, errors.New("a call is sent only once")
		}
		return send(ctx, method, request)
	}
}

func (l *link) call(ctx context.Context, name string, call tool.Call) (tool.Result, error) {
	s, err := l.acquireLive(ctx)
	if err != nil {
		return tool.Result{}, notSent(err.Error())
	}
	defer l.release(s)
	// Close must not wait for a call that hangs.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.pool.life, cancel)()

	sent := &delivery{}
	if call.ReserveForFiles != nil {
		sent.reserve = func(bytes int64) error { return call.ReserveForFiles(ctx, bytes) }
	}
	params := &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(call.Arguments)}
	result, err := s.client.CallTool(context.WithValue(ctx, deliveryKey{}, sent), params)
	switch {
	case err != nil:
		return tool.Result{}, l.classify(s, sent, err)
	case result.NeedsInput():
		return tool.Result{}, reported("the tool asked for further input, which lull cannot give", "")
	case result.IsError:
		return tool.Result{}, reported("the tool failed", textOf(result))
	default:
		return tool.Result{Text: textOf(result), Files: sent.brought()}, nil
	}
}

// acquireLive first pings a session that the server may have forgotten, as it
// does when it restarts. A ping can be repeated, and the call could not.
func (l *link) acquireLive(ctx context.Context) (*session, error) {
	s, fresh, err := l.acquire(ctx)
	if err != nil || fresh || s.client.ID() == "" {
		return s, err
	}
	err = s.client.Ping(ctx, nil)
	if err == nil || errors.Is(err, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound}) {
		return s, nil
	}
	l.drop(s)
	l.release(s)
	s, _, err = l.acquire(ctx)
	return s, err
}

// classify says what became of a call that brought no result.
func (l *link) classify(s *session, sent *delivery, err error) error {
	if refusal, ok := serversOwn(err); ok && sent.left.Load() {
		l.suspectList()
		return reported("the server refused the call", l.server.redact(refusal.Message))
	}
	trouble := l.explain(s, err)
	if !errors.Is(err, context.Canceled) {
		l.fail(s, trouble)
	}
	status := int(sent.status.Load())
	switch {
	case !sent.left.Load():
		return notSent(trouble.Summary)
	case turnedAway(status):
		return reported(fmt.Sprintf("the server refused the call with HTTP %d", status), "")
	default:
		return &failure.Error{Class: failure.Unsure, Summary: trouble.Summary}
	}
}

// serversOwn finds an error that the server itself sent in answer to the call.
func serversOwn(err error) (*jsonrpc.Error, bool) {
	const (
		relayTimedOut = -32001 // from a server that passes calls on
		sdkClosing    = -32004 // the SDK uses these two for its own faults
		sdkRejected   = -32005
	)
	answer, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || answer.Code == relayTimedOut || answer.Code == sdkClosing || answer.Code == sdkRejected {
		return nil, false
	}
	return answer, true
}

// turnedAway reports whether a status says that the request was not acted on.
// A 5xx does not: a gateway sends one while the server behind it carries on.
func turnedAway(status int) bool {
	clientError := status >= http.StatusBadRequest && status < http.StatusInternalServerError
	return keepsMethod(status) || clientError && status != http.StatusRequestTimeout
}

func notSent(cause string) error {
	return &failure.Error{Class: failure.NotYet, Summary: "the call was not sent: " + cause}
}

func reported(summary, detail string) error {
	const maxBytes = 2 << 10
	return &failure.Error{Class: failure.Permanent, Summary: summary, Detail: clip.End(detail, maxBytes)}
}
