package mcp

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"lull/internal/wire"
)

const (
	// maxMessageBytes bounds one message from a server.
	maxMessageBytes = wire.MaxResultBytes

	newestRevision = ""
	olderRevision  = "2025-11-25"
	probeMethod    = "server/discover"
)

// connect finds the revision that the server speaks. The SDK probes for the newer
// one, and falls back to the older one if the probe fails. An old server may refuse
// the probe, ignore it or die of it, and a new one may only be slow to start.
func (l *link) connect(ctx context.Context, s *session) error {
	wasSilent := false
	err := l.shakeHands(ctx, s, newestRevision, l.hurryProbe(&wasSilent))
	if err != nil && ctx.Err() == nil && l.server.Command != "" {
		err = l.shakeHands(ctx, s, olderRevision)
	}
	if err != nil && ctx.Err() == nil && wasSilent {
		err = l.shakeHands(ctx, s, newestRevision)
	}
	return err
}

func (l *link) shakeHands(ctx context.Context, s *session, revision string, middleware ...sdk.Middleware) (err error) {
	s.close()
	options := &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{}, // no roots, sampling or elicitation
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true},
	}
	if l.server.Command == "" {
		s.carrier = newEndpoint(&l.server, l.pool.patience.exit)
	} else {
		s.carrier = newChild(&l.server, l.pool.patience.exit)
		options.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) { l.suspectList() }
	}
	client := sdk.NewClient(&sdk.Implementation{Name: "lull", Version: "1"}, options)
	client.AddSendingMiddleware(sendOnce)
	client.AddSendingMiddleware(middleware...)
	s.client, err = client.Connect(ctx, s.carrier, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	return err
}

// hurryProbe makes silence fail the probe.
func (l *link) hurryProbe(wasSilent *bool) sdk.Middleware {
	return func(send sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			if method != probeMethod {
				return send(ctx, method, request)
			}
			ctx, cancel := context.WithTimeout(ctx, l.pool.patience.probe)
			defer cancel()
			result, err := send(ctx, method, request)
			*wasSilent = errors.Is(err, context.DeadlineExceeded)
			return result, err
		}
	}
}
