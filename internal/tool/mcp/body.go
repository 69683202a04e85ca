package mcp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"lull/bot/contract"
	"lull/internal/wire"
)

// condensedBody gives the SDK a response's messages, one by one, as condense leaves them.
type condensedBody struct {
	io.Closer
	ctx      context.Context
	endpoint *endpoint
	source   *bufio.Reader
	isStream bool

	ready []byte
	err   error // follows what is ready
}

func (e *endpoint) condensed(ctx context.Context, response *http.Response) *condensedBody {
	return &condensedBody{
		Closer: response.Body, ctx: ctx, endpoint: e,
		source:   bufio.NewReader(http.MaxBytesReader(nil, response.Body, maxMessageBytes)),
		isStream: strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream"),
	}
}

func (b *condensedBody) Read(p []byte) (int, error) {
	for len(b.ready) == 0 && b.err == nil {
		b.ready, b.err = b.next()
	}
	if len(b.ready) == 0 {
		return 0, b.err
	}
	n := copy(p, b.ready)
	b.ready = b.ready[n:]
	return n, nil
}

func (b *condensedBody) next() ([]byte, error) {
	message := wire.NewBuffer(b.ctx)
	defer message.Release()
	var err error
	for err == nil && (!b.isStream || !endsEvent(message.Bytes())) {
		err = copyLine(message, b.source)
	}
	_, pastLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case pastLimit, errors.Is(err, contract.ErrTooLarge):
		b.endpoint.flooded.Store(true) // the SDK's errors would lose this
		return nil, err
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case b.isStream:
		return b.condenseEvent(message.Bytes()), err
	}
	return b.condense(message.Bytes()), err
}

// condense hands a result's files to the call whose response this is.
func (b *condensedBody) condense(message []byte) []byte {
	short, files := condense(message, b.endpoint.server)
	deliveryIn(b.ctx).bring(files)
	return short
}

// copyLine copies up to and including the next line end.
func copyLine(to io.Writer, from *bufio.Reader) error {
	for {
		piece, readErr := from.ReadSlice('\n')
		if _, err := to.Write(piece); err != nil {
			return err
		}
		if !errors.Is(readErr, bufio.ErrBufferFull) {
			return readErr
		}
	}
}

func endsEvent(lines []byte) bool {
	return bytes.HasSuffix(lines, []byte("\n\n")) || bytes.HasSuffix(lines, []byte("\n\r\n"))
}

// condenseEvent rewrites a server-sent event with its data on one line. It overwrites the event.
func (b *condensedBody) condenseEvent(event []byte) []byte {
	var fields []byte
	data := event[:0]
	for line := range bytes.Lines(event) {
		if more, isData := bytes.CutPrefix(line, []byte("data:")); isData {
			data = append(append(data, bytes.TrimSpace(more)...), ' ')
		} else if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != ':' {
			fields = append(append(fields, line...), '\n')
		}
	}
	if message := b.condense(data); len(message) > 0 {
		return slices.Concat(fields, []byte("data: "), message, []byte("\n\n"))
	}
	return append(fields, '\n')
}
