package mcp

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"lull/bot/failure"
	"lull/internal/clip"
	"lull/internal/tool"
)

const maxDetailBytes = 300

// Report is what Examine found.
type Report struct {
	Tools   []tool.Tool // without Run
	Remarks []string    // on tools that the owner may be missing
}

// Examine connects to a server, lists its tools, and stops it again. It calls none.
func Examine(ctx context.Context, server Server) (Report, error) {
	pool := New([]Server{server}, slog.New(slog.DiscardHandler))
	defer pool.Close()
	l := pool.current()[0]
	l.refresh(ctx)
	found, trouble := l.state()
	if trouble != nil {
		return Report{}, trouble
	}
	if ctx.Err() != nil {
		return Report{}, errSilent
	}
	report := Report{Remarks: found.remarks(&server)}
	for _, entry := range found.entries {
		report.Tools = append(report.Tools, entry.Tool)
	}
	return report, nil
}

var errSilent = errors.New("the server did not answer in time")

// explain words a server's failure. The summary is lull's own text; the
// server's words, which may quote a message, go in the detail.
func (l *link) explain(s *session, err error) *failure.Error {
	trouble := describe(s, err)
	trouble.Class = failure.Unsure
	trouble.Summary = l.server.redact(trouble.Summary)
	trouble.Detail = clip.End(strings.Join(strings.Fields(l.server.redact(trouble.Detail)), " "), maxDetailBytes)
	return trouble
}

func describe(s *session, err error) *failure.Error {
	switch {
	case errors.Is(err, errTooManyTools), errors.Is(err, errEndlessList):
		return &failure.Error{Summary: err.Error()}
	case errors.Is(err, context.DeadlineExceeded):
		return &failure.Error{Summary: errSilent.Error()}
	case errors.Is(err, context.Canceled):
		return &failure.Error{Summary: "lull stopped waiting for the server"}
	}
	if known := s.carrier.explain(); known != nil {
		return known
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return &failure.Error{Summary: "the connection to the server failed: " + network.Err.Error()}
	}
	if request, ok := errors.AsType[*url.Error](err); ok { // its own text holds the URL, and so perhaps a key
		return &failure.Error{Summary: "the connection to the server failed", Detail: request.Err.Error()}
	}
	return &failure.Error{Summary: "the server gave no usable answer", Detail: err.Error()}
}
