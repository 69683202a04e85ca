package wire

import (
	"context"

	"lull/bot/contract"
	"lull/internal/share"
)

// MaxResultBytes is the most that a Buffer takes.
const MaxResultBytes = 4 << 20

const smallResultBytes = 16 << 10 // needs no share

// resultSizes are the steps by which a Buffer grows, and how many of each the process may have at a time.
// Each step has a pool of its own, or buffers could wait for each other for ever.
var resultSizes = []struct {
	bytes int
	pool  *share.Pool
}{
	{256 << 10, share.NewPool(9)},
	{MaxResultBytes, share.NewPool(1)},
}

// Buffer gathers a tool's result. A write waits until there is memory for it, which holds the sender back.
type Buffer struct {
	ctx      context.Context
	bytes    []byte
	releases []func() // one for each step so far
}

// NewBuffer returns an empty buffer for whoever the context names. The caller must Release it.
func NewBuffer(ctx context.Context) *Buffer { return &Buffer{ctx: ctx} }

// Write fails with contract.ErrTooLarge, or with the context's error.
func (b *Buffer) Write(p []byte) (int, error) {
	for len(b.bytes)+len(p) > max(cap(b.bytes), smallResultBytes) {
		if err := b.grow(); err != nil {
			return 0, err
		}
	}
	b.bytes = append(b.bytes, p...)
	return len(p), nil
}

func (b *Buffer) grow() error {
	if len(b.releases) == len(resultSizes) {
		return contract.ErrTooLarge
	}
	size := resultSizes[len(b.releases)]
	release, err := size.pool.Take(b.ctx, 1)
	if err != nil {
		return err
	}
	b.releases = append(b.releases, release)
	b.bytes = append(make([]byte, 0, size.bytes), b.bytes...)
	return nil
}

// Bytes returns what was written.
func (b *Buffer) Bytes() []byte { return b.bytes }

// Release gives the memory back. Call it only when all that was decoded from the bytes has been cut down too.
func (b *Buffer) Release() {
	for _, release := range b.releases {
		release()
	}
	b.bytes, b.releases = nil, nil
}
